"""Small operations on binary masks."""

from collections.abc import Iterator

import cv2
import numpy as np

from ..geometry.arrays import Mask
from ..geometry.distance import distance_to

Box = tuple[slice, slice]


def filled(mask: Mask) -> Mask:
    """Return the mask with all that it encloses."""
    _, labels = cv2.connectedComponents(
        np.pad(~mask, 1, constant_values=True).view(np.uint8), None, 4
    )
    return labels[1:-1, 1:-1] != labels[0, 0]


def depth_in(mask: Mask) -> np.ndarray:
    """Return each pixel's distance to the nearest one outside the mask or the frame, in px."""
    return distance_to(~np.pad(mask, 1))[1:-1, 1:-1]


def largest_piece(mask: Mask) -> Mask:
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    return labels == 1 + stats[1:, cv2.CC_STAT_AREA].argmax() if count > 1 else mask


def each_piece(mask: Mask, margin: int = 0, least: int = 1) -> Iterator[tuple[Box, Mask]]:
    """Yield a box round each 4-connected piece of at least `least` px, and the piece within it."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=4)
    for label in 1 + np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] >= least):
        left, top, width, height = stats[label, :4].tolist()
        rows = slice(max(0, top - margin), top + height + margin)
        box = rows, slice(max(0, left - margin), left + width + margin)
        yield box, labels[box] == label


def border_of(pixels: np.ndarray) -> np.ndarray:
    """Return the outermost pixels of a picture or a mask, in one row."""
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
