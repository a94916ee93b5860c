"""Which bone holds each vertex of one sheet.

A bone holds the flesh that is clearly nearer to it than to any other. What is left free is a wedge
round each joint, about as long as the joint is thick: the flesh furthest from the pivot moves
most, so it gets the longest blend.
"""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Indices, Points
from ..geometry.mesh import Mesh, nearest_vertex
from ..model.anatomy import Anatomy
from ..model.chains import JOINTED_ROLES
from .spans import Spans

FREE = -1


@dataclass(frozen=True)
class _Clearance:
    """How far every other bone must be from a vertex, for a bone to hold it."""

    ratio: float  # times the vertex's distance from the bone,
    margin: float  # plus this times the half thickness of the flesh there


_SUPPLE = _Clearance(1.2, 0.6)  # a spine, which bends in a curve
_JOINTED = _Clearance(1.08, 0.3)
_RIGID = _Clearance(1.0, 0.15)  # a head or a foot, whose joint blends on its parent's side
_SKULL = 0.5  # of the last bone of a neck, at most, lies in the head
# A limb's root and a chain's tip count as this many times further away, so each moves little.
_REMOTENESS = 3
_TIP = 0.3  # of a chain's last bone is left free, to blend with the handle at its tip


def claim_flesh(mesh: Mesh, anatomy: Anatomy, bones: Indices, owners: Indices) -> Indices:
    """Return the bone that holds each vertex of a sheet, or FREE: (n,).

    `bones` are those that are pinned on this sheet, and `owners` what is already held.
    """
    flesh = _Flesh(Spans(mesh), anatomy, bones, owners.copy())
    ends = [chain.bones[-1] for chain in anatomy.skeleton.with_role("head", "leg")]
    for bone in np.intersect1d(ends, flesh.segments):
        flesh.claim(bone, _RIGID)
        flesh.keep_clear_of(bone)
    for bone in flesh.segments:
        jointed = anatomy.skeleton.owners[bone].role in JOINTED_ROLES
        flesh.claim(bone, _JOINTED if jointed else _SUPPLE)
    for bone in bones:
        flesh.claim_at_least_one(bone)
    flesh.claim_loose_islands()
    return flesh.owners


class _Flesh:
    """The first bone to claim a vertex keeps it."""

    def __init__(self, spans: Spans, anatomy: Anatomy, bones: Indices, owners: Indices) -> None:
        self.spans, self.anatomy, self.owners = spans, anatomy, owners
        self.segments = [bone for bone in bones.tolist() if anatomy.handles[bone].kind == "bone"]
        self.distances = np.full((len(anatomy.handles), len(owners)), np.inf)  # (b, n)
        measured = [spans.from_segment(*self._ends(bone)) for bone in self.segments]
        # On an island that holds some of the bones, the others count for nothing.
        boned = np.any([reached for _, reached in measured], axis=0)
        for bone, (distances, reached) in zip(self.segments, measured, strict=True):
            self.distances[bone] = np.where(boned & ~reached, np.inf, distances)
        for bone in np.unique(owners[owners != FREE]):
            self.keep_clear_of(bone)
            if anatomy.handles[bone] in anatomy.added:
                continue
            if anatomy.handles[bone].kind == "point" and np.sum(owners == bone) == 1:  # a tip
                reach = _TIP * anatomy.skeleton.lengths[anatomy.skeleton.parents[bone]]
                self.distances[bone] = np.maximum(self.distances[bone] - reach, 0) * _REMOTENESS
            elif bone not in self.segments:  # it holds this limb's root
                self.distances[bone] *= _REMOTENESS

    def keep_clear_of(self, bone: int) -> None:
        """Make other bones keep as clear of what a bone holds as of the bone itself."""
        if bone in self.owners:
            walk = self.spans.walk(np.flatnonzero(self.owners == bone))
            self.distances[bone] = np.minimum(self.distances[bone], walk)

    def claim(self, bone: int, clearance: _Clearance) -> None:
        own, spans = self.distances[bone], self.spans
        others = np.delete(self.distances, bone, axis=0).min(axis=0, initial=np.inf)
        needed = clearance.ratio * own + clearance.margin * (own + spans.depths)
        self.owners[(others > needed + spans.spacing / 2) & (self.owners == FREE)] = bone

    def claim_at_least_one(self, bone: int) -> None:
        """Give a handle that is tiny or crowded out the vertex nearest its middle."""
        if bone in self.owners:
            return
        counts = np.bincount(self.owners + 1)
        spare = self.owners == FREE
        places = np.flatnonzero(spare if spare.any() else counts[self.owners + 1] > 1)
        if len(places):
            middle = np.mean(self.anatomy.joints_of(self.anatomy.handles[bone]), axis=0)
            self.owners[places[nearest_vertex(self.spans.mesh.vertices[places], middle)]] = bone

    def claim_loose_islands(self) -> None:
        """Give an island that nothing holds, whole, to the nearest bone of its own layer."""
        islands = self.spans.islands
        for island in np.setdiff1d(islands, islands[self.owners != FREE]):
            inside = islands == island
            self.owners[inside] = self.distances[:, inside].min(axis=1).argmin()

    def _ends(self, bone: int) -> tuple[Points, Points]:
        """Return a bone's joints. A neck stops short at the skull, so that ears are the head's."""
        skeleton = self.anatomy.skeleton
        start, end = skeleton.heads[bone], skeleton.tails[bone]
        carriers = [skeleton.parents[head.bones[0]] for head in skeleton.with_role("head")]
        if bone in carriers and skeleton.owners[bone].role == "neck":
            depth = self.spans.depths[nearest_vertex(self.spans.mesh.vertices, end)]
            end = end + (start - end) * min(depth / skeleton.lengths[bone], _SKULL)
        return start, end
