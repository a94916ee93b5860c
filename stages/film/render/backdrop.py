"""What is behind the set: colours, a picture or a video."""

from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

import cv2
import numpy as np

from ...geometry.arrays import Picture
from ...plumbing.files import read_png
from ...plumbing.video import read_frames
from ..scenery.surfaces import gradient
from ..score.values import Colour
from .settings import Format

STILL, MOVING = "still.png", "moving.mp4"


def backdrops(
    colours: tuple[Colour, ...], form: Format, folder: Path | None
) -> Iterator[tuple[int, Picture]]:
    """One RGBA picture for each frame of an excerpt, with a number that changes when it does."""
    width, height = form.pixels
    if folder is None:
        column = np.rint(gradient(colours, height)).astype(np.uint8)
        return repeat((0, cv2.resize(cv2.cvtColor(column, cv2.COLOR_RGB2RGBA), (width, height))))
    if (folder / STILL).exists():
        return repeat((0, read_png(folder / STILL, "RGBA")))
    return enumerate(cv2.cvtColor(rgb, cv2.COLOR_RGB2RGBA) for rgb in read_frames(folder / MOVING))
