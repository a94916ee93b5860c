"""The thick of the trunk, as the spine and the outline give it before any limb is cut away."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Mask, Points
from ..model.skeleton import Skeleton
from .easel import Easel
from .limbs import Limb
from .regions import Field, closed, discs, sample, signed_distance
from .ribbon import midline

_WIDEST = 1.1  # of the median girth: a disc that is wider reaches down between the legs


@dataclass(frozen=True, eq=False)
class Barrel:
    spine: Points  # (k, 2)
    radius: float  # the median along the spine
    region: Mask  # the discs on the spine that fit inside the outline
    room: Field  # the signed distance to the outline, less the arms that hang beside it


def find_barrel(easel: Easel, skeleton: Skeleton, limbs: Sequence[Limb]) -> Barrel:
    spine, _ = midline(easel.place(skeleton.joints(skeleton.trunk)))
    room = easel.inside
    if arms := [limb for limb in limbs if limb.chain.role == "arm"]:
        # The closing restores the trunk behind an arm that lies across it.
        beside = np.any([arm.ribbon.region(easel.shape, 0.2, 0.1) for arm in arms], axis=0)
        bridged = closed(easel.solid & ~beside, 3 * max(arm.ribbon.radii[0] for arm in arms))
        room = signed_distance(bridged & (room > 0))
    girth = sample(room, spine).astype(float)
    radius = max(float(np.median(girth)), 2.0)
    region = discs(easel.shape, spine, np.minimum(girth, _WIDEST * radius)) & easel.solid
    if not region.any():  # the spine was placed outside the subject
        region = easel.inside > easel.inside.max() / 2
    return Barrel(spine, radius, region, room)
