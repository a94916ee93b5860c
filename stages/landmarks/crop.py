"""The square that the backbone sees: the subject cut out on grey, as a fixed number of patches.

Only patches on or beside the subject are kept, so a leggy animal is seen larger than a round
one at the same cost.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Indices, Mask, Picture, Points

PATCH = 14  # px
GRID = 32  # patches along the square's side
SIDE = PATCH * GRID
KEPT = 256  # patches
CELLS = 4  # map cells along a patch's side
MAP_SIDE = GRID * CELLS
GREY = 128


@dataclass(frozen=True)
class Crop:
    """Where the maps lie in the picture. Cell [row, column] is the map point (column, row)."""

    centre: tuple[float, float]  # x, y in the picture
    cell: float  # the side of one cell, in the picture's px

    def to_picture(self, points: Points) -> Points:
        return (np.asarray(points) - (MAP_SIDE - 1) / 2) * self.cell + self.centre

    def to_map(self, points: Points) -> Points:
        return (np.asarray(points) - self.centre) / self.cell + (MAP_SIDE - 1) / 2

    def spread(self, cells: NDArray[np.float32], shape: tuple[int, ...]) -> NDArray[np.float32]:
        """Return a map resampled bilinearly to the pixels of a picture of that shape."""
        x, y = self.to_picture(np.zeros(2))
        matrix = np.array([[self.cell, 0, x], [0, self.cell, y]])
        return cv2.warpAffine(cells, matrix, (shape[1], shape[0]))


@dataclass(frozen=True)
class Patches:
    """The kept patches of the square."""

    pixels: NDArray[np.uint8]  # (KEPT, PATCH, PATCH, 3) RGB
    cover: NDArray[np.uint8]  # (KEPT, PATCH, PATCH) the mask, 0 to 255
    places: Indices  # (KEPT, 2) column, row in the grid

    def mirrored(self) -> "Patches":
        places = np.column_stack([GRID - 1 - self.places[:, 0], self.places[:, 1]])
        return Patches(self.pixels[:, :, ::-1], self.cover[:, :, ::-1], places)


def cut_patches(picture: Picture, mask: Mask, *, zoom: float = 1.0) -> tuple[Patches, Crop]:
    """Return the subject's patches at the largest scale at which KEPT of them cover it.

    `zoom`, at most 1, shrinks it further. The mask must not be empty.
    """
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    box = np.s_[top : top + height, left : left + width]
    inside = mask[box].astype(np.uint8) * 255
    by_area = PATCH * np.sqrt(0.9 * KEPT / np.count_nonzero(inside))
    scale = min(by_area, (SIDE - 2) / max(width, height))
    while _touched(cover := _centred(inside, scale * zoom, 0)).sum() > KEPT:
        scale *= 0.97
    scale *= zoom
    colours = np.where(mask[box][..., None], picture[box][..., :3], np.uint8(GREY))
    # The patches to spare go to the background nearest the subject.
    distances = cv2.distanceTransform((~_touched(cover)).astype(np.uint8), cv2.DIST_L2, 3)
    kept = np.sort(np.argsort(distances, axis=None, kind="stable")[:KEPT])
    rows, columns = np.divmod(kept, GRID)
    patches = Patches(
        _tiles(_centred(colours, scale, GREY))[rows, columns],
        _tiles(cover)[rows, columns],
        np.column_stack([columns, rows]),
    )
    centre = (left + (width - 1) / 2, top + (height - 1) / 2)
    return patches, Crop(centre, float(PATCH / CELLS / scale))


def _centred(image: NDArray[np.uint8], scale: float, fill: int) -> NDArray[np.uint8]:
    """Return the image scaled about its centre, in the middle of the square."""
    size = np.array(image.shape[1::-1])
    scales = np.full(2, scale)
    if scale < 1:  # a warp alone would alias
        smaller = np.maximum(np.round(size * scale), 1).astype(int)
        image = cv2.resize(image, tuple(smaller), interpolation=cv2.INTER_AREA)
        scales, size = scales * size / smaller, smaller
    matrix = np.column_stack([np.diag(scales), (SIDE - 1) / 2 - scales * (size - 1) / 2])
    return cv2.warpAffine(image, matrix, (SIDE, SIDE), borderValue=(fill,) * 3)


def _tiles(square: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return square.reshape(GRID, PATCH, GRID, PATCH, *square.shape[2:]).swapaxes(1, 2)


def _touched(cover: NDArray[np.uint8]) -> Mask:
    return cv2.resize(cover, (GRID, GRID), interpolation=cv2.INTER_AREA) > 2
