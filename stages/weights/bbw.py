"""Bounded biharmonic weights (Jacobson, Baran, Popović and Sorkine, 2011)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee

from ..geometry.arrays import Floats, Indices, Mask, Points, Triangles
from .active_set import minimise
from .cholesky import Matrix, solve_subset
from .operators import bending_energy, laplacian_and_mass

MAX_VERTICES = 100_000
MAX_HANDLES = 256
# An animal takes about ten rounds a handle, but along a thread each may free just one vertex.
ROUNDS_PER_VERTEX = 20
ACCEPTED_RESIDUAL = 1e-8
LEAST_SUM = 1e-6  # of a vertex's raw weights, below which their ratios are rounding noise


class ConvergenceError(RuntimeError):
    """The solver did not reach the optimum."""


@dataclass(frozen=True)
class Solution:
    raw: Floats  # (n, h) each column is its own bounded optimum; rows need not sum to 1
    weights: Floats  # (n, h) rows sum to 1
    residual: float  # the largest move of a projected, diagonally scaled gradient step
    rounds: int  # of the active set method, over all handles


def solve_bbw(
    vertices: ArrayLike, triangles: ArrayLike, pinned: ArrayLike, values: ArrayLike
) -> Solution:
    """Minimise ½ wᵀ L M⁻¹ L w for each handle, with w[pinned] = values and 0 ≤ w ≤ 1.

    `vertices` is (n, 2), `triangles` (t, 3) in either winding, `pinned` (p,) and `values` (p, h).
    A piece of the mesh with no pin takes the weights of the nearest pinned piece, rigidly.
    Raises ValueError for arguments that describe no such problem, and ConvergenceError.

    >>> square = [[0, 0], [1, 0], [1, 1], [0, 1]]
    >>> solve_bbw(square, [[0, 1, 2], [0, 2, 3]], [0, 2], np.eye(2)).weights[:, 0].round(9)
    array([1. , 0.5, 0. , 0.5])
    """
    vertices, triangles, pinned, values = _checked(vertices, triangles, pinned, values)
    laplacian, mass = laplacian_and_mass(vertices, triangles)
    _, pieces = connected_components(laplacian, directed=False)
    held = np.isin(pieces, pieces[pinned])
    unknown = held.copy()
    unknown[pinned] = False
    raw = np.zeros((len(vertices), values.shape[1]))
    raw[pinned] = values
    residual, rounds = 0.0, 0
    if unknown.any():
        energy = bending_energy(laplacian, np.where(mass > 0, mass, 1))
        free = _banded_order(energy, np.flatnonzero(unknown))
        rows = energy[free]
        raw[free], residual, rounds = _solve_bounded(rows[:, free], -(rows @ raw))
    _follow_nearest(raw, vertices, held, pieces)
    weights = raw.copy()
    _follow_nearest(weights, vertices, raw.sum(axis=1) > LEAST_SUM, np.arange(len(raw)))
    return Solution(raw, weights / weights.sum(axis=1, keepdims=True), residual, rounds)


def _checked(
    vertices: ArrayLike, triangles: ArrayLike, pinned: ArrayLike, values: ArrayLike
) -> tuple[Points, Triangles, Indices, Floats]:
    points, weights = np.asarray(vertices, float), np.asarray(values, float)
    if points.ndim != 2 or points.shape[1] != 2 or not np.isfinite(points).all():
        raise ValueError(f"vertices must be finite and (n, 2); their shape is {points.shape}")
    corners, pins = _indices("triangles", triangles, points), _indices("pinned", pinned, points)
    if corners.ndim != 2 or corners.shape[1] != 3:
        raise ValueError(f"triangles must be (t, 3); their shape is {corners.shape}")
    if pins.ndim != 1 or weights.ndim != 2 or len(weights) != len(pins):
        raise ValueError(
            f"pinned must be (p,) and values (p, h); their shapes are {pins.shape}, {weights.shape}"
        )
    if len(points) > MAX_VERTICES or weights.shape[1] > MAX_HANDLES:
        raise ValueError(
            f"{len(points):,} vertices and {weights.shape[1]} handles are past the limits of "
            f"{MAX_VERTICES:,} and {MAX_HANDLES}"
        )
    if not ((weights >= 0) & (weights <= 1)).all() or not (weights.sum(axis=1) > LEAST_SUM).any():
        raise ValueError("values must lie between 0 and 1, and not all be 0")
    order = np.argsort(pins)
    clash = (np.diff(pins[order]) == 0) & np.diff(weights[order], axis=0).any(axis=1)
    if clash.any():
        raise ValueError(f"vertex {pins[order][1:][clash][0]} is pinned twice, to different values")
    return points, corners, pins, weights


def _indices(name: str, given: ArrayLike, vertices: Points) -> Indices:
    indices = np.asarray(given)
    whole = indices.size and indices.dtype.kind in "iuf" and (indices % 1 == 0).all()
    if not whole or indices.min() < 0 or indices.max() >= len(vertices):
        raise ValueError(f"{name} must hold vertex indices from 0 to {len(vertices) - 1}")
    return indices.astype(np.intp)


def _banded_order(energy: sparse.csr_array, free: Indices) -> Indices:
    return free[reverse_cuthill_mckee(energy[free][:, free], symmetric_mode=True)]


def _solve_bounded(matrix: sparse.csr_array, rights: Floats) -> tuple[Floats, float, int]:
    matrix.sort_indices()
    parts = Matrix(matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32), matrix.data)
    diagonal, unbounded = matrix.diagonal(), rights.T.copy()
    solve_subset(parts, np.arange(len(diagonal)), unbounded)
    results = [
        minimise(parts, diagonal, right, guess, ROUNDS_PER_VERTEX * len(diagonal))
        for right, guess in zip(rights.T.copy(), unbounded, strict=True)
    ]
    solved = np.clip(np.stack([x for x, _ in results], axis=1), 0, 1)
    step = (matrix @ solved - rights) / diagonal[:, None]
    residual = float(np.abs(np.clip(solved - step, 0, 1) - solved).max())
    if not residual <= ACCEPTED_RESIDUAL:
        raise ConvergenceError(
            f"the optimality residual is {residual:.1e}; at most {ACCEPTED_RESIDUAL} is accepted"
        )
    return solved, residual, sum(count for _, count in results)


def _follow_nearest(weights: Floats, vertices: Points, known: Mask, groups: Indices) -> None:
    """Give each group of vertices that are not `known` the row of the nearest one that is."""
    if known.all():
        return
    from scipy.spatial import KDTree  # slow to import, and seldom needed

    lost, sources = np.flatnonzero(~known), np.flatnonzero(known)
    gaps, nearest = KDTree(vertices[sources]).query(vertices[lost])
    order = np.lexsort((gaps, groups[lost]))
    _, closest, group = np.unique(groups[lost][order], return_index=True, return_inverse=True)
    weights[lost[order]] = weights[sources[nearest[order][closest][group]]]
