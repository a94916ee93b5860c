"""Which vertices each bone holds.

A bone holds the flesh that is clearly nearer to it than to any other bone of its sheet. What is
left free is a wedge round each joint, as long as the joint is thick: the flesh furthest from the
pivot moves most, so it gets the longest blend.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, Points
from ..geometry.mesh import enclosed, nearest_vertex
from ..geometry.rasters import pixels_at
from ..mesh.stored import Sheets
from ..model.anatomy import Anatomy
from ..model.layer import Layer, layers_of_bones
from ..model.plan import MAX_BONES
from ..plumbing.errors import Refusal
from .holds import Hold, held_vertices
from .spans import Spans

MAX_HANDLES = MAX_BONES + 32  # a plan's, and those that the user adds
FREE = -1


@dataclass(frozen=True)
class Clearance:
    """How far every other bone must be from a vertex, for a bone to hold it."""

    ratio: float  # times the vertex's distance from the bone,
    margin: float  # plus this times the half thickness of the flesh there


SUPPLE = Clearance(1.2, 0.6)
RIGID = Clearance(1.05, 0.15)  # a head or a foot, whose joint blends on its parent's side
ROOT = 0.25


@dataclass(frozen=True, eq=False)
class Pins:
    pinned: Indices  # (p,)
    values: Floats  # (p, b) each row is wholly one bone's
    held: Indices  # those of `pinned` that lie in the user's cages and held regions


def pin_handles(
    sheets: Sheets, anatomy: Anatomy, layers: Sequence[Layer], holds: Sequence[Hold] = ()
) -> Pins:
    """Return the vertices that each bone holds.

    Held regions claim theirs first, then points, cages, the limbs' roots and bones.
    """
    count = len(anatomy.handles)
    if count > MAX_HANDLES:
        raise Refusal(
            "weights",
            f"There are {count} handles; the limit is {MAX_HANDLES}. "
            "Remove some from this frame's overrides.",
        )
    homes = _homes(anatomy, layers)
    owners = np.full(len(sheets.vertices), FREE)
    for hold in holds:
        owners[held_vertices(hold, sheets, layers, homes[hold.bone])] = hold.bone
    held = owners != FREE
    _pin_points(owners, held, sheets, anatomy, homes)
    for bone, handle in enumerate(anatomy.handles):
        if handle.kind == "cage":
            caged = enclosed(sheets.vertices, np.array(anatomy.joints_of(handle)))
            owners[caged & (owners == FREE)] = bone
            held |= owners == bone
    _pin_roots(owners, sheets, anatomy, homes)
    for layer in sheets.indices:
        mesh, used = sheets.sheet(layer)
        sheet = _SheetPins(Spans(mesh), anatomy, np.flatnonzero(homes == layer), owners[used])
        owners[used] = sheet.settled()
    pinned = np.flatnonzero(owners != FREE)
    return Pins(pinned, np.eye(count)[owners[pinned]], np.flatnonzero(held))


def _homes(anatomy: Anatomy, layers: Sequence[Layer]) -> Indices:
    """Return the layer that each bone is pinned on. The user's go on the one that shows there."""
    homes = layers_of_bones(anatomy.skeleton, layers)
    for bone, handle in enumerate(anatomy.added, len(homes) - len(anatomy.added)):
        joints = np.array(anatomy.joints_of(handle))
        places = np.vstack([joints, joints.mean(axis=0)])
        shown = [pixels_at(layer.seen, places - layer.corner).sum() for layer in layers]
        if max(shown) > shown[homes[bone]]:
            homes[bone] = np.argmax(shown)
    return homes


def _pin_points(
    owners: Indices, held: Mask, sheets: Sheets, anatomy: Anatomy, homes: Indices
) -> None:
    for bone, handle in enumerate(anatomy.handles):
        if handle.kind != "point" or homes[bone] not in sheets.indices:
            continue
        mesh, used = sheets.sheet(homes[bone])
        vertex = used[nearest_vertex(mesh.vertices, np.array(anatomy.joints_of(handle)[0]))]
        if owners[vertex] == FREE:
            owners[vertex] = bone
        elif not held[vertex]:
            raise Refusal(
                "weights",
                f'The handles "{anatomy.handles[owners[vertex]].name}" and "{handle.name}" fall on '
                "one vertex. Move them apart in this frame's overrides, or raise mesh.vertices.",
            )


def _pin_roots(owners: Indices, sheets: Sheets, anatomy: Anatomy, homes: Indices) -> None:
    """Give the vertex that a limb shares with its parent to the bone that the limb hangs from."""
    for chain in anatomy.skeleton.chains[1:]:
        parent = anatomy.skeleton.parents[chain.bones[0]]
        if homes[parent] != homes[chain.bones[0]]:
            shared = np.intersect1d(*(sheets.sheet(homes[b])[1] for b in (parent, chain.bones[0])))
            owners[shared[owners[shared] == FREE]] = parent


class _SheetPins:
    """The bone that holds each vertex of one sheet. The first to claim a vertex keeps it."""

    def __init__(self, spans: Spans, anatomy: Anatomy, bones: Indices, owners: Indices) -> None:
        self.spans, self.anatomy, self.owners = spans, anatomy, owners
        self.bones = [b for b in bones.tolist() if anatomy.handles[b].kind == "bone"]
        self.distances = np.full((len(anatomy.handles), len(owners)), np.inf)  # (b, n)
        self.own = bones
        self._measure_bones()
        self._measure_claims()

    def settled(self) -> Indices:
        skeleton = self.anatomy.skeleton
        rigid = [
            c.bones[-1] for c in skeleton.with_role("head", "leg") if c.bones[-1] in self.bones
        ]
        guests = ~np.isin(np.arange(len(skeleton)), self.own)
        # A limb turns about its root as a whole.
        for bone in np.flatnonzero(
            guests & (np.bincount(self.owners + 1, minlength=len(skeleton) + 1)[1:] == 1)
        ):
            self.distances[bone] /= ROOT
        self._claim(rigid, RIGID)
        for bone in rigid:
            self._measure_claim(bone)
        self._claim(self.bones, SUPPLE)
        for bone in self.own:
            self._at_least_one(bone)
        self._loose_islands()
        return self.owners

    def _measure_bones(self) -> None:
        """On an island that holds some of the bones, the others count for nothing."""
        skeleton = self.anatomy.skeleton
        measured = [
            self.spans.from_segment(skeleton.heads[b], skeleton.tails[b]) for b in self.bones
        ]
        boned = np.any([reached for _, reached in measured], axis=0)
        for bone, (distances, reached) in zip(self.bones, measured, strict=True):
            self.distances[bone] = np.where(boned & ~reached, np.inf, distances)

    def _measure_claims(self) -> None:
        for bone in np.unique(self.owners[self.owners != FREE]):
            self._measure_claim(bone)

    def _measure_claim(self, bone: int) -> None:
        """Other bones keep as clear of what a bone already holds as of the bone itself."""
        if bone in self.owners:
            walk = self.spans.walk(np.flatnonzero(self.owners == bone))
            self.distances[bone] = np.minimum(self.distances[bone], walk)

    def _room(self, bone: int, clearance: Clearance) -> Floats:
        """Return how much further than it need be the nearest other bone is from each vertex."""
        own = self.distances[bone]
        others = np.delete(self.distances, bone, axis=0).min(axis=0, initial=np.inf)
        needed = clearance.ratio * own + clearance.margin * (own + self.spans.depths)
        reached = np.isfinite(own)
        room = np.full(len(own), -np.inf)
        return np.subtract(others, needed + self.spans.spacing / 2, out=room, where=reached)

    def _claim(self, bones: list[int], clearance: Clearance) -> None:
        for bone in bones:
            self.owners[(self._room(bone, clearance) > 0) & (self.owners == FREE)] = bone

    def _at_least_one(self, bone: int) -> None:
        """Give a handle that is tiny or crowded out the free vertex nearest its middle."""
        free = np.flatnonzero(self.owners == FREE)
        if bone not in self.owners and len(free):
            middle: Points = np.mean(self.anatomy.joints_of(self.anatomy.handles[bone]), axis=0)
            self.owners[free[nearest_vertex(self.spans.mesh.vertices[free], middle)]] = bone

    def _loose_islands(self) -> None:
        """Give an island that nothing holds, whole, to the nearest bone of its own layer."""
        islands = self.spans.islands
        for island in np.setdiff1d(islands, islands[self.owners != FREE]):
            self.owners[islands == island] = (
                self.distances[:, islands == island].min(axis=1).argmin()
            )
