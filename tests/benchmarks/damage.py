"""Build every still from its picture and mask alone, and measure how its gaits tear.

To keep the project, or to get a sheet of frames for each still:

    python -m tests.benchmarks.damage DATA PROJECT [--sheets DIR] [--only NAME...] [--built]
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from foundrig.review.damage import clip_damage
from foundrig.review.exposure import framing
from foundrig.review.playback import Playback
from PIL import Image

from rigc.raster import draw, over
from tests.still_project import specimens, still_project

GAITS = ("walk", "trot")
SHEET_FRAMES, SHEET_COLUMNS, TILE = 7, 4, 440
BACKGROUND = (150, 190, 200)


def write_sheet(folder, path):
    """The setup pose, then `walk`, or the last clip of a body that does not walk."""
    playback = Playback(folder)
    clips = playback.index["clips"]
    clip = "walk" if "walk" in clips else "swim" if "swim" in clips else list(clips)[-1]
    setup = playback.setup(clips[clip]["view"])
    moments = [setup, *playback.play(clip, playback.times(clip, SHEET_FRAMES))]
    frames = [moment.draws for moment in moments]
    to_pixels, (width, height) = framing(frames, TILE / setup.long_side, 3 * setup.long_side)
    sheet = Image.new("RGB", (SHEET_COLUMNS * width, -(-len(frames) // SHEET_COLUMNS) * height))
    for index, draws in enumerate(frames):
        canvas = np.zeros((height, width, 4), np.float32)
        draw(canvas, draws, playback.textures, to_pixels)
        row, column = divmod(index, SHEET_COLUMNS)
        sheet.paste(Image.fromarray(over(canvas, BACKGROUND)), (column * width, row * height))
    sheet.save(path, compress_level=1)


def measure(folder):
    """Return the worse smear and looseness of the gaits in %, and walk's stride in heights."""
    index = json.loads((folder / "clips.json").read_bytes())
    damage = [clip_damage(folder, gait) for gait in GAITS if gait in index["clips"]]
    walk = index["clips"]["walk"]
    stride = walk["speed"] * walk["duration"] / index["views"][walk["view"]]["height"]
    return 100 * max(d.smeared for d in damage), 100 * max(d.loose for d in damage), stride


def report(root, chosen, sheets=None):
    rows, verdicts = {}, Counter()
    judged = [each.name for each in chosen if each.view in ("side", "three-quarter")]
    for each in chosen:
        folder, review = (root / "build" / each.name / end for end in ("spine", "review.json"))
        if not (folder / "skeleton.json").exists():
            yield f"{each.name}: not built"
            continue
        if sheets:
            write_sheet(folder, sheets / f"{each.name}.png")
        verdict = json.loads(review.read_bytes())["verdict"] if review.exists() else None
        verdicts.update(filter(None, [verdict]))
        if each.name in judged:
            rows[each.name] = measure(folder)
            figures = "smeared {:.2f}%, loose {:.2f}%, stride {:.2f}".format(*rows[each.name])
            yield f"{each.name}: {figures}" + (f", {verdict}" if verdict else "")
    if verdicts:
        yield "review: " + ", ".join(f"{count} {name}" for name, count in sorted(verdicts.items()))
    if rows:
        smeared, loose, stride = np.array(list(rows.values())).T
        clean = np.count_nonzero((smeared < 2.5) & (loose < 0.2))
        yield f"{len(rows)} of {len(judged)} side and three-quarter stills were built"
        yield f"smeared under 2.5% and loose under 0.2%: {clean} ({clean / len(judged):.0%})"
        yield f"smeared: median {np.median(smeared):.2f}%, worst {smeared.max():.2f}%"
        yield f"loose: 0.2% or more on {np.count_nonzero(loose >= 0.2)}, worst {loose.max():.2f}%"
        yield f"stride of walk: median {np.median(stride):.2f} of the body's height"


def build(root, chosen):
    still_project(root, chosen).doit("--continue", "review", check=False)


def run(data):
    with TemporaryDirectory() as folder:
        build(Path(folder), specimens(data))
        yield from report(Path(folder), specimens(data))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("project", type=Path)
    parser.add_argument("--sheets", type=Path, help="a folder for a sheet of frames of each still")
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--built", action="store_true", help="measure the project as it stands")
    arguments = parser.parse_args()
    chosen = specimens(arguments.data.resolve())
    chosen = [each for each in chosen if each.name in (arguments.only or [each.name])]
    if not arguments.built:
        build(arguments.project, chosen)
    if arguments.sheets:
        arguments.sheets.mkdir(parents=True, exist_ok=True)
    for line in report(arguments.project, chosen, arguments.sheets):
        print(line, flush=True)


if __name__ == "__main__":
    main()
