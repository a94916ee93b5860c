"""Polygons that follow a silhouette's edge and never cross each other."""

from itertools import pairwise

import cv2
import numpy as np

from ..geometry.arrays import Floats, Points
from ..geometry.mesh import crossing_chords, segment_distances
from ..plumbing.errors import Refusal
from .silhouette import Silhouette, Sizing

TOLERANCE = 0.1  # of the local edge length: how far a polygon may stray from the mask's edge
STAIR = 0.5  # px: the steps of a pixel staircase are not corners,
STAIR_TOLERANCE = 0.3  # unless they are this share of an edge length
MOST_OF_BUDGET = 0.6  # the share of the vertices that the outline may take
COARSENINGS = (1.0, 1.3, 1.7, 2.2, 3.0, 4.0)
UNTANGLING_PASSES = 12


def trace_outline(silhouette: Silhouette, sizing: Sizing, vertices: int) -> list[Points]:
    """Return the closed loops around every piece and hole, in the silhouette's pixels."""
    contours, _ = cv2.findContours(silhouette.pixels, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    curves = [c[:, 0].astype(float) for c in contours if cv2.contourArea(c) > silhouette.zoom**2]
    budget = MOST_OF_BUDGET * vertices
    if 0 < 3 * len(curves) <= budget:
        # Each curve ends where it began, so that a chord is a slice of it.
        curves = [np.vstack([curve, curve[:1]]) for curve in curves]
        for coarsening in COARSENINGS:
            knots = [_place_knots(c, sizing.at(c) * coarsening, silhouette.zoom) for c in curves]
            if sum(map(len, knots)) <= budget:
                loops = _untangle(curves, knots)
                if sum(map(len, loops)) <= budget:
                    return loops
    raise Refusal(
        "mesh",
        f"The mask is too thin or too ragged for {vertices} vertices: it has {len(curves)} "
        "outlines. Correct this frame's mask, or raise mesh.vertices.",
    )


def _place_knots(curve: Points, lengths: Floats, zoom: int) -> list[int]:
    """Choose points of a closed curve: its corners, then enough others for the edge lengths."""
    travelled = np.concatenate(
        [[0], np.cumsum(np.linalg.norm(np.diff(curve, axis=0), axis=1) / lengths[1:])]
    )
    tolerances = np.clip(STAIR * zoom, TOLERANCE * lengths, STAIR_TOLERANCE * lengths)
    last = len(curve) - 1
    corners, chords = {0, last}, [(0, last)]
    while chords:
        start, end = chords.pop()
        farthest, gap = _farthest(curve, start, end)
        if gap > max(tolerances[farthest], 1) or (gap > 0 and len(corners) < 5):
            corners.add(farthest)
            chords += [(start, farthest), (farthest, end)]
    knots = set(corners)
    for start, end in pairwise(sorted(corners)):
        pieces = round(travelled[end] - travelled[start])
        marks = np.linspace(travelled[start], travelled[end], pieces + 1)[1:-1]
        knots.update(np.searchsorted(travelled, marks).tolist())
    return sorted(knots)


def _farthest(curve: Points, start: int, end: int) -> tuple[int, float]:
    gaps, _ = segment_distances(curve[start : end + 1], curve[start], curve[end])
    return start + int(gaps.argmax()), float(gaps.max())


def _untangle(curves: list[Points], knots: list[list[int]]) -> list[Points]:
    """Split chords until none meets another: two that meet would bridge a narrow gap."""
    for _ in range(UNTANGLING_PASSES):
        chords = [(k, *chord) for k, marks in enumerate(knots) for chord in pairwise(marks)]
        ends = np.array([curves[k][[start, end]] for k, start, end in chords])
        splits = [
            (chords[c][0], *_farthest(curves[chords[c][0]], *chords[c][1:]))
            for c in crossing_chords(ends)
        ]
        splits = [split for split in splits if split[2] > 0]
        if not splits:
            break
        for k, farthest, _gap in splits:
            knots[k] = sorted({*knots[k], farthest})
    return [curve[marks[:-1]] for curve, marks in zip(curves, knots, strict=True)]
