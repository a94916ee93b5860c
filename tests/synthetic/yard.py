"""The backdrop: a lawn, a picket fence and a hedge, painted once and panned across."""

from functools import cache

import cv2
import numpy as np


@cache
def paint_yard(width, height, pixels_per_cm, fence_foot, seed):
    """Return (height, width, 3) float32 RGB. The fence stands on the row `fence_foot`."""
    rng = np.random.default_rng(seed)
    yard = _mottle(rng, (height, width), 14 * pixels_per_cm, (38, 58, 40), (84, 108, 62))
    foliage = yard.copy()
    for _ in range(width * 5):
        centre = int(rng.integers(width)), int(rng.integers(fence_foot))
        axes = round(2.4 * pixels_per_cm), round(1.2 * pixels_per_cm)
        colour = foliage[centre[::-1]] * rng.uniform(0.6, 1.55)
        cv2.ellipse(yard, centre, axes, rng.uniform(0, 180), 0, 360, colour.tolist(), -1)
    _paint_fence(yard, rng, pixels_per_cm, fence_foot)
    lawn = (height - fence_foot, width)
    yard[fence_foot:] = _mottle(rng, lawn, 16 * pixels_per_cm, (78, 106, 56), (122, 142, 74))
    yard = cv2.GaussianBlur(yard, None, 0.45 * pixels_per_cm)
    for row in np.sort(rng.integers(fence_foot, height, width * 14)).tolist():
        column = int(rng.integers(width))
        lean, tall = pixels_per_cm * rng.normal((0, 2.2), 0.6)
        colour = np.array((102, 128, 64)) * rng.uniform(0.72, 1.25)
        cv2.line(yard, (column, row), (int(column + lean), int(row - tall)), colour.tolist())
    return cv2.GaussianBlur(yard, None, 0.7)


def _mottle(rng, shape, size, dark, light):
    coarse = rng.random((int(shape[0] / size) * 2 + 2, int(shape[1] / size) + 2))
    share = cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)[..., None]
    return (dark + share * np.subtract(light, dark)).astype(np.float32)


def _paint_fence(yard, rng, pixels_per_cm, foot):
    for height in (10, 40):
        rail = foot - round(height * pixels_per_cm)
        yard[max(rail - round(4 * pixels_per_cm), 0) : max(rail, 0)] = 78, 92, 98
    outline = np.array([(0, 0), (0, -50), (3.2, -55), (6.4, -50), (6.4, 0)])
    for left in np.arange(0, yard.shape[1], 8.4 * pixels_per_cm):
        picket = (outline + rng.normal(0, 0.2, outline.shape)) * pixels_per_cm + (left, foot)
        colour = np.array((122, 144, 154)) * rng.uniform(0.9, 1.08)
        cv2.fillPoly(yard, [picket.astype(np.int32)], colour.tolist())
