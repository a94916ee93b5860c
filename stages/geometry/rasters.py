"""Pictures that lie at different places of one frame."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Points


def crop(pixels: NDArray[Any], left: int, top: int, width: int, height: int) -> NDArray[Any]:
    """Return a window of a picture, with zeros beyond the picture's border."""
    cropped = np.zeros((height, width, *pixels.shape[2:]), pixels.dtype)
    inside = pixels[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    row, column = max(-top, 0), max(-left, 0)
    cropped[row : row + inside.shape[0], column : column + inside.shape[1]] = inside
    return cropped


def pixels_at(pixels: NDArray[Any], points: Points) -> NDArray[Any]:
    """Return the pixel of a one-channel picture under each point (..., 2), or zero outside it."""
    columns, rows = np.moveaxis(np.rint(points.clip(-1, max(pixels.shape))).astype(np.intp), -1, 0)
    inside = (rows >= 0) & (rows < pixels.shape[0]) & (columns >= 0) & (columns < pixels.shape[1])
    return pixels[rows * inside, columns * inside] * inside
