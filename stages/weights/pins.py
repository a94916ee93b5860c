"""Which vertices each handle holds."""

import numpy as np

from ..arrays import Floats, Indices, Mask, Points
from ..errors import Refusal
from ..handles.anatomy import Anatomy, Handle
from ..mesh.geometry import Mesh, cross, nearest_vertex, segment_distances
from ..mesh.walks import EdgeGraph

MAX_HANDLES = 64
FREE = -1
# The stretch of a bone that is pinned. The rest, around each joint, is where weights blend.
BONE_SPAN = (0.15, 0.85)
LIMB_ROOT_SPAN = (0.45, 0.85)  # an upper limb starts inside the trunk, which is not its own
TIPPED_SPAN = (0.15, 0.7)  # leaves room for a point handle on the bone's end


def pin_handles(mesh: Mesh, anatomy: Anatomy) -> tuple[Indices, Floats]:
    """Return the pinned vertices (p,) and their weights (p, h), each wholly one handle's."""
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
        vertex = nearest_vertex(mesh.vertices, places[column][0])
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
                    handles[owners[nearest_vertex(mesh.vertices, middle)]], handles[column]
                )
            owners[free[nearest_vertex(mesh.vertices[free], middle)]] = column
    graph = EdgeGraph(mesh)
    for column in bones:
        _claim(owners, column, _bone_path(graph, places[column], spans[column]))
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


def _bone_path(graph: EdgeGraph, bone: Points, span: tuple[float, float]) -> Indices:
    path = graph.follow(bone)
    _, along = segment_distances(graph.vertices[path], bone[0], bone[1])
    return path[(along >= span[0]) & (along <= span[1])]
