"""Video on the set's planes: decoded once into segments, and read back as each is drawn."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from ...decode.source import describe
from ...geometry.arrays import Picture
from ...plumbing.step import Job
from ...plumbing.video import VideoWriter, read_frames
from .playback import CRF, played
from .settings import BackdropSettings

OPAQUE, CLEAR = "opaque.mp4", "clear.mp4"  # the second has its alpha under its colours
MAX_SIDE = 1280


def write_screen(job: Job[BackdropSettings]) -> None:
    source, form = job.input("source"), job.settings.format
    info = describe(source)
    scale = min(min(max(form.pixels), MAX_SIDE) / max(info.width, info.height), 1)
    width, height = (max(2 * round(side * scale / 2), 2) for side in (info.width, info.height))

    def fitted(picture: Picture) -> Picture:
        small = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
        alpha = small[..., [3] * 3] if small.shape[2] == 4 else np.full_like(small, 255)
        return np.vstack([small[..., :3], alpha]) if info.alpha else small[..., :3]

    pictures = played(source, info, job.settings, fitted)
    name, rows = (CLEAR, 2 * height) if info.alpha else (OPAQUE, height)
    for folder, length in zip(job.output_list("segments"), job.settings.segments, strict=True):
        folder.mkdir(exist_ok=True)
        with VideoWriter(folder / name, width, rows, form.fps, CRF, "ultrafast") as video:
            for picture in islice(pictures, length):
                video.write(picture)


def screen_pictures(folder: Path) -> Iterator[Picture]:
    """Yield straight RGBA for each frame of an excerpt."""
    if (folder / OPAQUE).exists():
        return (cv2.cvtColor(rgb, cv2.COLOR_RGB2RGBA) for rgb in read_frames(folder / OPAQUE))
    halves = (np.split(rgb, 2) for rgb in read_frames(folder / CLEAR))
    return (np.dstack([colours, alpha[..., 1]]) for colours, alpha in halves)
