"""Which pixels of the frame a placed part explains, and whether its lines are there."""

from math import sqrt

import cv2
import numpy as np
from numpy.typing import NDArray

from . import warps
from .frame import Image
from .layers import Layer

SLACK = 0.7  # px, or cells, that a placement may still be off by
MIN_TOLERANCE = 0.035
NOISE_FACTOR = 3  # times the error of the best third of the part
SOLID = 0.5
LINE_DOUBT = 4.0  # px of line, counted as disagreeing
NEIGHBOURS = np.ones((3, 3), np.uint8)
# A bent or redrawn part is compared on this many cells across, and much of it must show.
LOOSE_SPAN = 14
LOOSE_LINES = 0.62
LOOSE_FREE = 0.45


def solid(layer: Layer) -> NDArray[np.bool_]:
    alpha = layer.pixels[..., 3]
    return alpha > SOLID * alpha.max()


def _coarse(layer: Layer, picture: Image) -> Image:
    cell = max(sqrt(layer.part.area) * layer.place.scale / LOOSE_SPAN, 1)
    size = [max(round(side / cell), 1) for side in picture.shape[1::-1]]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def explained(layer: Layer, loosely: bool) -> NDArray[np.bool_]:
    """Return the pixels of a layer's box that look like it, its soft fringe included."""
    body = solid(layer)
    if loosely:
        errors = warps.unexplained(_coarse(layer, layer.pixels), _coarse(layer, layer.seen), SLACK)
        errors = cv2.resize(errors, body.shape[::-1])
    else:
        errors = cv2.blur(layer.errors(SLACK), (3, 3))
    noise = np.quantile(errors[body], 1 / 3) if body.any() else 0
    near = cv2.dilate(body.view(np.uint8), NEIGHBOURS)
    fringe = cv2.dilate(near, NEIGHBOURS).view(bool) & (layer.pixels[..., 3] > 0)
    return (near.view(bool) | fringe) & (errors <= max(MIN_TOLERANCE, NOISE_FACTOR * noise))


def line_agreement(layer: Layer, free: Image) -> float:
    """Return the share of a layer's lines, on the free pixels of its box, that the frame has."""
    agreed, seen = warps.compare_lines(layer.pixels, layer.seen, np.ascontiguousarray(free))
    return agreed / (seen + LINE_DOUBT)


def fits_loosely(layer: Layer, free: Image) -> bool:
    """Say whether the part is there to a squinting eye, though its fine lines may not be."""
    pixels, seen, free = (_coarse(layer, each) for each in (layer.pixels, layer.seen, free))
    agreed, lines = warps.compare_lines(pixels, seen, cv2.erode(free, NEIGHBOURS))
    alpha = pixels[..., 3]
    shows = (alpha * free).sum() > LOOSE_FREE * alpha.sum()
    return bool(shows and agreed >= LOOSE_LINES * (lines + LINE_DOUBT))


def clear_of(front: Image) -> Image:
    """Return the pixels that a picture in front leaves free, less a margin."""
    return cv2.erode(1 - front[..., 3], NEIGHBOURS)
