"""Find the channels of a user's clip that move nothing on one view."""

from typing import Any

import numpy as np

from ..model.character import Character
from ..model.moves import KeyList
from .keyed import STANDING
from .pose import Pose
from .solve import solve

_UNSEEN = 1e-6


def idle_channels(character: Character, clip: KeyList) -> list[str]:
    """Return the channels, such as `reach` or `lift.arm_far`, that change no bone."""
    largest: dict[str, Pose] = {}
    sizes: dict[str, float] = {}
    for key in clip.keys:
        for channel, value in key.channels().items():
            for limb, amount in value.items() if isinstance(value, dict) else [("", value)]:
                name = f"{channel}.{limb}" if limb else channel
                if channel != "stand" and abs(amount) > sizes.get(name, 0):
                    sizes[name] = abs(amount)
                    alone: dict[str, Any] = {channel: {limb: amount} if limb else amount}
                    largest[name] = Pose(**alone)
    return [name for name, pose in largest.items() if not _moves(character, pose)]


def _moves(character: Character, pose: Pose) -> bool:
    for base in (STANDING, STANDING + Pose(fold=1)):  # some only shape a body that is down
        before, after = solve(character, base), solve(character, base + pose)
        pairs = zip(vars(before).values(), vars(after).values(), strict=True)
        if any(np.abs(one - other).max() > _UNSEEN for one, other in pairs):
            return True
    return False
