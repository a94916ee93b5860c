"""A layer's texture, and a coarse grid over it on which its piece is planned."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ..geometry.arrays import Mask, Picture, Points
from ..geometry.rasters import crop
from ..model.layer import Layer

MAX_TEXTURE = 2040  # px; with its padding, a piece then fits an atlas page
_CELLS = 260  # along the subject's long side, at most
_MARGIN = 9  # cells around a layer, for its outline to stand in


@dataclass(frozen=True, eq=False)
class Chart:
    """Cells and texels both count from the centre of the top left one."""

    texture: Picture
    corner: Points  # (2,) the texture's top left corner, in frame pixels
    texel: float  # frame pixels across a texel: 1, unless the subject is larger than a page
    cell: int  # texels across a cell

    @cached_property
    def opacity(self) -> Picture:
        """The greatest alpha in each cell."""
        block = np.ones((self.cell, self.cell), np.uint8)
        return cv2.dilate(self.texture[..., 3], block, anchor=(0, 0))[:: self.cell, :: self.cell]

    @cached_property
    def visible(self) -> Mask:
        return self.opacity > 0

    def to_texels(self, cells: Points) -> Points:
        return (cells + 0.5) * self.cell - 0.5

    def to_frame(self, cells: Points) -> Points:
        return self.corner + (cells + 0.5) * self.cell * self.texel

    def to_cells(self, frame_points: Points) -> Points:
        return (frame_points - self.corner) / (self.cell * self.texel) - 0.5


def make_charts(layers: Sequence[Layer]) -> list[Chart]:
    """Return a chart for each layer, all at one scale."""
    boxes = np.array([cv2.boundingRect(layer.image[..., 3].copy()) for layer in layers])
    starts = boxes[:, :2] + [layer.corner for layer in layers]
    side = np.ptp(np.vstack([starts, starts + boxes[:, 2:]]), axis=0).max()
    texel = max(float(side) * (1 + 2.4 * _MARGIN / _CELLS) / MAX_TEXTURE, 1)
    cell = math.ceil(side / texel / _CELLS)
    return [
        _chart(layer, box, texel, cell) for layer, box in zip(layers, boxes.tolist(), strict=True)
    ]


def _chart(layer: Layer, box: list[int], texel: float, cell: int) -> Chart:
    margin = round(_MARGIN * cell * texel)
    size = [cell * math.ceil((length + 2 * margin) / texel / cell) for length in box[2:]]
    left, top = box[0] - margin, box[1] - margin
    width, height = (round(length * texel) for length in size)
    # Colour runs on past the layer's border, or filtering would darken its edge.
    texture = layer.image.take(range(top, top + height), axis=0, mode="clip")
    texture = texture.take(range(left, left + width), axis=1, mode="clip")
    texture[..., 3] = crop(layer.image[..., 3], left, top, width, height)
    if texel > 1:
        texture = cv2.resize(texture, size, interpolation=cv2.INTER_AREA)
    return Chart(texture, np.add(layer.corner, (left, top)) - 0.5, texel, cell)
