"""Which view to fit, when the user leaves it open."""

from itertools import combinations

import numpy as np

from ..poses.figure import Figure
from ..puppet.model import Limb, Puppet

CLEAR_GAP = 0.25  # leg lengths between two legs, past which more does not help


def separation(puppet: Puppet) -> float:
    """Score a view: a point for each limb of its own, and up to one for the gaps between legs."""
    legs = [leg for leg in puppet.legs if not leg.copied]
    others = sum(map(puppet.has, ("tail", "arm_near_upper", "arm_far_upper")))
    gaps = [_gap(puppet, *pair) for pair in combinations(legs, 2)]
    clear = float(np.tanh(min(gaps) / CLEAR_GAP)) if gaps else 0
    head_on = puppet.body == "quadruped" and Figure(puppet).head_on
    return (len(legs) + others / 4 + clear) * (0.5 if head_on else 1)


def _gap(puppet: Puppet, first: Limb, second: Limb) -> float:
    """The least space between two legs below their knees, in leg lengths."""
    a, b = (
        np.linspace(puppet.bones[leg.lower].start, puppet.bones[leg.foot].end, 8)
        for leg in (first, second)
    )
    space = np.linalg.norm(a[:, None] - b, axis=2).min() - first.radius - second.radius
    length = sum(puppet.bones[bone].length for bone in (first.upper, first.lower))
    return max(float(space), 0) / length
