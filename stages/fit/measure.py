"""Compare a skeleton as it is drawn with the footage."""

from collections.abc import Mapping

import cv2
import numpy as np
from numpy.typing import NDArray

from rigc.raster import Texture, draw
from rigc.runtime import Skeleton

from ..geometry.arrays import Floats, Mask, Points
from ..geometry.distance import distance_to


def placement(played: Points, fitted: Points, scale: complex) -> Floats:
    """The 2x3 matrix that lays world vertices on the frame's, given the turn.

    The zoom is `scale`'s, corrected by least squares: closing a loop can change the subject's size.
    """
    linear = np.array([[scale.real, -scale.imag], [-scale.imag, -scale.real]])
    ours, theirs = (played - played.mean(axis=0)) @ linear.T, fitted - fitted.mean(axis=0)
    linear *= (ours * theirs).sum() / np.square(ours).sum()
    return np.column_stack([linear, (fitted - played @ linear.T).mean(axis=0)])


def draw_on_frame(
    skeleton: Skeleton,
    textures: Mapping[str, Texture],
    animation: str,
    time: float,
    to_frame: Floats,
    shape: tuple[int, ...],
) -> NDArray[np.float32]:
    """Return premultiplied RGBA, from 0 to 1."""
    canvas = np.zeros((*shape[:2], 4), np.float32)
    # The rasteriser puts a pixel's centre half a pixel further on than the stages do.
    to_pixels = to_frame + np.array([0, 0, 0.5])
    draw(canvas, skeleton.pose(animation, time).draws(), textures, to_pixels)
    return canvas


def iou(first: Mask, second: Mask) -> float:
    return float(np.count_nonzero(first & second) / (np.count_nonzero(first | second) or 1))


def outline_residual(first: Mask, second: Mask) -> float:
    """The root mean square distance in pixels from each outline to the other."""
    x, y, width, height = cv2.boundingRect((first | second).astype(np.uint8))
    edges = [_edge(mask[y : y + height, x : x + width]) for mask in (first, second)]
    distances = [distance_to(a)[b] for a, b in (edges, edges[::-1])]
    return float(np.sqrt(np.mean(np.concatenate(distances) ** 2)))


def _edge(mask: Mask) -> Mask:
    padded = np.pad(mask, 1)
    return padded & (cv2.erode(padded.astype(np.uint8), np.ones((3, 3))) == 0)
