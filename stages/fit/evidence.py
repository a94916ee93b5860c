"""What the footage says about each frame, in a window that follows the subject.

A window is in working pixels with y up, so row 0 is its bottom.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Mask, Picture
from .body import SIZE, nearest_pixels
from .samples import Complex, shrink, soft_colours, trace_outlines

MARGIN = 20  # working pixels around the subject
MAX_WINDOW = 6 * SIZE
FLOW_AGREEMENT = 1.0  # working pixels by which flow there and back may miss, and count half


@dataclass(frozen=True)
class Window:
    """Kept for the whole range, so it is small."""

    picture: Picture
    alpha: NDArray[np.uint8]
    filmed: Mask  # false past the frame's border
    zoom: float  # working pixels in a frame pixel
    corner: complex  # of the window, in the zoomed frame with y up

    def to_frame(self, points: Complex) -> Complex:
        return ((points + self.corner) / self.zoom).conj()


@dataclass(frozen=True)
class Flow:
    """Where the pixels of one window are found in the next, and how far to trust that."""

    field: NDArray[np.float16]  # (height, width, 3): dx, dy, trust

    def carry(self, points: Complex) -> tuple[Complex, Floats]:
        dx, dy, trust = nearest_pixels(self.field, points).astype(float).T
        return points + dx + 1j * dy, trust


class Evidence:
    """A window, prepared for measuring poses against."""

    def __init__(self, window: Window) -> None:
        alpha = window.alpha.astype(np.float32) / 255
        self.mask = alpha >= 0.5
        self.filmed = window.filmed
        self.shape = alpha.shape
        # What lies past the frame's border is unknown: it neither attracts nor repels.
        allowed = self.mask | ~window.filmed
        distance = _distance_to(allowed) - _distance_to(~allowed)
        distance = np.where(np.abs(distance) <= 1, 0.5 - alpha, distance - np.sign(distance) / 2)
        self._distance = _with_gradient(cv2.GaussianBlur(distance, None, 0.6))
        self._colours = _with_gradient(soft_colours(window.picture, alpha))
        rings = trace_outlines(alpha) or [np.zeros(0, complex)]
        outline = np.concatenate(rings)
        normals = np.concatenate([outward(np.roll(r, 1), np.roll(r, -1)) for r in rings])
        real = nearest_pixels(window.filmed, outline + 2 * normals)
        self.outline, self.normals = outline[real], normals[real]

    def distance(self, points: Complex) -> tuple[Floats, Complex]:
        """How far outside the mask points are, and the direction in which that grows."""
        distance, dx, dy = _bilinear(self._distance, points).T
        return distance, dx + 1j * dy

    def colours(self, points: Complex) -> tuple[Floats, Complex]:
        """Colours (k, 3) and their gradients (k, 3)."""
        colours, dx, dy = np.hsplit(_bilinear(self._colours, points), 3)
        return colours, dx + 1j * dy


def outward(before: Complex, after: Complex) -> Complex:
    """The unit normals of an anticlockwise outline, from each point's neighbours."""
    return -1j * (after - before) / (np.abs(after - before) + 1e-9)


def window_size(boxes: Floats, zoom: float) -> tuple[int, int]:
    """One size that holds each of the (k, 4) boxes: x, y, width and height in frame pixels."""
    width, height = np.minimum(boxes[:, 2:].max(axis=0) * zoom + 2 * MARGIN, MAX_WINDOW)
    return int(width), int(height)


def cut_window(
    picture: Picture, mask: NDArray[np.uint8], box: Floats, zoom: float, size: tuple[int, int]
) -> Window:
    x, y = np.rint(zoom * (box[:2] + box[2:] / 2) * (1, -1) - np.divide(size, 2))
    matrix = np.array([[zoom, 0, -x], [0, -zoom, -y]])
    filmed = cv2.warpAffine(np.ones_like(mask), matrix, size, flags=cv2.INTER_NEAREST) > 0
    return Window(
        shrink(picture, matrix, size), shrink(mask, matrix, size), filmed, zoom, complex(x, y)
    )


def measure_flows(first: Window, second: Window) -> tuple[Flow, Flow]:
    """Return the optical flow forwards and backwards."""
    finder = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    finder.setFinestScale(0)
    finder.setPatchStride(4)
    finder.setVariationalRefinementIterations(2)
    a, b = _cut_out(first), _cut_out(second)
    there, back = finder.calc(a, b, None), finder.calc(b, a, None)
    return _checked(there, back), _checked(back, there)


def _cut_out(window: Window) -> NDArray[np.uint8]:
    """The subject on black, or thin legs would take the flow of the ground behind them."""
    grey = cv2.cvtColor(window.picture, cv2.COLOR_RGB2GRAY)
    return ((0.8 * grey + 50) * (window.alpha / 255)).astype(np.uint8)


def _checked(there: NDArray[np.float32], back: NDArray[np.float32]) -> Flow:
    rows, columns = np.indices(there.shape[:2], np.float32)
    returned = cv2.remap(back, columns + there[..., 0], rows + there[..., 1], cv2.INTER_LINEAR)
    miss = np.square(there + returned).sum(axis=2)
    return Flow(np.dstack([there, 1 / (1 + miss / FLOW_AGREEMENT**2)]).astype(np.float16))


def _distance_to(region: Mask) -> NDArray[np.float32]:
    distance = cv2.distanceTransform((~region).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return np.minimum(distance, MAX_WINDOW)


def _with_gradient(image: NDArray[np.float32]) -> NDArray[np.float32]:
    slopes = [cv2.Sobel(image, -1, *order, scale=1 / 8) for order in ((1, 0), (0, 1))]
    return np.dstack([image, *slopes])


def _bilinear(image: NDArray[np.float32], points: Complex) -> Floats:
    x = np.clip(points.real, 0, image.shape[1] - 1.001)
    y = np.clip(points.imag, 0, image.shape[0] - 1.001)
    column, row = x.astype(np.intp), y.astype(np.intp)
    right, up = (x - column)[:, None], (y - row)[:, None]
    low = image[row, column] * (1 - right) + image[row, column + 1] * right
    high = image[row + 1, column] * (1 - right) + image[row + 1, column + 1] * right
    return low * (1 - up) + high * up
