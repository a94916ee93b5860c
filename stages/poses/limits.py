"""How far each joint may turn."""

import numpy as np

from ..geometry.arrays import Floats
from ..puppet.model import Limb, Puppet

# Degrees either way from the picture. A neck bent further than 60 reads as broken.
_BY_BONE = {"neck": 60.0, "head": 45.0, "chest": 50.0, "tail": 75.0, "tail_end": 60.0}
_ROOT = 180.0
_LIMB = 120.0
_PAW = 100.0
_OTHER = 60.0
MAX_KNEE_BEND = 155.0


def joint_limits(puppet: Puppet) -> Floats:
    """Return the least and most that each bone may turn in its parent: (b, 2), degrees."""
    reach = np.array([_range_of(bone.name) for bone in puppet.bones])
    reach[0] = _ROOT
    limits = np.stack([-reach, reach], axis=1)
    for leg in puppet.legs:
        bent = knee_bend(puppet, leg)
        limits[leg.lower] = sorted([-bent * leg.bend, max(MAX_KNEE_BEND - bent, 0) * leg.bend])
        limits[leg.foot] = (-_PAW, _PAW)
    return limits


def knee_bend(puppet: Puppet, leg: Limb) -> float:
    """Return the degrees by which the picture's knee is from straight."""
    return abs((puppet.bones[leg.lower].angle - puppet.bones[leg.upper].angle + 180) % 360 - 180)


def _range_of(name: str) -> float:
    return _BY_BONE.get(name, _LIMB if name.endswith(("_upper", "_lower")) else _OTHER)
