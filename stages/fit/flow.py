"""How the subject and the scenery move from one window to the next."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Floats
from ..geometry.complex_points import Complex
from .body import nearest_pixels
from .evidence import FrameWindow

FLOW_AGREEMENT = 1.0  # working pixels by which flow there and back may miss, and count half
_MIN_CORNERS = 8


@dataclass(frozen=True)
class Flow:
    """Where the pixels of one window are found in the next, and how far to trust that."""

    field: NDArray[np.float16]  # (height, width, 3): dx, dy, trust

    def carry(self, points: Complex) -> tuple[Complex, Floats]:
        dx, dy, trust = nearest_pixels(self.field, points).astype(float).T
        return points + dx + 1j * dy, trust


@dataclass(frozen=True)
class Transit:
    forwards: Flow
    backwards: Flow
    scenery: complex
    size: float  # how far the subject's pixels go against the scenery, on average


def measure_move(first: FrameWindow, second: FrameWindow) -> Transit:
    finder = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    finder.setFinestScale(0)
    finder.setPatchStride(4)
    finder.setVariationalRefinementIterations(2)
    a, b = _cut_out(first), _cut_out(second)
    there, back = finder.calc(a, b, None), finder.calc(b, a, None)
    scenery = _scenery_move(first, second)
    size = cv2.mean(np.abs(there @ (1, 1j) - scenery), first.alpha)[0]
    return Transit(_checked(there, back), _checked(back, there), scenery, size)


def _cut_out(window: FrameWindow) -> NDArray[np.uint8]:
    """The subject on black, or thin legs would take the flow of the ground behind them."""
    grey = cv2.cvtColor(window.picture, cv2.COLOR_RGB2GRAY)
    return ((0.8 * grey + 50) * (window.alpha / 255)).astype(np.uint8)


def _checked(there: NDArray[np.float32], back: NDArray[np.float32]) -> Flow:
    rows, columns = np.indices(there.shape[:2], np.float32)
    returned = cv2.remap(back, columns + there[..., 0], rows + there[..., 1], cv2.INTER_LINEAR)
    miss = np.square(there + returned).sum(axis=2)
    return Flow(np.dstack([there, 1 / (1 + miss / FLOW_AGREEMENT**2)]).astype(np.float16))


def _scenery_move(first: FrameWindow, second: FrameWindow) -> complex:
    """How far the scenery moves between two windows. A blank backdrop is taken to be still."""
    still = first.corner - second.corner
    a, b = (cv2.cvtColor(window.picture, cv2.COLOR_RGB2GRAY) for window in (first, second))
    scenery = cv2.erode(((first.alpha == 0) & first.filmed).astype(np.uint8), np.ones((15, 15)))
    corners = cv2.goodFeaturesToTrack(a, 60, 0.03, 6, mask=scenery)
    if corners is None or len(corners) < _MIN_CORNERS:
        return still
    moved, found, _ = cv2.calcOpticalFlowPyrLK(a, b, corners, None, winSize=(13, 13))
    moves = (moved - corners)[found == 1]
    return complex(*np.median(moves, axis=0)) if len(moves) >= _MIN_CORNERS else still
