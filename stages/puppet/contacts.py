"""Tell the seams where parts grow from each other from the places where they merely touch."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..geometry.arrays import Floats, Indices, Mask
from .model import Puppet
from .sampling import smoothstep

SQUARE = np.ones((3, 3), np.uint8)
TRUNK_WEIGHT = 0.1  # a place with more is part of the trunk
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_FAR_END_WEIGHT = 0.35
_REACH = 40  # cells beyond which a contact is not felt
# In body heights. The legs of a pair share a crotch so deep, and then part over such a length.
_CROTCH = 0.01
_PARTING = 0.05
_DEEPEST_CROTCH = 0.22


@dataclass(frozen=True, eq=False)
class Joins:
    """For each cell, 1 where parts move as one skin, falling to 0 where they only touch."""

    to_body: Floats
    between_limbs: Floats
    layered: set[str]  # the ends whose two legs overlap too far down to share a crotch


def find_joins(puppet: Puppet, regions: dict[str, Mask], weights: Floats, height: float) -> Joins:
    """`regions` are the parts' own cells, and `height` is the body's, in cells.

    Parts only touch where their boundary is cut off from the trunk, as between a tail and a
    hock, or runs between the far ends of limbs, or down between the legs of a pair.
    """
    visible = np.any(list(regions.values()), axis=0)
    beside = {name: _grown(region) & visible for name, region in regions.items()}
    boundary = np.sum(list(beside.values()), axis=0) > 1
    by_body = boundary & beside.pop("body", np.zeros_like(visible))
    far_ends = [i for i, b in enumerate(puppet.bones) if b.name.endswith(("_lower", "_foot"))]
    trunk = sorted({0} | {b.parent for b in puppet.bones if b.name.endswith("_upper")})
    at_far_end = weights[..., far_ends].sum(axis=-1)
    networks = components(boundary)
    on_trunk = networks[boundary & (weights[..., trunk].sum(axis=-1) > TRUNK_WEIGHT)]
    seams = boundary & np.isin(networks, on_trunk) & (at_far_end < _FAR_END_WEIGHT)
    from_body, layered = steps_from(by_body, visible, _REACH), set()
    for leg in puppet.legs:
        if (
            leg.side == "near"
            and (twin := puppet.twin(leg))
            and {leg.name, twin.name} <= set(beside)
        ):
            shared = beside[leg.name] & beside[twin.name]
            seams &= ~(shared & (from_body > _CROTCH * height))
            rootless = not all((beside[each.name] & by_body).any() for each in (leg, twin))
            crotch = np.isin(networks, networks[by_body]) & shared
            deep = (from_body[crotch] > min(_DEEPEST_CROTCH * height, _REACH)).any()
            # In profile a person's thighs pass right by each other, and would wring a crotch.
            if rootless or deep or (puppet.body == "biped" and puppet.facing != "front"):
                layered.add(leg.end)
    for near in beside.values():
        seams |= _root(near & by_body, at_far_end - weights[..., 0])
    from_seam = steps_from(seams, visible, _REACH)
    held = 1 - smoothstep(from_seam, 0, _PARTING * height)
    to_body, between_limbs = (
        np.maximum(held, _away_from(touches & ~seams, visible, from_seam))
        for touches in (by_body, boundary & ~by_body)
    )
    return Joins(to_body, between_limbs, layered)


def steps_from(start: Mask, inside: Mask, most: int) -> Floats:
    """Return distances in cells by paths that stay inside, and `most` + 1 beyond `most`."""
    reached, steps = start.astype(np.uint8), np.where(start, 0, 1).astype(np.uint8)
    for step in range(most):
        reached = cv2.dilate(reached, SQUARE if step % 2 else _CROSS) & inside
        steps += 1 - reached
    return steps.astype(float)


def _away_from(touches: Mask, visible: Mask, from_seam: Floats) -> Floats:
    from_touch = steps_from(touches, visible, _REACH)
    nearer_seam = smoothstep(from_touch / (from_touch + from_seam), 0.3, 0.8)
    return np.where(from_touch > _REACH, 1, nearer_seam)


def _root(contact: Mask, remoteness: Floats) -> Mask:
    """However short a limb is, the stretch of its boundary nearest the trunk holds it on."""
    stretches = components(contact)
    return contact & (stretches == stretches.flat[np.where(contact, remoteness, np.inf).argmin()])


def components(cells: Mask) -> Indices:
    return cv2.connectedComponents(cells.astype(np.uint8))[1]


def _grown(cells: Mask) -> Mask:
    return cv2.dilate(cells.astype(np.uint8), SQUARE) > 0
