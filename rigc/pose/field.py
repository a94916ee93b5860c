"""What is left of the frame to explain, at every blur."""

from math import ceil, log2
from typing import NamedTuple

import cv2
import numpy as np

from . import kernels
from .frame import Box, Frame, Image


class Level(NamedTuple):
    cell: float  # pixels
    free: Image  # (rows, columns, 4): the open material's premultiplied colour, and its share
    empty: Image  # (rows, columns): the background's share


def nearest_cell(size: float) -> float:
    """Return the nearest of 1, 1.5, 2, 3, 4, 6..."""
    octave, half = divmod(round(2 * log2(max(size, 1))), 2)
    return 2.0**octave * (1.5 if half else 1)


def _finer(cell: float) -> float:
    return max(cell / 2, 1.0)


def _weighted(plain: Image, share: Image) -> Image:
    result = cv2.merge([share] * 4)
    cv2.multiply(plain, result, result)
    result[..., 3] = share
    return result


class Field:
    """The frame's levels, each made when it is first asked for, and then kept up to date."""

    def __init__(self, frame: Frame) -> None:
        self._frame, self.area = frame, frame.material.size
        self._levels = {1.0: Level(1.0, _weighted(frame.plain, frame.material), 1 - frame.material)}

    def level(self, cell: float) -> Level:
        if cell not in self._levels:
            finer = self.level(_finer(cell))
            ratio = cell / finer.cell
            rows, columns = (max(ceil(side / ratio), 2) for side in finer.empty.shape)
            free = np.empty((rows, columns, 4), np.float32)
            kernels.shrink(finer.free, free, ratio, (0, 0, columns, rows))
            padded = cv2.copyMakeBorder(finer.empty, 0, 4, 0, 4, cv2.BORDER_CONSTANT, value=0)
            empty = cv2.resize(padded, None, None, 1 / ratio, 1 / ratio, cv2.INTER_AREA)
            self._levels[cell] = Level(cell, free, np.ascontiguousarray(empty[:rows, :columns]))
        return self._levels[cell]

    def set_open(self, box: Box, share: Image) -> None:
        """Say how much of each pixel in a box is still unexplained."""
        free = share * self._frame.material[box]
        self._levels[1.0].free[box] = _weighted(self._frame.plain[box], free)
        for cell in sorted(self._levels)[1:]:
            first = (max(int(side.start / cell) - 1, 0) for side in box[::-1])
            last = (ceil(side.stop / cell) + 1 for side in box[::-1])
            finer, level = self._levels[_finer(cell)], self._levels[cell]
            kernels.shrink(finer.free, level.free, cell / finer.cell, (*first, *last))
