"""Masks cut by colour."""

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Picture
from .settings import ColourSettings
from .shapes import border_of
from .stored import Coverage

Lab = NDArray[np.float32]  # (..., 3)

# Shadows and uneven light change a backdrop's lightness more than its hue.
LIGHTNESS_WEIGHT = 0.6
# A colour on less of the border than this is more likely the subject, reaching the edge.
BACKDROP_SHARE = 0.25
BORDER_SAMPLES = 400
EDGE_WIDTH = 5


def backdrop_distance(picture: Picture, settings: ColourSettings) -> tuple[Lab, Lab]:
    """Return each pixel's CIELAB distance from the nearest key colour, and those (k, 3) colours."""
    lab = _lab(picture)
    listed = settings.subject or settings.backdrop
    keys = _lab(np.array([listed], np.uint8))[0] if listed else _border(lab, settings.tolerance)
    distance = np.full(lab.shape[:2], np.inf, np.float32)
    for key in keys:
        np.minimum(distance, np.linalg.norm(lab - key, axis=2), out=distance)
    return distance, keys


def soft_key(distance: Lab, settings: ColourSettings) -> Coverage:
    """Keep the subject's colours, or all but the backdrop's, with soft edges."""
    other = distance > settings.tolerance
    # An edge pixel mixes both sides. Measured against the purest colour near it, it is placed
    # by how much of each it holds; the tolerance alone would leave a fringe of the key.
    kernel = np.ones((EDGE_WIDTH, EDGE_WIDTH), np.uint8)
    edge = other & (cv2.erode(other.view(np.uint8), np.ones((3, 3), np.uint8)) == 0)
    share = other.astype(np.float32)
    share[edge] = distance[edge] / cv2.dilate(distance, kernel)[edge]
    return np.rint(255 * (1 - share if settings.subject else share)).astype(np.uint8)


def _lab(picture: Picture) -> Lab:
    lab = cv2.cvtColor(picture.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    lab[..., 0] *= LIGHTNESS_WEIGHT
    return lab


def _border(lab: Lab, tolerance: float) -> Lab:
    """Return the commonest colour on the frame's border, and any other that is common there."""
    border = border_of(lab)
    samples = border[:: max(1, len(border) // BORDER_SAMPLES)]
    alike = np.linalg.norm(samples[:, None] - samples, axis=2) < tolerance
    keys: list[Lab] = []
    while not keys or alike.sum(axis=1).max() >= BACKDROP_SHARE * len(samples):
        group = alike[alike.sum(axis=1).argmax()].copy()
        keys.append(np.median(samples[group], axis=0))
        alike[:, group] = False
    return np.array(keys)
