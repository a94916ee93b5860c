"""Spend a vertex budget where skinning would otherwise stray furthest from the solved mesh."""

from dataclasses import dataclass

import numpy as np
import pythoncdt as cdt
from scipy import sparse

from ..geometry.arrays import Floats, Indices, Points, Triangles
from ..geometry.complex_points import as_complex
from ..geometry.mesh import Mesh, edges_of, locate, segment_distances
from ..model.data import Point

_ROUNDS = 10
_GOOD_ENOUGH = 0.0005  # of the body's height
# In cells.
_SNAP_TO_OUTLINE = 4.5
_LEAST_SPACING = 2.2
_HAIR = 0.001
_SMOOTHING = 0.02  # how firmly an edge's ends share their weights, against one sample's pull
_LEAST_WEIGHT = 0.004


@dataclass(frozen=True, eq=False)
class Target:
    """What one piece should do. Points are in the chart's cells."""

    samples: Points  # (k, 2) where the error is judged
    weights: Floats  # (k, b) the solved weights there
    importance: Floats  # (k,)
    moves: Floats  # (poses, b, 2, 3) takes cells to where each bone puts them, in body heights


@dataclass(frozen=True, eq=False)
class Reduced:
    vertices: Points
    hull: int
    triangles: Triangles
    weights: Floats
    errors: Floats  # (k,) at each sample, under its worst pose


def reduce_meshes(
    outlines: list[Points], targets: list[Target], vertices: int, influences: int
) -> list[Reduced]:
    """Refine each outline into a mesh, until all together have `vertices` or are close enough."""
    fitters = [_Fitter(target, influences) for target in targets]
    meshes = [
        f.fit(outline, np.empty((0, 2))) for f, outline in zip(fitters, outlines, strict=True)
    ]
    rooms = [_room(t.samples, outline) for t, outline in zip(targets, outlines, strict=True)]
    for rounds_left in range(_ROUNDS, 0, -1):
        spare = vertices - sum(len(mesh.vertices) for mesh in meshes)
        if spare <= 0:
            break
        # Large batches first: the last few vertices are placed with the most knowledge.
        batch = -(-2 * spare // (rounds_left + 1))
        offers = [
            (-error, index, cell)
            for index, (mesh, target) in enumerate(zip(meshes, targets, strict=True))
            for error, cell in _worst_places(mesh, target, rooms[index], batch)
        ]
        chosen = sorted(offers)[:batch]
        for index in sorted({index for _, index, _ in chosen}):
            places = [cell for _, owner, cell in chosen if owner == index]
            outline, inner, added = _inserted(meshes[index], np.array(places, float))
            meshes[index] = fitters[index].fit(outline, inner)
            rooms[index] = np.minimum(rooms[index], _room(targets[index].samples, added))
    return meshes


def limit_influences(weights: Floats, most: int) -> Floats:
    """Keep each row's largest weights, and make them sum to 1."""
    order = np.argsort(-weights, axis=1, kind="stable")
    rank = np.argsort(order, axis=1)
    kept = np.where((rank == 0) | ((rank < most) & (weights > _LEAST_WEIGHT)), weights, 0)
    return kept / kept.sum(axis=1, keepdims=True)


class _Fitter:
    """Triangulates one piece, and chooses the weights that interpolate to the target's best."""

    def __init__(self, target: Target, influences: int) -> None:
        self._target, self._influences = target, influences
        self._bones = np.flatnonzero(target.weights.any(axis=0))
        moves = target.moves[:, self._bones]
        self._moves = moves.transpose(1, 3, 0, 2).reshape(-1, 2 * len(moves))
        self._weights = target.weights[:, self._bones]
        self._posed = self._pose(target.samples, self._weights)

    def fit(self, outline: Points, inner: Points) -> Reduced:
        vertices, target = np.vstack([outline, inner]), self._target
        triangles = _triangulate(vertices, len(outline))
        corners, shares = locate(Mesh(vertices, triangles), target.samples)
        blend = _rows(corners, shares, len(vertices))
        edges = edges_of(triangles)
        steps = _rows(edges, np.tile([1.0, -1.0], (len(edges), 1)), len(vertices))
        pulls = blend.T * target.importance**2
        normal = pulls @ blend + _SMOOTHING * (steps.T @ steps)
        fitted = np.linalg.solve(normal.toarray(), pulls @ self._weights).astype(float)
        kept = limit_influences(fitted, self._influences)
        misses = blend @ self._pose(vertices, kept) - self._posed
        errors = np.hypot(misses[:, ::2], misses[:, 1::2]).max(axis=1)
        weights = np.zeros((len(vertices), target.weights.shape[1]))
        weights[:, self._bones] = kept
        return Reduced(vertices, len(outline), triangles, weights, errors)

    def _pose(self, points: Points, weights: Floats) -> Floats:
        """Return x and y under each pose in turn: (n, 2 * poses)."""
        lifted = np.column_stack([points, np.ones(len(points))])
        return (weights[:, :, None] * lifted[:, None]).reshape(len(points), -1) @ self._moves


def _rows(columns: Indices, values: Floats, width: int) -> sparse.csr_array:
    """Return the matrix that has, in each row, a row of `values` at that row of `columns`."""
    starts = np.arange(0, columns.size + 1, columns.shape[1])
    return sparse.csr_array((values.ravel(), columns.ravel(), starts), (len(columns), width))


def _triangulate(vertices: Points, hull: int) -> Triangles:
    triangulation = cdt.Triangulation(
        cdt.VertexInsertionOrder.AS_PROVIDED, cdt.IntersectingConstraintEdges.NOT_ALLOWED, 0.0
    )
    triangulation.insert_vertices(vertices)  # type: ignore[call-overload]
    ring = np.arange(hull, dtype=np.uintc)
    triangulation.insert_edges(np.stack([ring, np.roll(ring, -1)], axis=1))  # type: ignore[call-overload]
    triangulation.erase_outer_triangles()
    return triangulation.triangles_array()["vertices"].astype(np.intp)


def _room(samples: Points, vertices: Points) -> Floats:
    """Return each sample's distance from its nearest vertex."""
    return np.abs(as_complex(samples) - as_complex(vertices)[:, None]).min(axis=0)


def _worst_places(
    mesh: Reduced, target: Target, room: Floats, most: int
) -> list[tuple[float, Point]]:
    """The worst samples, far enough apart that mending one would not mend the next."""
    samples = as_complex(target.samples)
    errors = np.where(room >= _LEAST_SPACING, mesh.errors * target.importance, 0)
    places: list[tuple[float, Point]] = []
    while len(places) < most and errors.max() > _GOOD_ENOUGH:
        worst = errors.argmax()
        places.append((errors[worst], tuple(target.samples[worst])))
        errors[np.abs(samples - samples[worst]) < max(1.5 * room[worst], 2 * _LEAST_SPACING)] = 0
    return places


def _inserted(mesh: Reduced, places: Points) -> tuple[Points, Points, Points]:
    """Add each place as an inner vertex or, where that would leave a sliver, on the outline.

    Returns the outline, the inner vertices, and those of either that are new.
    """
    outline, inner, added = mesh.vertices[: mesh.hull], mesh.vertices[mesh.hull :], []
    for place in places:
        following = np.roll(outline, -1, axis=0)
        distances, along = segment_distances(place, outline, following)
        edge = distances.argmin()
        span = following[edge] - outline[edge]
        length = np.hypot(*span)
        to_corner = min(along[edge], 1 - along[edge]) * length
        if distances[edge] < _SNAP_TO_OUTLINE and to_corner > max(_LEAST_SPACING, distances[edge]):
            # A hair outwards: three corners in line could make a triangle with no area.
            outwards = np.array([span[1], -span[0]]) / length * _HAIR
            added.append(outline[edge] + along[edge] * span + outwards)
            outline = np.insert(outline, edge + 1, added[-1], axis=0)
        else:
            added.append(place)
            inner = np.vstack([inner, place])
    return outline, inner, np.array(added)
