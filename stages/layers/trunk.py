"""The trunk's whole shape: what the limbs leave, with a smooth line where they cross it."""

from collections.abc import Sequence

import numpy as np

from ..geometry.arrays import Mask
from ..geometry.distance import distance_to
from .barrel import Barrel
from .easel import Easel
from .limbs import Limb
from .regions import (
    blurred,
    closed,
    discs,
    grown,
    hull,
    islands,
    joined_to,
    opened,
    sample,
    strokes,
    union,
)
from .ribbon import ALONG
from .walker import walk_between

# In radii of the trunk.
_REACH = 1.6  # from the spine: what lies further, such as a lowered head, bridges no limb
_BRIDGE = 1.5  # the radius of the closing that carries the outline across limbs
_ROUNDING = 0.45  # the radius of the opening that removes stumps
_SEARCH = 0.4  # how far from its first guess the belly line is sought across a far limb
_SMOOTHING = 0.14

_CROTCH = 0.6  # of a leg's length: the body reaches no further down
_NARROWEST = 0.3  # slender radii: less between two legs is a fillet


def trunk_shape(
    easel: Easel, barrel: Barrel, limbs: Sequence[Limb], bones: Mask, certain: Mask
) -> Mask:
    """Return the trunk with all that is drawn in its layer, both seen and hidden.

    `bones` are those of its layer, and `certain` is known to be the trunk's, as a skirt is.
    """
    solid, radius = easel.inside > 0, barrel.radius
    covered = grown(union(easel.shape, (limb.region for limb in limbs)), 1) & solid
    tops = np.array([limb.joints[0] for limb in limbs])
    sockets = np.minimum(0.9 * sample(barrel.room, tops), [limb.top for limb in limbs])
    sockets *= [limb.chain.role != "tail" for limb in limbs]
    core = (barrel.region | discs(easel.shape, tops, sockets) | certain) & solid
    certain = certain | _down_to_crotches(easel, barrel, limbs, core, covered)
    certain |= _beyond_arms(easel, barrel, limbs, covered)
    core |= certain & solid
    anchor = core | bones

    rest = joined_to((solid & ~covered) | core, anchor)
    rest &= ~_round_shapeless(easel, barrel, limbs, rest & ~anchor & ~covered, anchor)
    # A tail that goes behind the trunk starts at its outline, and hides none of it.
    crossing = (limb.region for limb in limbs if limb.chain.role != "tail" or limb.depth > 0)
    crossed = grown(union(easel.shape, crossing), 1) & solid
    near_spine = distance_to(strokes(easel.shape, [barrel.spine])) < _REACH * radius
    thick = joined_to(opened(rest, 0.2 * radius) & near_spine, core)
    whole = rest | (closed(thick | core, _BRIDGE * radius) & crossed)
    whole = _without_stumps(whole, covered, barrel, bones | certain)
    whole = _along_edges(easel, whole, limbs, radius, certain)
    whole |= closed(whole & near_spine, 0.8 * radius) & covered
    whole = _without_stumps(whole, covered, barrel, bones | certain)
    # The outline is left as it is, and only the new line is smoothed.
    sigma = _SMOOTHING * radius
    smooth = blurred(whole, sigma) > 0.5 * blurred(solid, sigma).clip(0.85)
    near = grown(covered, 0.1 * radius) & grown(solid & ~whole, 2 * sigma)
    return joined_to(np.where(near, smooth & solid, whole) | certain, anchor)


def _down_to_crotches(
    easel: Easel, barrel: Barrel, limbs: Sequence[Limb], core: Mask, covered: Mask
) -> Mask:
    """Return what shows between two legs that stand apart, such as a chest, joined to the core."""
    found = np.zeros(easel.shape, bool)
    legs = {limb.name: limb for limb in limbs if limb.chain.role == "leg"}
    for near in legs.values():
        far = legs.get(near.chain.plan.twin or "")
        if far is None or not far.depth < 0 < near.depth:
            continue
        thighs = np.vstack([leg.ribbon.centres[ALONG < _CROTCH] for leg in (near, far)])
        between = hull(easel.shape, thighs) & easel.solid & ~covered & ~core
        between = opened(between, _NARROWEST * near.slender)
        between = joined_to(between, grown(core, _SEARCH * barrel.radius))
        if between.any():
            flesh = between | (core & grown(between, barrel.radius))
            found |= hull(easel.shape, np.argwhere(flesh)[:, ::-1].astype(float)) & easel.solid
    return found


def _beyond_arms(easel: Easel, barrel: Barrel, limbs: Sequence[Limb], covered: Mask) -> Mask:
    """Return what shows past an arm that hangs across the trunk, with the trunk behind the arm."""
    found = np.zeros(easel.shape, bool)
    for arm in (limb for limb in limbs if limb.chain.role == "arm" and limb.depth > 0):
        upper = arm.ribbon.centres[ALONG < 0.5]
        if np.mean(sample(barrel.region.astype(np.float32), upper) > 0.5) < 0.5:
            continue
        beside = discs(easel.shape, upper, np.full(len(upper), arm.top + arm.slender))
        beyond = easel.solid & ~covered & grown(barrel.region, barrel.radius) & ~barrel.region
        beyond = joined_to(beyond, opened(beyond, _NARROWEST * arm.slender) & beside)
        if beyond.any():
            bridged = closed(beyond | barrel.region, _BRIDGE * barrel.radius)
            found |= beyond | (bridged & arm.region)
    return found


def _round_shapeless(
    easel: Easel, barrel: Barrel, limbs: Sequence[Limb], spare: Mask, anchor: Mask
) -> Mask:
    """Return what is spare round a tail, a head or a wing, which no ribbon fits."""
    loose = [limb for limb in limbs if limb.chain.role not in ("leg", "arm")]
    theirs = union(easel.shape, (limb.ribbon.region(easel.shape, 0.15) for limb in loose))
    # A wing's bones run along its leading edge, and all the feathers behind them are its own.
    blades = union(easel.shape, (limb.region for limb in loose if limb.chain.plan.twin))
    theirs |= joined_to(spare & ~grown(anchor, _SEARCH * barrel.radius), grown(blades, 2))
    theirs &= ~anchor
    disputed = joined_to(spare, grown(theirs, 2)) & grown(theirs, 1.5 * barrel.radius)
    others = (anchor | spare) & ~disputed
    return walk_between(easel, grown(theirs, 1) & ~others, others, disputed) & disputed


def _without_stumps(whole: Mask, covered: Mask, barrel: Barrel, kept: Mask) -> Mask:
    """Return the shape less its narrow projections along limbs."""
    from_limbs, whole, radius = distance_to(covered), whole.copy(), barrel.radius
    rear, forwards = barrel.spine[0], barrel.spine[-1] - barrel.spine[0]
    for stump in islands(whole & ~opened(whole, _ROUNDING * radius)):
        away = from_limbs[stump]
        # What hangs behind the hips may be a tail, which is better left still than on a leg.
        behind = (np.argwhere(stump).mean(axis=0)[::-1] - rear) @ forwards < 0
        widest = _ROUNDING * radius * (1 if behind else 2)
        beside = np.mean(away < 0.1 * radius + 1) > 0.25 and away.max() < widest
        if beside and (stump & kept & ~covered).sum() < 2:
            whole &= ~stump
    return whole


def _along_edges(
    easel: Easel, whole: Mask, limbs: Sequence[Limb], radius: float, certain: Mask
) -> Mask:
    """Return the shape with its line across far limbs moved to the picture's edge there."""
    behind = union(easel.shape, (limb.region for limb in limbs if limb.depth < 0))
    before = union(easel.shape, (limb.region for limb in limbs if limb.depth >= 0))
    open_, reach = easel.solid & ~grown(before, 2), _SEARCH * radius
    shown = behind & ~whole & open_
    band = open_ & grown(behind, 0.3 * reach) & grown(shown, reach) & grown(whole, 0.5 * reach)
    band &= ~certain
    return np.where(
        band, walk_between(easel, whole & open_ & ~band, shown & ~band, band, whole), whole
    )
