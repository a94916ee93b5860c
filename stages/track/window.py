"""The part of a frame that SAM is shown, and the way in and out of it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Mask, Picture, Points

Box = tuple[float, float, float, float]  # left, top, right, bottom

# Margins are shares of the subject's long side.
MARGIN = 0.11
MIN_MARGIN = 0.05
MAX_ASPECT = 2.0
# A window this many times the area that the subject needs wastes SAM's resolution.
MAX_LOOSENESS = 1.4
# At this many times, it is worth segmenting the same frame again.
MAX_WASTE = 2.5
# A mask this near the window's edge, in px, may go on past it.
EDGE = 2


@dataclass(frozen=True)
class Window:
    """Pixels left <= x < right, top <= y < bottom."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top

    @property
    def area(self) -> int:
        return self.size[0] * self.size[1]

    def contains(self, other: "Window") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom

    def crop(self, picture: Picture, side: int) -> Picture:
        """Return the window stretched to a square, as SAM was trained to see a frame."""
        part = picture[self.top : self.bottom, self.left : self.right]
        shrunk = [min(length, side) for length in self.size]
        part = cv2.resize(part, shrunk, interpolation=cv2.INTER_AREA)
        return cv2.resize(part, (side, side), interpolation=cv2.INTER_LINEAR)

    def place(self, points: Points) -> Points:
        """Return points of the frame as shares of the window's width and height."""
        return (points + 0.5 - (self.left, self.top)) / self.size

    def uncrop(self, logits: NDArray[np.float32], shape: tuple[int, int]) -> Mask:
        mask = np.zeros(shape, bool)
        smooth = cv2.resize(logits, self.size, interpolation=cv2.INTER_CUBIC)
        mask[self.top : self.bottom, self.left : self.right] = smooth > 0
        return mask


@dataclass(frozen=True)
class Framing:
    """Chooses windows in frames of one shape. No window is smaller than `least_side`."""

    shape: tuple[int, int]
    least_side: int

    @property
    def whole(self) -> Window:
        return Window(0, 0, self.shape[1], self.shape[0])

    def around(self, box: Box, share: float = MARGIN) -> Window:
        margin = share * _long_side(box)
        least = max(self.least_side, (_long_side(box) + 2 * margin) / MAX_ASPECT)
        left, right = _span(box[0] - margin, box[2] + margin, least, self.shape[1])
        top, bottom = _span(box[1] - margin, box[3] + margin, least, self.shape[0])
        return Window(left, top, right, bottom)

    def _holds(self, window: Window, box: Box, margin: float) -> bool:
        """Whether the box is `margin` px inside each edge that is not the frame's own."""
        height, width = self.shape
        left, top = max(0, box[0] - margin), max(0, box[1] - margin)
        right, bottom = min(width, box[2] + margin), min(height, box[3] + margin)
        return window.contains(Window(int(left), int(top), int(right), int(bottom)))

    def following(self, window: Window, box: Box) -> Window:
        """Keep the window while it suits: SAM's memory is of places in it."""
        wanted = self.around(box)
        roomy = self._holds(window, box, MIN_MARGIN * _long_side(box))
        return window if roomy and window.area <= MAX_LOOSENESS * wanted.area else wanted

    def corrected(self, window: Window, found: Box | None) -> Window:
        """Return the window if what was found in it can be trusted, or else a better one."""
        if found is None:
            return self.whole
        wanted = self.around(found)
        whole_subject = self._holds(window, found, EDGE)
        return window if whole_subject and window.area <= MAX_WASTE * wanted.area else wanted


def bounds(mask: Mask) -> Box | None:
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    return (left, top, left + width, top + height) if width else None


def enclosing(points: Points) -> Box:
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    return left, top, right, bottom


def _long_side(box: Box) -> float:
    return max(box[2] - box[0], box[3] - box[1])


def _span(start: float, stop: float, least: float, limit: int) -> tuple[int, int]:
    """Widen an interval to `least`, and slide it inside 0..limit."""
    length = min(limit, round(max(stop - start, least)))
    first = min(max(0, round((start + stop - length) / 2)), limit - length)
    return first, first + length
