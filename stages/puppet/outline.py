"""Simple polygons with few corners that enclose everything visible."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Floats, Mask, Picture, Points
from ..geometry.complex_points import as_points
from ..geometry.distance import distance_to
from ..geometry.mesh import crossing_chords

# In cells. What the first tracing may cut off is added first, with room for texture filtering.
_TOLERANCE = 0.75
_CLEARANCE = 2.3
_NARROWEST_BAY = 5
_FEWEST_CORNERS = 4

Ring = NDArray[np.complex128]


def enclose(regions: list[Mask], corners: int) -> list[Points]:
    """Return an outline for each region, with `corners` among them, adding the least area."""
    sequences = [_simplifications(region) for region in regions]
    rings = [next(sequence)[1] for sequence in sequences]
    offers = [next(sequence, None) for sequence in sequences]
    while sum(map(len, rings)) > corners and any(offers):
        _, index, ring = min((offer[0], i, offer[1]) for i, offer in enumerate(offers) if offer)
        rings[index], offers[index] = ring, next(sequences[index], None)
    return [as_points(ring) for ring in rings]


def _trace(region: Mask) -> Ring:
    grown = (distance_to(region) <= _CLEARANCE).astype(np.uint8)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_NARROWEST_BAY, _NARROWEST_BAY))
    grown = cv2.morphologyEx(grown, cv2.MORPH_CLOSE, disc)
    contours = _contours(grown)
    for island in sorted(contours, key=len)[:-1]:
        # A mesh has one outline, so each island gets a transparent bridge to the main one.
        ends = _as_ring(island), _as_ring(max(contours, key=len))
        pair = np.unravel_index(np.abs(np.subtract.outer(*ends)).argmin(), [*map(len, ends)])
        start, end = ((int(e[i].real), int(e[i].imag)) for e, i in zip(ends, pair, strict=True))
        cv2.line(grown, start, end, 1, _NARROWEST_BAY)
    (contour,) = _contours(grown)
    ring = _as_ring(cv2.approxPolyDP(contour, _TOLERANCE, True))
    if len(
        crossing_chords(np.stack([ring, np.roll(ring, -1)], axis=1).view(float).reshape(-1, 2, 2))
    ):
        ring = _as_ring(cv2.convexHull(contour))
    return ring if _cross(ring, np.roll(ring, -1)).sum() > 0 else ring[::-1]


def _contours(pixels: Picture) -> Sequence[NDArray[np.int32]]:
    return cv2.findContours(pixels, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]


def _simplifications(region: Mask) -> Iterator[tuple[float, Ring]]:
    """Yield ever simpler rings, each around the last, with the area that each adds.

    A step drops a corner that points inwards, or drops an edge by extending its two neighbours.
    """
    ring, added = _trace(region), 0.0
    while True:
        yield added, ring
        step = _cheapest_step(ring, region.shape) if len(ring) > _FEWEST_CORNERS else None
        if step is None:
            return
        added, ring = step


def _cheapest_step(ring: Ring, shape: tuple[int, ...]) -> tuple[float, Ring] | None:
    count = len(ring)
    wrapped = np.concatenate([ring[-1:], ring, ring[:2]])
    edges = np.diff(wrapped)
    before, edge, after = edges[:-2], edges[1:-1], edges[2:]  # `edge` leaves each corner
    turn, meeting = _cross(before, edge), _cross(before, after)
    extension = _cross(edge, after) / np.maximum(meeting, 1e-9)
    apex = ring + before * extension
    fits = (apex.real > 0) & (apex.imag > 0) & (apex.real < shape[1] - 1)
    fits &= (apex.imag < shape[0] - 1) & (turn > 0) & (extension > 0) & (meeting > 1e-9)
    costs = np.concatenate(
        [np.where(turn <= 0, -turn, np.inf), np.where(fits, turn * extension, np.inf)]
    )
    for choice in np.argsort(costs, kind="stable")[: np.isfinite(costs).sum()]:
        i = choice % count
        previous, corner, following = wrapped[i : i + 3]
        if choice < count and not _crosses(ring, previous, following, i - 2, 4):
            return costs[choice], np.delete(ring, i)
        ends = (corner, following)
        if choice >= count and not any(_crosses(ring, end, apex[i], i - 1, 3) for end in ends):
            moved = ring.copy()
            moved[i] = apex[i]
            return costs[choice], np.delete(moved, (i + 1) % count)
    return None


def _crosses(ring: Ring, start: complex, end: complex, first: int, skipped: int) -> bool:
    """Whether a segment meets the ring, but for `skipped` edges from corner `first` on."""
    others = np.concatenate([ring, ring, ring])[first % len(ring) + skipped :]
    others = others[: max(len(ring) - skipped + 1, 0)]
    sides = _cross(end - start, others - start)
    spans = np.diff(others)
    straddles = _cross(spans, start - others[:-1]) * _cross(spans, end - others[:-1]) <= 0
    in_line = (sides[:-1] == 0) & (sides[1:] == 0)
    return bool((straddles & (sides[:-1] * sides[1:] <= 0) & ~in_line).any())


def _cross(u: Ring | complex, v: Ring) -> Floats:
    return (np.conj(u) * v).imag


def _as_ring(contour: NDArray[np.int32]) -> Ring:
    return contour.reshape(-1, 2) @ np.array([1, 1j])
