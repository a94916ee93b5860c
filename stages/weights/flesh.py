"""Which bone each vertex is the flesh of, judged from the shape and the bones alone."""

import numpy as np

from ..geometry.arrays import Floats, Indices, Points
from ..geometry.mesh import Mesh, segment_distances
from ..geometry.walks import EdgeGraph
from ..handles.anatomy import Anatomy


def nearest_bones(mesh: Mesh, anatomy: Anatomy) -> Indices:
    """Return the column of each vertex's nearest bone, walking inside the mesh.

    It is -1 on a piece that has no bone.
    """
    graph = EdgeGraph(mesh)
    columns = [column for column, handle in enumerate(anatomy.handles) if handle.kind == "bone"]
    bones = np.array([anatomy.joints_of(anatomy.handles[column]) for column in columns])
    distances = np.array([graph.distances(graph.follow(bone)) for bone in bones])
    return np.where(distances.min(axis=0) < np.inf, np.array(columns)[distances.argmin(axis=0)], -1)


def place_on_limb(vertices: Points, anatomy: Anatomy, columns: list[int]) -> tuple[Floats, Floats]:
    """Return each vertex's distance from a chain of bones, and its share of the way down it."""
    bones = np.array([anatomy.joints_of(anatomy.handles[column]) for column in columns])
    gaps, along = segment_distances(vertices[:, None], bones[:, 0], bones[:, 1])
    lengths = np.linalg.norm(bones[:, 1] - bones[:, 0], axis=1) + np.finfo(float).eps
    down = (along * lengths + np.cumsum(lengths) - lengths) / lengths.sum()
    return gaps.min(axis=1), down[np.arange(len(vertices)), gaps.argmin(axis=1)]
