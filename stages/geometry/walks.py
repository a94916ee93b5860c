"""Paths and distances along a mesh's edges, which never cross a gap."""

import heapq
import math

import numpy as np

from .arrays import Floats, Indices, Points
from .mesh import Mesh, edges_of, nearest_vertex, outline_vertices, segment_distances

EDGE_AVERSION = 3  # how much dearer a step on the outline is than one deep inside


class EdgeGraph:
    def __init__(self, mesh: Mesh) -> None:
        self.vertices = mesh.vertices
        edges = edges_of(mesh.triangles)
        lengths = np.linalg.norm(np.subtract(*mesh.vertices[edges.T]), axis=1)
        self.links: list[list[tuple[int, float]]] = [[] for _ in mesh.vertices]
        for (a, b), length in zip(edges.tolist(), lengths.tolist(), strict=True):
            self.links[a].append((b, length))
            self.links[b].append((a, length))
        self.edge_length = float(np.median(lengths))
        self.depths = self.distances(outline_vertices(mesh.triangles))
        self.tolls = (1 + (EDGE_AVERSION - 1) * np.exp(-self.depths / self.edge_length)).tolist()

    def follow(self, bone: Points) -> Indices:
        """Return the path between a bone's two joints that keeps close to it, and off the outline.

        Where the joints are on separate pieces, it is as much of the bone as the second holds.
        """
        gaps = segment_distances(self.vertices, bone[0], bone[1])[0].tolist()
        start, end = (nearest_vertex(self.vertices, joint) for joint in bone)
        towards: dict[int, int] = {}
        queue = [(0.0, end, end)]
        while queue and start not in towards:
            cost, vertex, previous = heapq.heappop(queue)
            if vertex not in towards:
                towards[vertex] = previous
                for other, length in self.links[vertex]:
                    step = length * (length + gaps[vertex] + gaps[other]) * self.tolls[other]
                    heapq.heappush(queue, (cost + step, other, vertex))
        reached = np.array(list(towards))
        path = [int(reached[nearest_vertex(self.vertices[reached], bone[0])])]
        while path[-1] != end:
            path.append(towards[path[-1]])
        return np.array(path)

    def distances(self, seeds: Indices) -> Floats:
        """Return each vertex's distance from the nearest seed: (n,), infinite on other pieces."""
        best = [math.inf] * len(self.links)
        queue = sorted((0.0, seed) for seed in seeds.tolist())
        for _, seed in queue:
            best[seed] = 0.0
        while queue:
            distance, vertex = heapq.heappop(queue)
            if distance == best[vertex]:
                for other, length in self.links[vertex]:
                    if distance + length < best[other]:
                        best[other] = distance + length
                        heapq.heappush(queue, (best[other], other))
        return np.array(best)
