"""Spend a vertex budget where skinning would otherwise stray furthest from the solved mesh."""

from dataclasses import dataclass

import numpy as np
import pythoncdt as cdt

from ..geometry.arrays import Floats, Indices, Points, Triangles
from ..geometry.mesh import segment_distances
from .sampling import locate

_ROUNDS = 14
_GOOD_ENOUGH = 0.0005  # of the body's height
# In cells.
_SNAP_TO_OUTLINE = 4.5
_LEAST_SPACING = 2.2
_ANCHORING = 0.02  # how firmly a vertex keeps the weights found under it, against one sample's pull
_LEAST_WEIGHT = 0.004


@dataclass(frozen=True, eq=False)
class Target:
    """What one piece should do. Points are in the chart's cells."""

    field: Floats  # (rows, columns, b) weights, extended to every cell
    samples: Indices  # (k, 2) the cells at which the error is judged
    importance: float


@dataclass(frozen=True, eq=False)
class Reduced:
    vertices: Points
    hull: int
    triangles: Triangles
    weights: Floats
    errors: Floats  # (k,) at each sample, under its worst pose


def reduce_meshes(
    outlines: list[Points], targets: list[Target], moves: Floats, vertices: int, influences: int
) -> list[Reduced]:
    """Refine each outline into a mesh, until all together have `vertices` or are close enough.

    `moves` (poses, b, 2, 3) takes cells to where each bone puts them, in body heights.
    """
    fitters = [_Fitter(target, moves, influences) for target in targets]
    meshes = [
        f.fit(outline, np.empty((0, 2))) for f, outline in zip(fitters, outlines, strict=True)
    ]
    for rounds_left in range(_ROUNDS, 0, -1):
        spare = vertices - sum(len(mesh.vertices) for mesh in meshes)
        if spare <= 0:
            break
        # Large batches first: the last few vertices are placed with the most knowledge.
        batch = -(-2 * spare // (rounds_left + 1))
        offers = [
            (-error, index, cell)
            for index, (mesh, target) in enumerate(zip(meshes, targets, strict=True))
            for error, cell in _worst_places(mesh, target, batch)
        ]
        chosen = sorted(offers)[:batch]
        for index in sorted({index for _, index, _ in chosen}):
            places = [cell for _, owner, cell in chosen if owner == index]
            meshes[index] = fitters[index].fit(*_inserted(meshes[index], np.array(places, float)))
    return meshes


def limit_influences(weights: Floats, most: int) -> Floats:
    """Keep each row's largest weights, and make them sum to 1."""
    order = np.argsort(-weights, axis=1, kind="stable")
    rank = np.argsort(order, axis=1)
    kept = np.where((rank == 0) | ((rank < most) & (weights > _LEAST_WEIGHT)), weights, 0)
    return kept / kept.sum(axis=1, keepdims=True)


class _Fitter:
    """Triangulates one piece, and chooses the weights that interpolate to the target's best."""

    def __init__(self, target: Target, moves: Floats, influences: int) -> None:
        self._target, self._influences = target, influences
        self._moves = moves.transpose(1, 3, 0, 2).reshape(-1, 2 * len(moves))
        self._points = target.samples.astype(float)
        self._weights = self._under(self._points)
        self._posed = self._pose(self._points, self._weights)

    def fit(self, outline: Points, inner: Points) -> Reduced:
        vertices = np.vstack([outline, inner])
        triangles = _triangulate(vertices, len(outline))
        corners, shares = locate(vertices, triangles, self._points)
        blend = np.zeros((len(self._points), len(vertices)))
        np.put_along_axis(blend, corners, shares, axis=1)
        normal = blend.T @ blend + _ANCHORING * np.eye(len(vertices))
        wanted = blend.T @ self._weights + _ANCHORING * self._under(vertices)
        weights = limit_influences(np.linalg.solve(normal, wanted).astype(float), self._influences)
        misses = blend @ self._pose(vertices, weights) - self._posed
        errors = np.hypot(misses[:, ::2], misses[:, 1::2]).max(axis=1)
        return Reduced(vertices, len(outline), triangles, weights, errors)

    def _under(self, points: Points) -> Floats:
        columns, rows = np.rint(points).astype(int).T
        return self._target.field[rows, columns]

    def _pose(self, points: Points, weights: Floats) -> Floats:
        """Return x and y under each pose in turn: (n, 2 * poses)."""
        lifted = np.column_stack([points, np.ones(len(points))])
        return (weights[:, :, None] * lifted[:, None]).reshape(len(points), -1) @ self._moves


def _triangulate(vertices: Points, hull: int) -> Triangles:
    triangulation = cdt.Triangulation(
        cdt.VertexInsertionOrder.AS_PROVIDED, cdt.IntersectingConstraintEdges.NOT_ALLOWED, 0.0
    )
    triangulation.insert_vertices(vertices)  # type: ignore[call-overload]
    ring = np.arange(hull, dtype=np.uintc)
    triangulation.insert_edges(np.stack([ring, np.roll(ring, -1)], axis=1))  # type: ignore[call-overload]
    triangulation.erase_outer_triangles()
    return triangulation.triangles_array()["vertices"].astype(np.intp)


def _worst_places(mesh: Reduced, target: Target, most: int) -> list[tuple[float, tuple[int, int]]]:
    """The worst samples, far enough apart that mending one would not mend the next."""
    samples = target.samples @ np.array([1, 1j])
    room = np.abs(samples[:, None] - mesh.vertices @ np.array([1, 1j])).min(axis=1)
    errors = np.where(room >= _LEAST_SPACING, mesh.errors * target.importance, 0)
    places: list[tuple[float, tuple[int, int]]] = []
    while len(places) < most and errors.max() > _GOOD_ENOUGH:
        worst = errors.argmax()
        places.append((errors[worst], tuple(target.samples[worst])))
        errors[np.abs(samples - samples[worst]) < max(1.5 * room[worst], 2 * _LEAST_SPACING)] = 0
    return places


def _inserted(mesh: Reduced, places: Points) -> tuple[Points, Points]:
    """Add each place as an inner vertex or, where that would leave a sliver, on the outline."""
    outline, inner = mesh.vertices[: mesh.hull], mesh.vertices[mesh.hull :]
    for place in places:
        following = np.roll(outline, -1, axis=0)
        distances, along = segment_distances(place, outline, following)
        edge = distances.argmin()
        span = following[edge] - outline[edge]
        length = np.hypot(*span)
        to_corner = min(along[edge], 1 - along[edge]) * length
        if distances[edge] < _SNAP_TO_OUTLINE and to_corner > max(_LEAST_SPACING, distances[edge]):
            # A hair outwards: three corners in line could make a triangle with no area.
            outwards = np.array([span[1], -span[0]]) / length * 0.02
            split = outline[edge] + along[edge] * span + outwards
            outline = np.insert(outline, edge + 1, split, axis=0)
        else:
            inner = np.vstack([inner, place])
    return outline, inner
