"""The end of a tail that crosses a leg and comes out on its other side."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..geometry.arrays import Mask
from ..geometry.distance import distance_to
from .easel import Easel
from .limbs import Limb
from .regions import discs, grown, islands, joined_to, union

_STANDS_OUT = 1.0  # leg radii from every leg: more than a hock or a tuft does
_LONGEST_CROSSING = 5  # leg radii


def with_loose_end(easel: Easel, tail: Limb, limbs: Sequence[Limb], trunk: Mask) -> Limb:
    """Return the tail joined to what hangs on a leg just beyond its tip, and on nothing else."""
    legs = [limb for limb in limbs if limb.chain.role == "leg"]
    if not legs:
        return tail
    slender, tip = max(leg.slender for leg in legs), tail.ribbon.centres[-1]
    on_legs = union(easel.shape, (leg.ribbon.region(easel.shape, 0, 0.15) for leg in legs))
    feet = discs(
        easel.shape, np.array([leg.joints[-1] for leg in legs]), np.full(len(legs), slender)
    )
    spare = easel.solid & ~on_legs & ~tail.region
    spare &= ~joined_to(spare, trunk | feet)
    from_legs, region = distance_to(on_legs), tail.region
    for end in islands(joined_to(spare, from_legs > 0.5 * slender)):
        if from_legs[end].max() < _STANDS_OUT * slender and not _matches(easel, end, tail, on_legs):
            continue
        points = np.argwhere(end)[:, ::-1]
        start = points[np.hypot(*(points - tip).T).argmin()]
        if np.hypot(*(start - tip)) < _LONGEST_CROSSING * slender:
            link = np.linspace(tip, start, 32)
            radius = max(float(distance_to(~end).max()), 1.5)
            region = region | end | discs(easel.shape, link, np.full(32, min(radius, tail.slender)))
    return replace(tail, region=region & easel.solid)


def _matches(easel: Easel, end: Mask, tail: Limb, legs: Mask) -> bool:
    """Whether something on a leg is far more the tail's colour than that leg's."""
    beside = legs & easel.solid & grown(end, 3 * tail.slender)
    if not beside.any() or not tail.region.any():
        return False
    own, tails, leg = (np.median(easel.tones[each], axis=0) for each in (end, tail.region, beside))
    return bool(2 * np.linalg.norm(own - tails) < np.linalg.norm(own - leg))
