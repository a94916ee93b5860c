"""A constrained Delaunay mesh of a mask, graded by thickness."""

from collections.abc import Sequence

import numpy as np
import pythoncdt as cdt

from ..geometry.arrays import Indices, Mask, Points
from ..geometry.mesh import Mesh, signed_areas
from ..plumbing.errors import Refusal
from ..settings.model import Point
from .outline import trace_outline
from .settings import DEFAULT_VERTICES
from .silhouette import Sizing, prepare_silhouette, size_edges

RELAXATIONS = 10
MARGIN = 0.5  # of an edge length: how far inside the outline the inner vertices start
INNER_SHARE = 0.88  # of the vertices, counting those on the outline as halves


def build_mesh(
    mask: Mask,
    *,
    vertices: int = DEFAULT_VERTICES,
    cuts: Sequence[Sequence[Point]] = (),
    through: Sequence[Point] = (),
) -> Mesh:
    """Mesh a mask with about `vertices` vertices, in its pixels.

    Islands and holes are kept unless they are specks. Each cut is a line that no triangle crosses.
    Each point of `through` that is inside becomes a vertex.
    """
    silhouette = prepare_silhouette(mask, cuts, vertices)
    sizing = size_edges(silhouette, round(INNER_SHARE * vertices))
    rim, edges = _constraints(trace_outline(silhouette, sizing, vertices))
    rim = np.vstack([rim, silhouette.from_frame(np.reshape(through, (-1, 2)))])
    inner = _scatter(sizing, vertices - len(rim))
    for _ in range(RELAXATIONS):
        inner = _relax(_triangulate(rim, edges, inner), sizing)[len(rim) :][: len(inner)]
    mesh = _triangulate(rim, edges, inner)
    used, triangles = np.unique(mesh.triangles, return_inverse=True)
    return Mesh(silhouette.to_frame(mesh.vertices[used]), triangles.reshape(-1, 3))


def _constraints(loops: list[Points]) -> tuple[Points, Indices]:
    """Return the outline's distinct points, and its edges between them."""
    points, index = np.unique(np.vstack(loops), axis=0, return_inverse=True)
    rings = np.split(index.ravel(), np.cumsum([len(loop) for loop in loops])[:-1])
    edges = np.vstack([np.stack([ring, np.roll(ring, -1)], axis=1) for ring in rings])
    return points, edges[edges[:, 0] != edges[:, 1]]


def _scatter(sizing: Sizing, count: int) -> Points:
    """Spread points at the wanted density, by equal steps along a Z-order walk of the inside."""
    rows, columns = np.nonzero(sizing.depths > MARGIN * sizing.lengths + sizing.step)
    keys = sum(((rows >> b & 1) * 2 + (columns >> b & 1)) << 2 * b for b in range(16))
    order = np.argsort(keys)
    rows, columns = rows[order], columns[order]
    mass = np.cumsum(sizing.lengths[rows, columns] ** -2)
    chosen = (
        np.unique(np.searchsorted(mass, (np.arange(count) + 0.5) / count * mass[-1]))
        if len(mass)
        else order
    )
    # Off the outline's integer grid, and in general position.
    jitter = np.random.default_rng(0).uniform(0.3, 0.7, (len(chosen), 2))
    return (np.stack([columns[chosen], rows[chosen]], axis=1) + jitter) * sizing.step - 0.5


def _triangulate(rim: Points, edges: Indices, inner: Points) -> Mesh:
    triangulation = cdt.Triangulation(
        cdt.VertexInsertionOrder.AUTO, cdt.IntersectingConstraintEdges.TRY_RESOLVE, 1e-9
    )
    triangulation.insert_vertices(np.vstack([rim, inner]))  # type: ignore[call-overload]
    triangulation.insert_edges(edges.astype(np.uintc))  # type: ignore[call-overload]
    triangulation.erase_outer_triangles_and_holes()
    points = triangulation.vertices_array()
    triangles = triangulation.triangles_array()["vertices"].astype(np.intp)
    if not len(triangles):
        raise Refusal("mesh", "The mask is a line with no inside. Correct this frame's mask.")
    return Mesh(np.stack([points["x"], points["y"]], axis=1), triangles)


def _relax(mesh: Mesh, sizing: Sizing) -> Points:
    """Move each vertex to the density-weighted centre of its triangles."""
    centres = mesh.vertices[mesh.triangles].mean(axis=1)
    masses = signed_areas(mesh.vertices, mesh.triangles) / sizing.at(centres) ** 2
    corners, count = mesh.triangles.ravel(), len(mesh.vertices)
    total = np.bincount(corners, np.repeat(masses, 3), count)[:, None]
    moments = [np.bincount(corners, np.repeat(masses * axis, 3), count) for axis in centres.T]
    return np.divide(np.stack(moments, axis=1), total, out=mesh.vertices.copy(), where=total > 0)
