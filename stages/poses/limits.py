"""How far each joint may turn."""

import math

import numpy as np

from ..geometry.arrays import Floats
from ..model.character import Character
from ..model.ik import LEAST_BEND, hinges_of

_OUTSIDE_CHAINS = math.radians(60)


def joint_limits(character: Character) -> Floats:
    """Return the least and most that each bone may turn in its parent: (b, 2), in view space.

    A leg's hinge may open until it is straight, and fold as far as its plan says.
    """
    skeleton = character.skeleton
    limits = np.tile([-_OUTSIDE_CHAINS, _OUTSIDE_CHAINS], (len(skeleton), 1))
    for chain in skeleton.chains:
        stated = np.radians([segment.limits for segment in chain.segments])
        limits[chain.bones] = stated * character.forward
    for leg in skeleton.legs:
        hinges = hinges_of(skeleton, leg, character.forward)
        room = np.stack([np.minimum(LEAST_BEND - hinges.bends, 0), hinges.most - hinges.bends], 1)
        limits[leg.bones[1:-1]] = room * hinges.signs[:, None]
    return np.sort(limits, axis=1)
