"""Each limb's depth: its plan's, unless the picture shows otherwise."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..model.anatomy import Anatomy
from .barrel import Barrel
from .easel import Easel
from .limbs import Limb
from .regions import grown, opened, sample, union
from .ribbon import ALONG

_BETWEEN = 0.25  # of depth: how far before or behind another layer one is put
_PLAIN_EDGE = 0.5  # of a ribbon's edge strength: an edge that a viewer would see
_BURIED = 0.85  # of a tail's area
_HEM_CONTRAST = 3.0  # in the easel's tones
_HEAD_OVER_TRUNK = 0.4  # of the head's edges


def with_seen_depths(
    easel: Easel, anatomy: Anatomy, barrel: Barrel, limbs: Sequence[Limb], *, clothed: bool
) -> list[Limb]:
    """Return the limbs at the depths that the picture shows. `clothed` legs are under a skirt."""
    legs = [limb for limb in limbs if limb.chain.role == "leg"]
    # Seen head on, legs hardly turn, so they stay in the plan's order unless a skirt covers them.
    swinging = anatomy.facing != "front"
    under_hem = anatomy.plan.upright and (
        clothed or (swinging and any(_hemmed(easel, leg) for leg in legs))
    )
    depths = {limb.name: limb.depth for limb in limbs}
    for leg in legs:
        if under_hem and not _crosses(barrel, leg):
            depths[leg.name] = min(leg.depth, -_BETWEEN - (leg.chain.plan.side == "far"))
    limbs = [replace(limb, depth=depths[limb.name]) for limb in limbs]
    return [_raised(easel, barrel, limb, limbs) for limb in limbs]


def _hemmed(easel: Easel, leg: Limb) -> bool:
    """Whether an edge, such as a jacket's, runs across a leg near its top."""
    ribbon = leg.ribbon
    normal = ribbon.normals[0]
    along = np.linspace(-0.8, 1.5, 24)[:, None, None] * normal[::-1] * (1, -1)
    across = np.linspace(-0.6, 0.6, 9)[:, None] * normal
    tones = sample(easel.tones, ribbon.centres[0] + leg.top * (along + across))
    steps = np.linalg.norm(tones[3:] - tones[:-3], axis=-1)
    return bool(np.median(steps, axis=1).max() > _HEM_CONTRAST)


def _crosses(barrel: Barrel, leg: Limb) -> bool:
    """Whether a leg is drawn up over the trunk."""
    over = sample(barrel.region.astype(np.float32), leg.ribbon.centres) > 0.5
    return bool(over.mean() > 0.45)


def _raised(easel: Easel, barrel: Barrel, limb: Limb, limbs: Sequence[Limb]) -> Limb:
    """Put a tail or a far arm before whatever it is outlined against."""
    if limb.chain.role not in ("tail", "arm") or limb.depth > 0:
        return limb
    covers = [(0.0, barrel.region), *((o.depth, o.region) for o in limbs if o.chain.role == "leg")]
    # A tail that would not show at all from behind the body is before it.
    body = opened(easel.solid, 2 * limb.slender + 2)
    buried = limb.chain.role == "tail" and (limb.region & body).sum() > _BURIED * limb.region.sum()
    depth = max(limb.depth, _BETWEEN / 2) if buried else limb.depth
    # One that crosses the middle of a leg with no edge to show for it goes behind that leg.
    on_outline = (sample(easel.inside, limb.ribbon.edges).min(axis=1) < 3).mean() > 0.5
    for nearer, cover in covers:
        within = sample(cover.astype(np.float32), limb.ribbon.edges) > 0.5
        within &= (ALONG > 0.3)[:, None] & (sample(easel.inside, limb.ribbon.edges) > 2)
        evident = buried and (on_outline or not nearer)
        if within.mean() > 0.1 and (evident or limb.ribbon.strengths[within].mean() > _PLAIN_EDGE):
            depth = max(depth, nearer + _BETWEEN / 2)
    return replace(limb, depth=depth)


def head_depth(easel: Easel, barrel: Barrel, head: Limb, limbs: Sequence[Limb]) -> float | None:
    """Return the depth of a head that lies over the trunk or touches a leg, else None."""
    if np.mean(sample(easel.inside, head.ribbon.centres) > 0) < 0.9:
        return None  # its bone is no guide to its shape
    legs = [limb for limb in limbs if limb.chain.role == "leg"]
    shins = union(easel.shape, (leg.ribbon.region(easel.shape, 0.4) for leg in legs))
    touches = (grown(head.region, 1.5) & shins & easel.solid).any()
    within = sample(barrel.region.astype(np.float32), head.ribbon.edges) > 0.5
    within &= sample(easel.inside, head.ribbon.edges) > 0.5 * head.ribbon.radii[:, None]
    over = within.mean() > _HEAD_OVER_TRUNK and head.ribbon.strengths[within].mean() > _PLAIN_EDGE
    return max([0.0, *(leg.depth for leg in legs)]) + 2 * _BETWEEN if touches or over else None
