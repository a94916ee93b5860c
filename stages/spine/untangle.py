"""Move a posed mesh's vertices a little, so that none of its triangles is inside out."""

from collections.abc import Callable
from functools import lru_cache
from itertools import permutations

import numpy as np
from numba import njit

from ..geometry.arrays import Floats, Indices, Points, Triangles
from ..geometry.mesh import signed_areas
from ..puppet.model import Puppet
from ..puppet.sampling import locate

_LEAST_AREA = 0.1  # of its setup area is what a squeezed triangle is given back
_SWEEPS = 80
_LAST_SWEEPS = 200
_OVERSHOOT = 1.6  # as in over-relaxation, it undoes a tangle in fewer sweeps
_SAME_WEIGHTS = 0.35  # summed difference, under which two overlapping pieces move as one
_PAW_WEIGHT = 0.8


@lru_cache(maxsize=4)
def untangler(puppet: Puppet) -> Callable[[Points], Points]:
    """Return the function for this puppet. Seams stay closed, and paws stay where they are."""
    least = _LEAST_AREA * signed_areas(puppet.vertices, puppet.triangles)
    paws = puppet.weights[:, [leg.foot for leg in puppet.legs]].sum(axis=1) > _PAW_WEIGHT
    mobility = np.where(paws, 0.02, 1.0)
    ties, shares = _seam_ties(puppet)
    return lambda posed: _relax(posed, puppet.triangles, least, mobility, ties, shares)


def _seam_ties(puppet: Puppet) -> tuple[Indices, Floats]:
    """Each vertex that lies over another piece, then that triangle: (k, 4), with shares of both."""
    ties, shares = [np.empty((0, 4), np.intp)], [np.empty((0, 4))]
    pieces = [(p, first) for p, first in zip(puppet.pieces, puppet.first_vertices, strict=False)]
    for (piece, first), (other, other_first) in permutations(pieces, 2):
        corners, inside = locate(other.vertices, other.triangles, piece.vertices)
        theirs = np.einsum("kc,kcb->kb", inside, other.weights[corners])
        alike = np.abs(theirs - piece.weights).sum(axis=1) < _SAME_WEIGHTS
        tied = np.flatnonzero(alike & (inside.min(axis=1) >= 0))
        if not (piece.copied or other.copied):
            ties.append(np.column_stack([tied + first, corners[tied] + other_first]))
            shares.append(np.column_stack([-np.ones(len(tied)), inside[tied]]))
    return np.concatenate(ties), np.concatenate(shares)


@njit(cache=True)
def _relax(
    posed: Points,
    triangles: Triangles,
    least: Floats,
    mobility: Floats,
    ties: Indices,
    shares: Floats,
) -> Points:
    """Project each constraint in turn, by the smallest move that meets it."""
    points = posed.copy()
    for _ in range(_SWEEPS):
        for k in range(len(ties)):
            _close_tie(points, posed, ties[k], shares[k])
        for t in range(len(triangles)):
            _restore_area(points, triangles[t], least[t], mobility)
    # Areas have the last word. A crowded crotch cannot give each its due, so less is asked.
    for sweep in range(_LAST_SWEEPS):
        for k in range(len(ties) if sweep % 4 == 0 and sweep < 0.8 * _LAST_SWEEPS else 0):
            _close_tie(points, posed, ties[k], shares[k])
        for t in range(len(triangles)):
            _restore_area(points, triangles[t], least[t] / 2, mobility)
    return points


@njit(cache=True)
def _restore_area(points: Points, corners: Indices, least: float, mobility: Floats) -> None:
    a, b, c = corners[0], corners[1], corners[2]
    ax, ay = points[c, 0] - points[b, 0], points[c, 1] - points[b, 1]  # the edge opposite a
    bx, by = points[a, 0] - points[c, 0], points[a, 1] - points[c, 1]
    cx, cy = -ax - bx, -ay - by
    missing = 2 * least - (ax * by - ay * bx)
    if missing <= 0:
        return
    step = (
        _OVERSHOOT
        * missing
        / (
            mobility[a] * (ax * ax + ay * ay)
            + mobility[b] * (bx * bx + by * by)
            + mobility[c] * (cx * cx + cy * cy)
            + least
        )
    )
    for corner, x, y in ((a, ax, ay), (b, bx, by), (c, cx, cy)):
        points[corner, 0] -= step * mobility[corner] * y
        points[corner, 1] += step * mobility[corner] * x


@njit(cache=True)
def _close_tie(points: Points, posed: Points, tied: Indices, shares: Floats) -> None:
    for axis in range(2):
        gap, norm = 0.0, 0.0
        for i in range(4):
            gap += shares[i] * (points[tied[i], axis] - posed[tied[i], axis])
            norm += shares[i] ** 2
        for i in range(4):
            points[tied[i], axis] -= 0.5 * shares[i] * gap / norm
