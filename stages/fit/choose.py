"""Which view to fit, when the user leaves it open."""

from itertools import combinations

import numpy as np

from ..model.character import Character
from ..model.skeleton import BoneChain

CLEAR_GAP = 0.25  # leg lengths between two legs, past which more does not help


def separation(character: Character) -> float:
    """Score a view: a point for each limb of its own, and up to one for the gaps between legs."""
    legs = [leg for leg in character.skeleton.legs if not leg.made]
    others = sum(not c.made for c in character.skeleton.with_role("tail", "arm", "wing", "fin"))
    gaps = [_gap(character, *pair) for pair in combinations(legs, 2)]
    clear = float(np.tanh(min(gaps) / CLEAR_GAP)) if gaps else 0
    head_on = character.head_on and not character.plan.upright
    return (len(legs) + others / 4 + clear) * (0.5 if head_on else 1)


def _gap(character: Character, first: BoneChain, second: BoneChain) -> float:
    """The least space between two legs below their knees, in leg lengths."""
    skeleton = character.skeleton
    a, b = (np.linspace(own[-3], own[-1], 8) for own in map(skeleton.joints, (first, second)))
    radii = character.radii[[first.bones[-2], second.bones[-2]]].sum()
    space = np.linalg.norm(a[:, None] - b, axis=2).min() - radii
    return float(max(space, 0) / skeleton.lengths[first.bones[:-1]].sum())
