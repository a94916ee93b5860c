"""What the footage says about each frame, in a window that follows the subject.

A window is in working pixels with y up, so row 0 is its bottom.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Floats, Mask, Picture
from ..geometry.complex_points import Complex
from ..geometry.distance import distance_to
from ..geometry.easing import lerp
from ..model.anatomy import Anatomy
from .body import SIZE, nearest_pixels
from .samples import shrink, soft_colours, trace_outlines

MARGIN = 20  # working pixels around the subject
MAX_WINDOW = 6 * SIZE


@dataclass(frozen=True)
class FrameWindow:
    """Kept for the whole range, so it is small."""

    picture: Picture
    alpha: NDArray[np.uint8]
    filmed: Mask  # false past the frame's border
    zoom: float  # working pixels in a frame pixel
    corner: complex  # of the window, in the zoomed frame with y up
    anatomy: Anatomy | None = None  # where the frame was rigged

    @cached_property
    def outline(self) -> tuple[Complex, Complex]:
        """Points on the mask's outline and their normals, except where the frame cuts it off."""
        rings = trace_outlines(self.alpha / 255) or [np.zeros(0, complex)]
        points = np.concatenate(rings)
        normals = np.concatenate([outward(np.roll(r, 1), np.roll(r, -1)) for r in rings])
        real = nearest_pixels(self.filmed, points + 2 * normals)
        return points[real], normals[real]

    @cached_property
    def evidence(self) -> "Evidence":
        return Evidence(self)

    def to_frame(self, points: Complex) -> Complex:
        return ((points + self.corner) / self.zoom).conj()

    def from_frame(self, point: complex) -> complex:
        return point.conjugate() * self.zoom - self.corner


class Evidence:
    """A window, prepared for measuring poses against."""

    def __init__(self, window: FrameWindow) -> None:
        alpha = window.alpha.astype(np.float32) / 255
        self.mask = alpha >= 0.5
        self.window, self.filmed = window, window.filmed
        self.shape = alpha.shape
        # What lies past the frame's border is unknown: it neither attracts nor repels.
        allowed = self.mask | ~window.filmed
        distance = distance_to(allowed) - distance_to(~allowed)
        distance = np.where(np.abs(distance) <= 1, 0.5 - alpha, distance - np.sign(distance) / 2)
        self._distance = cv2.GaussianBlur(distance, None, 0.6)[..., None].astype(np.float16)
        self._colours = soft_colours(window.picture, alpha).round().astype(np.uint8)
        self.outline, self.normals = window.outline

    def distance(self, points: Complex) -> tuple[Floats, Complex]:
        """How far outside the mask points are, and the direction in which that grows."""
        distance, slopes = _bilinear(self._distance, points)
        return distance[:, 0], slopes[:, 0]

    def colours(self, points: Complex) -> tuple[Floats, Complex]:
        """Colours (k, 3) and their gradients (k, 3)."""
        return _bilinear(self._colours, points)


def outward(before: Complex, after: Complex) -> Complex:
    """The unit normals of an anticlockwise outline, from each point's neighbours."""
    return -1j * (after - before) / (np.abs(after - before) + 1e-9)


def window_size(boxes: Floats, zoom: float) -> tuple[int, int]:
    """One size that holds each of the (k, 4) boxes: x, y, width and height in frame pixels."""
    width, height = np.minimum(boxes[:, 2:].max(axis=0) * zoom + 2 * MARGIN, MAX_WINDOW)
    return int(width), int(height)


def cut_window(
    picture: Picture, mask: NDArray[np.uint8], box: Floats, zoom: float, size: tuple[int, int]
) -> FrameWindow:
    middle = box[:2] + box[2:] / 2
    x, y = np.rint(zoom * middle * (1, -1) - np.divide(size, 2))
    # Only what is near the window is blurred, as the frame may be far larger.
    reach = (np.divide(size, 2) + MARGIN) / zoom
    left, top = np.maximum(middle - reach, 0).astype(int)
    right, bottom = np.ceil(middle + reach).astype(int)
    picture, mask = picture[top:bottom, left:right], mask[top:bottom, left:right]
    matrix = np.array([[zoom, 0, zoom * left - x], [0, -zoom, -zoom * top - y]])
    filmed = cv2.warpAffine(np.ones_like(mask), matrix, size, flags=cv2.INTER_NEAREST) > 0
    return FrameWindow(
        shrink(picture, matrix, size), shrink(mask, matrix, size), filmed, zoom, complex(x, y)
    )


def _bilinear(image: NDArray, points: Complex) -> tuple[Floats, Complex]:
    """The channels (k, c) at points, and their gradients."""
    height, width, _ = image.shape
    x, y = np.clip(points.real, 0, width - 1.001), np.clip(points.imag, 0, height - 1.001)
    column, row = x.astype(np.intp), y.astype(np.intp)
    right, up = (x - column)[:, None], (y - row)[:, None]
    corners = row * width + column + np.array([[0], [1], [width], [width + 1]])
    a, b, c, d = image.reshape(height * width, -1).take(corners, axis=0).astype(float)
    low, high = lerp(a, b, right), lerp(c, d, right)
    return lerp(low, high, up), lerp(b - a, d - c, up) + 1j * (high - low)
