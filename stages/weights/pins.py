"""Which vertices each handle holds."""

import math

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, Points
from ..geometry.mesh import Mesh, cross, nearest_vertex, segment_distances
from ..geometry.walks import EdgeGraph
from ..handles.anatomy import Anatomy, Handle
from ..plumbing.errors import Refusal

MAX_HANDLES = 64
FREE = -1
# The share of a bone left unpinned at a joint, where weights blend.
JOINT_GAP = 0.15
THICK_GAP = 0.35
BURIED_GAPS = {"_upper": 0.45, "tail": 0.3}  # these start inside the trunk, which is not theirs
TIP_GAP = 0.3  # room for a point handle on the bone's end
RIB_SPAN = (0.35, 0.65)
SKULL_CORE, SKULL_EDGE = 0.6, 1.2  # of the head joint's depth inside the outline
# A widened hold stops at this share of a vertex's distance from any other handle.
TRUNK_REACH, RIB_REACH, SKULL_REACH = 0.3, 1.0, 0.5
DETOUR = 1.3  # a longer walk than this, over the straight line, goes round a gap


def pin_handles(mesh: Mesh, anatomy: Anatomy) -> tuple[Indices, Floats]:
    """Return the pinned vertices (p,) and their weights (p, h), each wholly one handle's.

    A point holds its nearest vertex, a cage all that it encloses, and a bone a path along itself.
    """
    if len(anatomy.handles) > MAX_HANDLES:
        raise Refusal(
            "weights",
            f"There are {len(anatomy.handles)} handles; the limit is {MAX_HANDLES}. "
            "Remove some from this frame's overrides.",
        )
    pins = _Pins(mesh, anatomy)
    for kind, hold in (("point", pins.point), ("cage", pins.cage), ("bone", pins.bone)):
        for column, handle in enumerate(anatomy.handles):
            if handle.kind == kind:
                hold(column)
    for column in range(len(anatomy.handles)):
        pins.at_least_one(column)
    for column, handle in enumerate(anatomy.handles):
        if handle.joints == ("head", "nose"):
            pins.skull(column)
    if anatomy.handles[0].kind == "bone":
        pins.trunk(0)
    pinned = np.flatnonzero(pins.owners != FREE)
    return pinned, np.eye(len(anatomy.handles))[pins.owners[pinned]]


class _Pins:
    """The handle that holds each vertex. The first to claim a vertex keeps it."""

    def __init__(self, mesh: Mesh, anatomy: Anatomy) -> None:
        self.vertices = mesh.vertices
        self.graph = EdgeGraph(mesh)
        self.handles = anatomy.handles
        self.places = [np.array(anatomy.joints_of(handle)) for handle in self.handles]
        self.owners = np.full(len(mesh.vertices), FREE)

    def point(self, column: int) -> None:
        vertex = nearest_vertex(self.vertices, self.places[column][0])
        if self.owners[vertex] != FREE:
            raise self._shared(vertex, column)
        self.owners[vertex] = column

    def cage(self, column: int) -> None:
        self._claim(column, np.flatnonzero(_enclosed(self.vertices, self.places[column])))

    def bone(self, column: int) -> None:
        handle, (start, end) = self.handles[column], self.places[column]
        path = self.graph.follow(self.places[column])
        _, along = segment_distances(self.vertices[path], start, end)
        gaps = _least_gaps(handle, self.handles)
        if handle.parent:  # a thick joint needs a long blend, or it folds over when it bends
            depths = self.graph.depths[path[[0, -1]]] / max(math.dist(start, end), 1)
            gaps = np.maximum(gaps, np.minimum(depths, THICK_GAP) * (gaps > 0))
        outside = np.maximum(gaps[0] - along, along - (1 - gaps[1]))
        self._claim(column, path[outside <= max(outside.min(), 0)])

    def at_least_one(self, column: int) -> None:
        """Give a handle that is tiny or crowded out the free vertex nearest its middle."""
        if column in self.owners:
            return
        spot, free = self.places[column].mean(axis=0), np.flatnonzero(self.owners == FREE)
        if not len(free):
            raise self._shared(nearest_vertex(self.vertices, spot), column)
        self.owners[free[nearest_vertex(self.vertices[free], spot)]] = column

    def skull(self, column: int) -> None:
        """Hold a disc around the head joint, so that the neck bends and the face does not."""
        centre = nearest_vertex(self.vertices, self.places[column][0])
        own = self.graph.distances(np.array([centre]))
        radius = self.graph.depths[centre]
        for other, handle in enumerate(self.handles):
            # Seen from the front, a raised tail starts behind the head.
            hidden = (self.owners == other) & (own < SKULL_EDGE * radius)
            if handle.name == "tail" and hidden.sum() < (self.owners == other).sum():
                self.owners[hidden] = FREE
        room = self._distances_from_others(column)
        self._claim(
            column, np.flatnonzero((own < SKULL_CORE * radius) & (own < SKULL_REACH * room))
        )

    def trunk(self, column: int) -> None:
        """Widen the root's hold, and give it ribs, or the belly would swing with the legs."""
        own = self.graph.distances(np.flatnonzero(self.owners == column))
        others = self._distances_from_others(column)
        gaps, along = segment_distances(self.vertices, *self.places[column])
        reach = np.where((along > RIB_SPAN[0]) & (along < RIB_SPAN[1]), RIB_REACH, TRUNK_REACH)
        direct = own < DETOUR * gaps + 2 * self.graph.edge_length
        self._claim(column, np.flatnonzero(direct & (own < reach * others)))

    def _distances_from_others(self, column: int) -> Floats:
        return self.graph.distances(np.flatnonzero(~np.isin(self.owners, (FREE, column))))

    def _claim(self, column: int, vertices: Indices) -> None:
        self.owners[vertices[self.owners[vertices] == FREE]] = column

    def _shared(self, vertex: int, column: int) -> Refusal:
        first, second = self.handles[self.owners[vertex]], self.handles[column]
        return Refusal(
            "weights",
            f'The handles "{first.name}" and "{second.name}" fall on one vertex. '
            "Move them apart in this frame's overrides, or raise mesh.vertices.",
        )


def _least_gaps(bone: Handle, handles: tuple[Handle, ...]) -> Floats:
    """Return the gaps at a bone's start and end. An end that meets no other handle needs none."""

    def gap(joint: str) -> float:
        kinds = {other.kind for other in handles if other is not bone and joint in other.joints}
        return TIP_GAP if "point" in kinds else JOINT_GAP if kinds else 0.0

    buried = [gap for ending, gap in BURIED_GAPS.items() if bone.name.endswith(ending)]
    first = JOINT_GAP if bone.parent else gap(bone.joints[0])
    return np.array([max([first, *buried]), gap(bone.joints[1])])


def _enclosed(points: Points, polygon: Points) -> Mask:
    """Return which points are inside a polygon, by the even-odd rule."""
    start, end = polygon - points[:, None], np.roll(polygon, -1, axis=0) - points[:, None]
    straddles = (start[..., 1] > 0) != (end[..., 1] > 0)
    crossings = straddles & ((cross(start, end) > 0) == (end[..., 1] > 0))
    return crossings.sum(axis=1) % 2 == 1
