"""Captioned tiles in a grid, each showing the same window of a frame."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from ..geometry.arrays import Picture, Points
from ..lettering.lines import write_label

PAPER = (20, 20, 24)
INK = (235, 235, 235)
CAPTION = 22  # px above each tile
TEXT_SIZE = 14
MARGIN = 0.05  # of the subject's long side
NARROWEST = 0.6  # a window's width over its height, so that captions fit over an upright subject


@dataclass(frozen=True)
class TileView:
    """Part of a frame, scaled to a tile. `left` and `top` are the frame point at its corner."""

    left: float
    top: float
    scale: float
    width: int
    height: int

    @staticmethod
    def around(points: Points, size: int) -> "TileView":
        low, high = points.min(axis=0), points.max(axis=0)
        extent = high - low + 2 * MARGIN * (high - low).max() + 1
        extent[0] = max(extent[0], NARROWEST * extent[1])
        scale = float(size / extent.max())
        left, top = ((low + high - extent) / 2).tolist()
        return TileView(left, top, scale, round(extent[0] * scale), round(extent[1] * scale))

    @staticmethod
    def whole(picture: Picture, size: int) -> "TileView":
        height, width = picture.shape[:2]
        scale = size / max(width, height)
        return TileView(-0.5, -0.5, scale, math.ceil(width * scale), math.ceil(height * scale))

    def zoomed(self, times: int) -> "TileView":
        sizes = self.width * times, self.height * times
        return TileView(self.left, self.top, self.scale * times, *sizes)

    def place(self, points: Points) -> Points:
        return (points - (self.left, self.top)) * self.scale - 0.5

    def crop(self, picture: Picture) -> Image.Image:
        x, y = self.left + 0.5, self.top + 0.5
        width, height = self.width / self.scale, self.height / self.scale
        part = Image.fromarray(picture).crop(
            (math.floor(x), math.floor(y), math.ceil(x + width) + 1, math.ceil(y + height) + 1)
        )
        box = x % 1, y % 1, x % 1 + width, y % 1 + height
        return part.resize((self.width, self.height), Image.Resampling.BICUBIC, box)


@dataclass(frozen=True)
class Grid:
    window: TileView
    columns: int

    def arrange(self, tiles: Sequence[tuple[str, Picture]], footer: int = 0) -> Image.Image:
        """Lay out captioned tiles, over an empty band `footer` px high."""
        width, height = self.window.width, self.window.height + CAPTION
        rows = math.ceil(len(tiles) / self.columns)
        sheet = Image.new("RGB", (self.columns * width, rows * height + footer), PAPER)
        for index, (caption, tile) in enumerate(tiles):
            row, column = divmod(index, self.columns)
            cell = Image.new("RGB", (width, height), PAPER)
            write_label(cell, (6, CAPTION / 2), caption, TEXT_SIZE, INK, room=width - 8)
            cell.paste(Image.fromarray(tile), (0, CAPTION))
            sheet.paste(cell, (column * width, row * height))
        return sheet


def flatten(picture: Picture) -> Picture:
    """Return RGB. Transparency shows as mid grey, on which dark and pale subjects both read."""
    if picture.shape[2] == 3:
        return picture
    image = Image.fromarray(picture)
    backdrop = Image.new("RGB", image.size, (110, 110, 110))
    backdrop.paste(image, mask=image)
    return np.asarray(backdrop)
