"""Which vertices each handle holds."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from ..arrays import Floats, Indices, Mask, Points
from ..errors import Refusal
from ..handles.anatomy import Anatomy, Handle
from ..mesh.geometry import Mesh, cross, edges_of, segment_distances

MAX_HANDLES = 64
FREE = -1
# The stretch of a bone that is pinned. The rest, around each joint, is where weights blend.
BONE_SPAN = (0.15, 0.85)
LIMB_ROOT_SPAN = (0.45, 0.85)  # an upper limb starts inside the trunk, which is not its own
TIPPED_SPAN = (0.15, 0.7)  # leaves room for a point handle on the bone's end


def pin_handles(mesh: Mesh, anatomy: Anatomy) -> tuple[Indices, Floats]:
    """Return the pinned vertices (p,) and their weights (p, h): 1 for one handle, 0 for the rest."""
    handles = anatomy.handles
    if len(handles) > MAX_HANDLES:
        raise Refusal(
            "weights",
            f"There are {len(handles)} handles; the limit is {MAX_HANDLES}. "
            "Remove some from this frame's overrides.",
        )
    owners = np.full(len(mesh.vertices), FREE)
    places = [np.array([anatomy.joints[joint] for joint in handle.joints]) for handle in handles]
    points, bones, cages = (
        [column for column, handle in enumerate(handles) if handle.kind == kind]
        for kind in ("point", "bone", "cage")
    )
    for column in points:
        vertex = _nearest(mesh.vertices, places[column][0])
        if owners[vertex] != FREE:
            raise _shared_vertex(handles[owners[vertex]], handles[column])
        owners[vertex] = column
    for column in cages:
        _claim(owners, column, np.flatnonzero(_enclosed(mesh.vertices, places[column])))
    # Every bone gets one vertex before any gets a second, so that none is crowded out.
    spans = {column: _span(handles[column], anatomy) for column in bones}
    for column in bones + cages:
        if column not in owners:
            place = places[column]
            middle = (
                _along(place, np.mean(spans[column])) if column in spans else place.mean(axis=0)
            )
            free = np.flatnonzero(owners == FREE)
            if not len(free):
                raise _shared_vertex(
                    handles[owners[_nearest(mesh.vertices, middle)]], handles[column]
                )
            owners[free[_nearest(mesh.vertices[free], middle)]] = column
    edges = edges_of(mesh.triangles)
    for column in bones:
        _claim(owners, column, _bone_path(mesh, edges, places[column], spans[column]))
    pinned = np.flatnonzero(owners != FREE)
    return pinned, np.eye(len(handles))[owners[pinned]]


def _shared_vertex(first: Handle, second: Handle) -> Refusal:
    return Refusal(
        "weights",
        f'The handles "{first.name}" and "{second.name}" fall on one vertex. '
        "Move them apart in this frame's overrides, or raise mesh.vertices.",
    )


def _claim(owners: Indices, column: int, vertices: Indices) -> None:
    owners[vertices[owners[vertices] == FREE]] = column


def _nearest(vertices: Points, point: Floats) -> int:
    return int(((vertices - point) ** 2).sum(axis=1).argmin())


def _along(bone: Points, share: float) -> Floats:
    return bone[0] + share * (bone[1] - bone[0])


def _span(bone: Handle, anatomy: Anatomy) -> tuple[float, float]:
    end = bone.joints[1]
    others = [handle for handle in anatomy.handles if handle is not bone and end in handle.joints]
    start, stop = LIMB_ROOT_SPAN if bone.name.endswith("_upper") else BONE_SPAN
    if any(handle.kind == "point" for handle in others):
        return TIPPED_SPAN
    return start, stop if others else 1.0


def _enclosed(points: Points, polygon: Points) -> Mask:
    """Return which points are inside a polygon, by the even-odd rule."""
    start, end = polygon - points[:, None], np.roll(polygon, -1, axis=0) - points[:, None]
    straddles = (start[..., 1] > 0) != (end[..., 1] > 0)
    crossings = straddles & ((cross(start, end) > 0) == (end[..., 1] > 0))
    return crossings.sum(axis=1) % 2 == 1


def _bone_path(mesh: Mesh, edges: Indices, bone: Points, span: tuple[float, float]) -> Indices:
    """Return the vertices of a span of the walk from joint to joint that keeps closest to a bone.

    Walking along edges keeps the pins in the limb where a straight bone would cross a gap.
    """
    gaps, along = segment_distances(mesh.vertices, bone[0], bone[1])
    lengths = np.linalg.norm(np.subtract(*mesh.vertices[edges.T]), axis=1)
    costs = lengths * (lengths / 2 + gaps[edges].sum(axis=1))
    graph = sparse.csr_array((costs, tuple(edges.T)), (len(gaps), len(gaps)))
    first, last = (_nearest(mesh.vertices, joint) for joint in bone)
    _, previous = dijkstra(graph, directed=False, indices=first, return_predecessors=True)
    walk = [last]
    while previous[walk[-1]] >= 0:
        walk.append(previous[walk[-1]])
    path = np.array(walk)
    return path[(along[path] >= span[0]) & (along[path] <= span[1])]
