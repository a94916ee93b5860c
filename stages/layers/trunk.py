"""The trunk's whole shape: what the limbs leave, with a smooth line where they cross it."""

from collections.abc import Sequence

import numpy as np

from ..geometry.arrays import Mask
from ..geometry.distance import distance_to
from ..model.anatomy import Anatomy
from .easel import Easel
from .limbs import Limb
from .regions import (
    blurred,
    closed,
    discs,
    grown,
    islands,
    joined_to,
    opened,
    sample,
    signed_distance,
    strokes,
)
from .ribbon import midline

# In radii of the trunk.
_REACH = 1.6  # from the spine: what lies further, such as a lowered head, bridges no limb
_BRIDGE = 1.5  # the radius of the closing that carries the outline across limbs
_ROUNDING = 0.45  # the radius of the opening that removes stumps


def trunk_shape(easel: Easel, anatomy: Anatomy, limbs: Sequence[Limb], garment: Mask) -> Mask:
    """Return the trunk with all that is drawn in its layer, both seen and hidden."""
    skeleton, solid = anatomy.skeleton, easel.solid & ~easel.barrier
    spine, _ = midline(easel.place(skeleton.joints(skeleton.trunk)))
    layered = [limb.chain for limb in limbs]
    own = [easel.place(skeleton.joints(c)) for c in skeleton.chains if c not in layered]
    bones = strokes(easel.shape, own)
    covered = np.any([grown(limb.region, 1) for limb in limbs], axis=0) & solid

    # An arm beside the body is no part of its girth.
    beside = [limb.ribbon.region(easel.shape, 0.25) for limb in limbs if limb.chain.role == "arm"]
    clear = solid & ~np.any(beside, axis=0) if beside else solid
    room = signed_distance(closed(clear, 1.5 * max(limb.slender for limb in limbs)) & solid)
    girth = sample(room, spine).astype(float)
    radius = max(float(np.median(girth)), 2.0)
    tops = np.array([limb.joints[0] for limb in limbs])
    sockets = np.minimum(sample(room, tops), [1.3 * limb.ribbon.radii[0] for limb in limbs])
    core = discs(easel.shape, spine, np.minimum(girth, 1.15 * radius)) | discs(
        easel.shape, tops, sockets
    )
    core = (core | garment) & solid

    rest = joined_to((solid & ~covered) | core, core | bones)
    barrel = opened(rest, 0.2 * radius) & (
        distance_to(strokes(easel.shape, [spine])) < _REACH * radius
    )
    barrel = joined_to(barrel, core)
    whole = rest | (closed(barrel | core, _BRIDGE * radius) & covered)

    near = grown(covered, 0.1 * radius)
    from_limbs = distance_to(covered)
    for stump in islands(whole & ~opened(whole, _ROUNDING * radius) & ~garment):
        if (stump & near).sum() > 0.3 * stump.sum() and from_limbs[
            stump
        ].max() < _ROUNDING * radius:
            whole &= ~stump | (bones & (stump & bones).any())
    smooth = blurred(whole, 0.12 * radius) > 0.5 * blurred(solid, 0.12 * radius)
    whole = np.where(near, smooth & solid, whole)
    return joined_to(whole, core | bones)
