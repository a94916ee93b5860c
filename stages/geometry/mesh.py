"""A triangle mesh, and the plane geometry that stages ask of it."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Indices, Points, Triangles

CANDIDATE_TRIANGLES = 12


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


def outline_vertices(triangles: Triangles) -> Indices:
    edges, uses = _counted_edges(triangles)
    return np.unique(edges[uses == 1])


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
    span, offset = end - start, points - start
    squared = np.maximum((span * span).sum(axis=-1), np.finfo(float).eps)
    along = np.clip((offset * span).sum(axis=-1) / squared, 0, 1)
    return np.linalg.norm(offset - along[..., None] * span, axis=-1), along


def barycentric(corners: Floats, points: Floats) -> Floats:
    """Return the coordinates (..., 3) of points (..., 2) in triangles (..., 3, 2)."""
    spokes = corners - points[..., None, :]
    areas = cross(spokes[..., [1, 2, 0], :], spokes[..., [2, 0, 1], :])
    return areas / areas.sum(axis=-1, keepdims=True)


def locate(mesh: Mesh, points: Points) -> tuple[Indices, Floats]:
    """Return the corners (k, 3) of the triangle under each point, and its shares (k, 3) of them.

    A point outside the mesh is moved to the nearest edge.
    """
    from scipy.spatial import KDTree  # slow to import, and most users of this module never call

    corners = mesh.vertices[mesh.triangles]
    ranks = range(1, min(CANDIDATE_TRIANGLES, len(corners)) + 1)
    _, near = KDTree(corners.mean(axis=1)).query(points, k=list(ranks))
    candidates = corners[near]  # (k, c, 3, 2)
    shares = barycentric(candidates, points[:, None])
    inside = shares.min(axis=-1) >= 0
    gaps, along = segment_distances(points[:, None, None], candidates, candidates[:, :, [1, 2, 0]])
    rows = np.arange(len(points))
    best = np.where(inside, -1, gaps.min(axis=-1)).argmin(axis=1)
    edge = gaps[rows, best].argmin(axis=1)
    on_edge = np.zeros((len(points), 3))
    on_edge[rows, (edge + 1) % 3] = along[rows, best, edge]
    on_edge[rows, edge] = 1 - along[rows, best, edge]
    shares = np.where(inside[rows, best, None], shares[rows, best], on_edge)
    return mesh.triangles[near[rows, best]], shares


def interpolate(mesh: Mesh, values: Floats, points: Points) -> Floats:
    """Return per-vertex values (n, h) at any points: (k, h)."""
    corners, shares = locate(mesh, points)
    return np.einsum("kc,kch->kh", shares, values[corners])
