"""Smooth the layers' outlines together, so that none shows a thorn or a notch when it moves.

Each outline follows a fourth-order flow, which evens out its curvature without shrinking it. The
layers must still cover the subject, so a fillet between two of them ends up shared, as a low swell
on each.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import KDTree

from ..geometry.arrays import Floats, Indices, Mask, Points
from .regions import Field, sample, union

_ROUNDS = 8
_SAMPLES = 4  # of an outline, to each length of smoothing
_SUBPIXEL_BITS = 4


@dataclass(frozen=True, eq=False)
class Draft:
    """A layer's whole shape, and how far it may change."""

    shape: Mask
    kept: Mask  # it never gives these up
    room: Mask  # it never goes beyond these
    scale: Field  # px, the length of smoothing at each pixel

    def smoothed(self, shape: Mask) -> Mask:
        outlines, _ = cv2.findContours(shape.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
        curves = [_low_pass(each[:, 0], self.scale) for each in outlines if len(each) > 8]
        corners = [np.rint(curve * (1 << _SUBPIXEL_BITS)).astype(np.int32) for curve in curves]
        filled = cv2.fillPoly(np.zeros(shape.shape, np.uint8), corners, 1, shift=_SUBPIXEL_BITS)
        return (filled.view(bool) & self.room) | self.kept


def fair(drafts: Sequence[Draft], covered: Mask) -> list[Mask]:
    """Return the drafts' shapes, smoothed. Between them they hold every `covered` pixel."""
    shapes = [draft.shape for draft in drafts]
    for _ in range(_ROUNDS):
        shapes = [draft.smoothed(shape) for draft, shape in zip(drafts, shapes, strict=True)]
        bare = np.nonzero(covered & ~union(covered.shape, shapes))
        gaps = [
            np.where(draft.room[bare], _gaps(shape, bare), np.inf)
            for draft, shape in zip(drafts, shapes, strict=True)
        ]
        takers = np.argmin(gaps, axis=0)
        for index, shape in enumerate(shapes):
            shape[bare] = takers == index
    return shapes


def _gaps(shape: Mask, pixels: tuple[Indices, ...]) -> Floats:
    """Return how far each pixel is from a shape. Few are asked for, so no whole map is made."""
    outlines, _ = cv2.findContours(shape.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    rim = np.vstack([np.full((1, 1, 2), -1e6), *outlines])[:, 0, ::-1]
    return np.asarray(KDTree(rim, balanced_tree=False).query(np.column_stack(pixels))[0])


def _low_pass(outline: Points, scale: Field) -> Points:
    """Return a closed curve under Tukey's twiced Gaussian, whose width varies along it."""
    steps = np.hypot(*(np.roll(outline, -1, axis=0) - outline).T) / sample(scale, outline)
    along, length = np.cumsum(steps) - steps, float(steps.sum())
    evenly = np.linspace(0, length, max(round(_SAMPLES * length), 8), endpoint=False)
    curve = np.column_stack([np.interp(evenly, along, each, period=length) for each in outline.T])
    once = gaussian_filter1d(curve, _SAMPLES, axis=0, mode="wrap")
    return 2 * once - gaussian_filter1d(once, _SAMPLES, axis=0, mode="wrap")
