"""Distances inside one sheet of the mesh, which go round its gaps."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra

from ..geometry.arrays import Floats, Indices, Mask, Points
from ..geometry.mesh import Mesh, edges_of, locate, outline_edges, segment_distances, vertex_areas

DETOUR = 1.15  # a walk along edges may be this much longer than a straight line that is clear
SAMPLES = np.linspace(0.1, 0.9, 17)[:, None]  # along a bone


class Spans:
    def __init__(self, mesh: Mesh) -> None:
        self.mesh = mesh
        edges = edges_of(mesh.triangles)
        lengths = np.hypot(*np.subtract(*mesh.vertices[edges.T]).T)
        count = len(mesh.vertices)
        ends = edges.T.astype(np.int32)
        half = sparse.csr_array((lengths, (ends[0], ends[1])), (count, count))
        self._graph = half + half.T
        self.islands: Indices = connected_components(self._graph, directed=False)[1]
        self.spacing = np.sqrt(vertex_areas(mesh))  # (n,) about an edge's length at each vertex
        self.depths = self.walk(np.unique(outline_edges(mesh.triangles)))

    def walk(self, seeds: Indices) -> Floats:
        """Return the length of the shortest path from any seed: (n,), infinite on other islands."""
        return dijkstra(self._graph, indices=seeds, min_only=True)

    def from_segment(self, start: Points, end: Points) -> tuple[Floats, Mask]:
        """Return each vertex's distance from a segment, and whether its island holds any of it.

        On the other islands the distance is that of a straight line.
        """
        corners, shares = locate(self.mesh, start + (end - start) * SAMPLES)
        walk = self.walk(np.unique(corners[np.arange(len(corners)), shares.argmax(axis=1)]))
        straight = segment_distances(self.mesh.vertices, start, end)[0]
        # The samples stop short of the ends, and snap to vertices.
        round_gaps = (walk - SAMPLES[0] * np.hypot(*(end - start))) / DETOUR - self.spacing
        reached = np.isfinite(walk)
        return np.where(reached, np.maximum(straight, round_gaps), straight), reached
