"""Which pixels of the frame a placed part explains, and whether its lines are there."""

import cv2
import numpy as np
from numpy.typing import NDArray

from . import warps
from .frame import Image
from .layers import Layer

SLACK = 0.7  # px that a placement may still be off by
MIN_TOLERANCE = 0.035
NOISE_FACTOR = 3  # times the error of the best third of the part
SOLID = 0.5
LINE_DOUBT = 4.0  # px of line, counted as disagreeing
NEIGHBOURS = np.ones((3, 3), np.uint8)


def solid(layer: Layer) -> NDArray[np.bool_]:
    alpha = layer.pixels[..., 3]
    return alpha > SOLID * alpha.max()


def explained(layer: Layer) -> NDArray[np.bool_]:
    """Return the pixels of a layer's box that look like it, its soft fringe included."""
    errors, body = cv2.blur(layer.errors(SLACK), (3, 3)), solid(layer)
    noise = np.quantile(errors[body], 1 / 3) if body.any() else 0
    near = cv2.dilate(body.view(np.uint8), NEIGHBOURS)
    fringe = cv2.dilate(near, NEIGHBOURS).view(bool) & (layer.pixels[..., 3] > 0)
    return (near.view(bool) | fringe) & (errors <= max(MIN_TOLERANCE, NOISE_FACTOR * noise))


def line_agreement(layer: Layer, free: Image) -> float:
    """Return the share of a layer's lines, on the free pixels of its box, that the frame has."""
    agreed, seen = warps.compare_lines(layer.pixels, layer.seen, np.ascontiguousarray(free))
    return agreed / (seen + LINE_DOUBT)


def lines_behind(layer: Layer, front: Image) -> float:
    """The same, on the pixels that are clear of a picture in front."""
    return line_agreement(layer, cv2.erode(1 - front[..., 3], NEIGHBOURS))
