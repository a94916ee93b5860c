"""The subject's texture, and a coarse grid over it on which pieces are planned."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Floats, Mask, Picture, Points
from .cutout import cut_out

MAX_TEXTURE = 2040  # px; with its padding, a piece then fits an atlas page
_CELLS = 200  # along the subject's long side, at most
_MARGIN = 7  # cells around the subject, for outlines to stand in


@dataclass(frozen=True, eq=False)
class Chart:
    """Cells and texels both count from the centre of the top left one."""

    texture: Picture
    corner: Points  # (2,) the texture's top left corner, in frame pixels
    texel: float  # frame pixels across a texel: 1, unless the subject is larger than a page
    cell: int  # texels across a cell

    @cached_property
    def visible(self) -> Mask:
        return self.cells_with(self.texture[..., 3] > 0)

    def cells_with(self, texels: Mask) -> Mask:
        height, width = texels.shape
        blocks = texels.reshape(height // self.cell, self.cell, width // self.cell, self.cell)
        return np.asarray(blocks.any(axis=(1, 3)))

    def to_texels(self, cells: Points) -> Points:
        return (cells + 0.5) * self.cell - 0.5

    def to_frame(self, cells: Points) -> Points:
        return self.corner + (cells + 0.5) * self.cell * self.texel

    def to_cells(self, frame_points: Points) -> Points:
        return (frame_points - self.corner) / (self.cell * self.texel) - 0.5

    def enlarged(self, values: Floats) -> NDArray[np.float32]:
        """Interpolate one value a cell to one a texel."""
        return cv2.resize(values.astype(np.float32), self.texture.shape[1::-1])


def make_chart(picture: Picture, mask: NDArray[np.uint8]) -> Chart:
    """`picture` is the whole frame in RGBA, and `mask` its 8-bit mask."""
    left, top, width, height = cv2.boundingRect(mask)
    side = max(width, height)
    texel = max(side * (1 + 2.4 * _MARGIN / _CELLS) / MAX_TEXTURE, 1)
    cell = math.ceil(side / texel / _CELLS)
    margin = round(_MARGIN * cell * texel)
    size = [cell * math.ceil((length + 2 * margin) / texel / cell) for length in (width, height)]
    box = (left - margin, top - margin, round(size[0] * texel), round(size[1] * texel))
    picture, mask = _crop(picture, *box), _crop(mask, *box)
    if texel > 1:
        picture, mask = (cv2.resize(a, size, interpolation=cv2.INTER_AREA) for a in (picture, mask))
    return Chart(cut_out(picture, mask), np.array(box[:2]) - 0.5, texel, cell)


def _crop(pixels: Picture, left: int, top: int, width: int, height: int) -> Picture:
    """Beyond the frame's border there is nothing: zeros."""
    cropped = np.zeros((height, width, *pixels.shape[2:]), np.uint8)
    inside = pixels[max(top, 0) : top + height, max(left, 0) : left + width]
    row, column = max(-top, 0), max(-left, 0)
    cropped[row : row + inside.shape[0], column : column + inside.shape[1]] = inside
    return cropped
