"""Write the demo's synthetic footage: python -m tests.synthetic [FOLDER]."""

import argparse
from pathlib import Path

from foundrig.plumbing.video import VideoWriter

from . import DOG, PERSON

QUALITY = 19  # H.264's rate factor: keeps the grain, and both files under 3 MB together


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.synthetic", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("archive"))
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for name, movie in {"dog": DOG, "person": PERSON}.items():
        path = folder / f"{name}.mp4"
        with VideoWriter(
            path, movie.width, movie.height, movie.fps, crf=QUALITY, preset="medium"
        ) as video:
            for frame in range(movie.count):
                video.write(movie.picture(frame))
        print(f"{path}: {movie.count} frames, {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
