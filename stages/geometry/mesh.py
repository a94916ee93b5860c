"""A triangle mesh, and the plane geometry that stages ask of it."""

import math
from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Indices, Mask, Points, Triangles

_TINY = np.finfo(float).eps
_ON_EDGE = 1e-9
_BATCH = 500_000  # distances taken at once, which bounds the memory used


@dataclass(frozen=True)
class Mesh:
    vertices: Points
    triangles: Triangles


def cross(u: Floats, v: Floats) -> Floats:
    return u[..., 0] * v[..., 1] - u[..., 1] * v[..., 0]


def signed_areas(vertices: Points, triangles: Triangles) -> Floats:
    """Return each triangle's area: (t,), positive as `build_mesh` winds them.

    >>> signed_areas(np.array([[0.0, 0], [3, 0], [0, 2]]), np.array([[0, 1, 2], [0, 2, 1]]))
    array([ 3., -3.])
    """
    a, b, c = vertices[triangles.T]
    return cross(b - a, c - a) / 2


def vertex_areas(mesh: Mesh) -> Floats:
    """Return the area that each vertex stands for, a third of each of its triangles: (n,)."""
    thirds = np.repeat(np.abs(signed_areas(mesh.vertices, mesh.triangles)) / 3, 3)
    return np.bincount(mesh.triangles.ravel(), thirds, minlength=len(mesh.vertices)).astype(float)


def edges_of(triangles: Triangles) -> Indices:
    """Return each edge once, lower index first: (e, 2)."""
    return _counted_edges(triangles)[0]


def outline_edges(triangles: Triangles) -> Indices:
    """Return the edges that belong to one triangle only: (e, 2)."""
    edges, uses = _counted_edges(triangles)
    return edges[uses == 1]


def _counted_edges(triangles: Triangles) -> tuple[Indices, Indices]:
    start, end = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
    count = triangles.max() + 1
    keys, uses = np.unique(
        np.minimum(start, end) * count + np.maximum(start, end), return_counts=True
    )
    return np.stack(np.divmod(keys, count), axis=1), uses


def nearest_vertex(vertices: Points, point: Floats) -> int:
    return int(((vertices - point) ** 2).sum(axis=1).argmin())


def segment_distances(points: Floats, start: Floats, end: Floats) -> tuple[Floats, Floats]:
    """Return how far points are from segments, and how far along (0 to 1) the nearest place is.

    The arguments are (..., 2) and broadcast against each other.
    """
    dx, dy, x, y = (each[..., axis] - start[..., axis] for each in (end, points) for axis in (0, 1))
    along = np.clip((x * dx + y * dy) / np.maximum(dx * dx + dy * dy, _TINY), 0, 1)
    return np.sqrt((x - along * dx) ** 2 + (y - along * dy) ** 2), along


def barycentric(corners: Floats, points: Floats) -> Floats:
    """Return the coordinates (..., 3) of points (..., 2) in triangles (..., 3, 2)."""
    # One coordinate at a time: NumPy is slow along axes as short as these.
    (ax, bx, cx), (ay, by, cy) = (
        [corners[..., corner, axis] - points[..., axis] for corner in range(3)] for axis in range(2)
    )
    areas = np.array([bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx])
    return np.moveaxis(areas / areas.sum(axis=0), 0, -1)


def locate(mesh: Mesh, points: Points) -> tuple[Indices, Floats]:
    """Return the corners (k, 3) of the triangle under each point, and its shares (k, 3) of them.

    Where triangles overlap, it is the last. A point outside the mesh is moved to the outline.
    """
    corners, shares = np.zeros((len(points), 3), np.intp), np.zeros((len(points), 3))
    asking, offered = _candidates(mesh, points)
    with np.errstate(divide="ignore", invalid="ignore"):  # a triangle with no area holds nothing
        found = barycentric(
            mesh.vertices[mesh.triangles].take(offered, axis=0), points.take(asking, axis=0)
        )
    inside = np.flatnonzero(((found >= -_ON_EDGE) & np.isfinite(found)).all(axis=1))
    corners[asking[inside]] = mesh.triangles[offered[inside]]
    shares[asking[inside]] = found[inside].clip(0, 1)
    outside = np.flatnonzero(~shares.any(axis=1))
    if len(outside):
        edges = outline_edges(mesh.triangles)
        for batch in np.array_split(outside, len(outside) * len(edges) // _BATCH + 1):
            gaps, along = segment_distances(points[batch, None], *mesh.vertices[edges.T])
            nearest = gaps.argmin(axis=1)
            corners[batch] = edges[nearest][:, [0, 1, 1]]
            shares[batch, 1] = along[np.arange(len(batch)), nearest]
            shares[batch, 0] = 1 - shares[batch, 1]
    return corners, shares


def _candidates(mesh: Mesh, points: Points) -> tuple[Indices, Indices]:
    """Pair each point with the triangles, in order, whose boxes touch its cell of a grid."""
    corners = mesh.vertices[mesh.triangles]
    side = math.isqrt(4 * len(corners))
    origin, extent = mesh.vertices.min(axis=0), np.ptp(mesh.vertices, axis=0) + _ON_EDGE

    def cells(places: Points) -> Indices:
        return ((places - origin) / extent * side).clip(0, side - 1).astype(np.intp)

    low = cells(corners.min(axis=1))
    sizes = cells(corners.max(axis=1)) - low + 1
    triangles, steps = _runs(sizes.prod(axis=1))
    across, down = np.divmod(steps, sizes[triangles, 1])
    keys = (low[triangles, 0] + across) * side + low[triangles, 1] + down
    order = np.argsort(keys, kind="stable")
    starts = np.searchsorted(keys[order], np.arange(side * side + 1))
    wanted = cells(points) @ (side, 1)
    asking, steps = _runs(np.diff(starts)[wanted])
    return asking, triangles[order][starts[wanted][asking] + steps]


def _runs(counts: Indices) -> tuple[Indices, Indices]:
    """Return each index repeated by its count, and beside it 0, 1, 2... within each run."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def interpolate(mesh: Mesh, values: Floats, points: Points) -> Floats:
    """Return per-vertex values (n, h) at any points: (k, h)."""
    corners, shares = locate(mesh, points)
    return np.einsum("kc,kch->kh", shares, values[corners])


def enclosed(points: Points, polygon: Points) -> Mask:
    """Return which points are inside a polygon, by the even-odd rule."""
    start, end = polygon - points[:, None], np.roll(polygon, -1, axis=0) - points[:, None]
    straddles = (start[..., 1] > 0) != (end[..., 1] > 0)
    crossings = straddles & ((cross(start, end) > 0) == (end[..., 1] > 0))
    return crossings.sum(axis=1) % 2 == 1


def crossing_chords(chords: Floats) -> Indices:
    """Return the chords (c, 2, 2) that cross or touch one that they do not follow or lead."""
    low, high = chords.min(axis=1), chords.max(axis=1)
    overlap = (low[:, None, 0] <= high[:, 0]) & (low[:, None, 1] <= high[:, 1])
    first, second = np.nonzero(np.triu(overlap & overlap.T, 1))
    (a, b), (c, d) = chords[first].swapaxes(0, 1), chords[second].swapaxes(0, 1)
    meet = (cross(b - a, c - a) * cross(b - a, d - a) <= 0) & (
        cross(d - c, a - c) * cross(d - c, b - c) <= 0
    )
    meet &= (b != c).any(axis=1) & (a != d).any(axis=1)
    return np.union1d(first[meet], second[meet])
