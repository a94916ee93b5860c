"""Contact sheets: every frame of a set as a numbered tile."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..pictures import Pixels

COLUMNS = 8
TILE = 128  # the long side
RULE = 176
INK = (72, 72, 72)
LABEL_HEIGHT = 12
DIGIT_WIDTH = 6


def tile_size(width: int, height: int, long_side: int = TILE) -> tuple[int, int]:
    scale = long_side / max(width, height)
    return max(1, int(width * scale + 0.5)), max(1, int(height * scale + 0.5))


def resized(picture: Pixels, size: tuple[int, int]) -> Pixels:
    method = Image.Resampling.BOX if size[0] < picture.shape[1] else Image.Resampling.BILINEAR
    return np.array(Image.fromarray(picture).resize(size, method))


def grid(count: int) -> tuple[int, int]:
    """Return a sheet's columns and rows."""
    return min(count, COLUMNS), ceil(count / COLUMNS)


def tile_box(index: int, size: tuple[int, int]) -> tuple[slice, slice]:
    """Return a tile's rows and columns. One pixel of rule lies all round it."""
    row, column = divmod(index, COLUMNS)
    top, left = 1 + row * (size[1] + 1), 1 + column * (size[0] + 1)
    return slice(top, top + size[1]), slice(left, left + size[0])


def label_box(index: int) -> tuple[slice, slice]:
    """Return the corner of a tile that its number may cover."""
    return slice(LABEL_HEIGHT), slice(DIGIT_WIDTH * (len(str(index)) + 1))


def contact_sheet(frames: Sequence[Pixels], tile: int = TILE) -> Pixels:
    """Lay out RGB frames of one size."""
    size = tile_size(frames[0].shape[1], frames[0].shape[0], tile)
    columns, rows = grid(len(frames))
    sheet = np.full((rows * (size[1] + 1) + 1, columns * (size[0] + 1) + 1, 3), RULE, np.uint8)
    font = ImageFont.load_default_imagefont()  # A bitmap, so the same on every machine.
    for index, frame in enumerate(frames):
        image = Image.fromarray(resized(frame, size))
        ImageDraw.Draw(image).text((2, 0), str(index), INK, font)
        sheet[tile_box(index, size)] = np.asarray(image)
    return sheet
