"""Which chains get a layer, at what depth and with what shape."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..geometry.arrays import Mask
from ..model.anatomy import Anatomy
from ..model.plan import TRUNK_LAYER
from ..model.skeleton import BoneChain
from .barrel import Barrel, find_barrel
from .depths import head_depth, with_seen_depths
from .easel import Easel
from .garment import find_garment
from .limbs import Limb, trace_limbs
from .regions import strokes, union
from .split import Stack, split_subject
from .tails import with_loose_end
from .trunk import trunk_shape
from .twins import beside_twin, unexplained

_ASKED_DEPTH = 5.0  # of a chain that has a layer only because it was given a region


def lay_out(
    easel: Easel, anatomy: Anatomy, regions: Mapping[str, Mask], depths: Mapping[str, float]
) -> Stack | None:
    """Return the layers' shapes, or None if all is trunk. Depths count from the trunk's.

    `regions` and `depths` are the user's, as `make_layers` takes them but on the easel.
    """
    skeleton, none = anatomy.skeleton, np.zeros(easel.shape, bool)
    withheld = {name for name, region in regions.items() if not region.any()}
    regions = {name: region for name, region in regions.items() if name not in withheld}
    chains = [chain for chain in skeleton.chains[1:] if chain.name not in withheld]
    asked = [c for c in chains if c.plan.depth is not None or c.name in {*regions, *depths}]
    limbs = trace_limbs(easel, anatomy, {chain.name: _first_depth(chain) for chain in asked})
    barrel = find_barrel(easel, skeleton, limbs)
    garment = find_garment(easel, barrel, limbs) if anatomy.plan.upright else none
    limbs = with_seen_depths(easel, anatomy, barrel, limbs, clothed=bool(garment.any()))
    limbs = [
        with_loose_end(easel, limb, limbs, barrel.region) if limb.chain.role == "tail" else limb
        for limb in limbs
    ]
    limbs += _overlapping_heads(easel, anatomy, barrel, chains, limbs)
    limbs = [_as_given(limb, regions, depths) for limb in limbs]
    if not limbs:
        return None

    given = union(easel.shape, (r for name, r in regions.items() if name != TRUNK_LAYER))
    bones = _trunk_bones(easel, anatomy, {limb.name for limb in limbs} | withheld) & ~given
    spare = unexplained(easel, barrel, limbs, bones) & ~garment
    made = [twin for twin in _made_twins(anatomy, limbs) if twin.name not in withheld]
    named = {limb.name: limb for limb in [*limbs, *(_as_given(m, regions, depths) for m in made)]}
    for name, far in named.items():
        near = named.get(far.chain.plan.twin or "")
        # What shows beside an arm is nearly always the body.
        if near and near.depth > far.depth and name not in regions and not far.is_made_arm:
            named[name] = beside_twin(easel, far, near, spare)
    limbs = list(named.values())
    trunk = trunk_shape(easel, barrel, limbs, bones, garment | regions.get(TRUNK_LAYER, none))
    stack = split_subject(easel, trunk, limbs, regions, garment)
    # Joints that leave no trunk at all say nothing of the picture.
    return stack if stack.wholes[stack.limbs.index(None)].any() else None


def _first_depth(chain: BoneChain) -> float:
    return _ASKED_DEPTH if chain.plan.depth is None else chain.plan.depth


def _overlapping_heads(
    easel: Easel,
    anatomy: Anatomy,
    barrel: Barrel,
    chains: Sequence[BoneChain],
    limbs: Sequence[Limb],
) -> list[Limb]:
    layered = {limb.name for limb in limbs}
    heads = []
    for chain in chains:
        parent = anatomy.skeleton.owners[anatomy.skeleton.parents[chain.bones[0]]]
        if chain.role == "head" and not {chain.name, parent.name} & layered:
            (head,) = trace_limbs(easel, anatomy, {chain.name: 0})
            if (depth := head_depth(easel, barrel, head, limbs)) is not None:
                heads.append(replace(head, depth=depth))
    return heads


def _made_twins(anatomy: Anatomy, limbs: Sequence[Limb]) -> Iterator[Limb]:
    for near in limbs:
        twin = anatomy.plan.chains.get(near.chain.plan.twin or "")
        if twin and anatomy.roles.get(twin.name) == "merged":
            chain = anatomy.skeleton.with_copy(near.chain, twin).chains[-1]
            depth = min(_first_depth(chain), near.depth - 0.5)
            yield replace(near, chain=chain, depth=depth)


def _as_given(limb: Limb, regions: Mapping[str, Mask], depths: Mapping[str, float]) -> Limb:
    """Return a limb with the user's depth and region. One behind the trunk goes on unseen."""
    depth = depths.get(limb.name, limb.depth) - depths.get(TRUNK_LAYER, 0)
    if limb.name not in regions:
        return replace(limb, depth=depth)
    hidden = limb.region & (depth < 0)
    return replace(limb, depth=depth, region=regions[limb.name] | hidden)


def _trunk_bones(easel: Easel, anatomy: Anatomy, layered: set[str]) -> Mask:
    """Return the bones of the chains that are drawn in the trunk's layer."""
    skeleton = anatomy.skeleton
    firsts = [chain.bones[0] for chain in skeleton.chains[1:] if chain.name in layered]
    own = [c for c in skeleton.chains if not skeleton.lineage[c.bones[0], firsts].any()]
    return strokes(easel.shape, [easel.place(skeleton.joints(chain)) for chain in own])
