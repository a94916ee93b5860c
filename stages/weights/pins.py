"""Which vertices each bone holds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask
from ..geometry.distance import distance_to
from ..geometry.mesh import enclosed, nearest_vertex, segment_distances
from ..geometry.rasters import pixels_at
from ..mesh.stored import Sheets
from ..model.anatomy import Anatomy
from ..model.layer import Layer, layers_of_bones
from ..model.plan import MAX_BONES
from ..plumbing.errors import Refusal
from .flesh import FREE, claim_flesh
from .holds import Hold, held_vertices

MAX_HANDLES = MAX_BONES + 32  # a plan's, and those that the user adds
_CROWN = 0.15  # the cosine of the angle from a leg's first bone, past which flesh is its top
_RIM = 0.025  # of a leg's length


@dataclass(frozen=True, eq=False)
class Pins:
    pinned: Indices  # (p,)
    values: Floats  # (p, b) each row is wholly one bone's
    held: Indices  # those of `pinned` that lie in the user's cages and held regions


def pin_handles(
    sheets: Sheets, anatomy: Anatomy, layers: Sequence[Layer], holds: Sequence[Hold] = ()
) -> Pins:
    """Return the vertices that each bone holds.

    Held regions claim first, then points, cages, the limbs' roots and tops, and bones.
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
    _pin_crowns(owners, sheets, anatomy, homes, layers)
    for layer in sheets.indices:
        mesh, used = sheets.sheet(layer)
        owners[used] = claim_flesh(mesh, anatomy, np.flatnonzero(homes == layer), owners[used])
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
            shared = np.intersect1d(
                sheets.sheet(homes[parent])[1], sheets.sheet(homes[chain.bones[0]])[1]
            )
            owners[shared[owners[shared] == FREE]] = parent


def _pin_crowns(
    owners: Indices, sheets: Sheets, anatomy: Anatomy, homes: Indices, layers: Sequence[Layer]
) -> None:
    """Hold the top of a leg where it lies along the body's outline, or it would swing out."""
    skeleton = anatomy.skeleton
    for leg in skeleton.legs:
        bone, parent = leg.bones[0], skeleton.parents[leg.bones[0]]
        if homes[bone] == homes[parent] or homes[bone] not in sheets.indices:
            continue
        mesh, used = sheets.sheet(homes[bone])
        body, offsets = layers[homes[parent]], mesh.vertices - skeleton.heads[bone]
        along = offsets @ (skeleton.tails[bone] - skeleton.heads[bone]) / skeleton.lengths[bone]
        above = along < _CROWN * np.hypot(*offsets.T)
        gaps, _ = segment_distances(
            mesh.vertices[:, None], skeleton.heads[leg.bones], skeleton.tails[leg.bones]
        )
        above &= gaps.argmin(axis=1) == 0  # a folded leg's foot may be as high as its top
        opaque = body.image[..., 3] >= 128
        outline = np.where(opaque, distance_to(~opaque), distance_to(opaque))
        rim = pixels_at(
            outline < _RIM * skeleton.lengths[leg.bones].sum(), mesh.vertices - body.corner
        )
        owners[used[above & rim.astype(bool) & (owners[used] == FREE)]] = parent
