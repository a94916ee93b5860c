"""Bring the muzzle to the ground: by the neck, and if that is too short, by the forelegs too."""

import cmath
import math
from functools import lru_cache

from ..model.character import Character
from .extremities import swing_neck
from .figure import Figure, clamp
from .pose import Pose
from .trunk import carry_trunk

_NECK = math.radians(-62)
_HEAD = math.radians(-78)
_NECK_STRETCH = 0.15
_STOOP = Pose(pitch=-24, crouch=0.9)
_MUZZLE = 0.02  # body heights from the nose's joint to the ground
_BISECTIONS = 14


def stoop(character: Character, graze: float) -> Pose:
    """Return what grazing adds to the trunk's pose."""
    return _STOOP * (graze * _shares(_effort(character))[1]) if graze else Pose()


def lower_head(figure: Figure, graze: float) -> None:
    """Lower the neck and head of a figure whose trunk has stooped."""
    if graze:
        _lower(figure, graze, _shares(_effort(figure.character))[0])


def _shares(effort: float) -> tuple[float, float]:
    """Split an effort from 0 to 1 between the neck and, mostly after it, the trunk."""
    return clamp(2 * effort, 0, 1), clamp(effort / 4 + max(1.5 * effort - 0.75, 0), 0, 1)


def _lower(figure: Figure, graze: float, share: float) -> None:
    skeleton = figure.skeleton
    for head in skeleton.with_role("head"):
        neck = skeleton.owners[skeleton.parents[head.bones[0]]]
        if neck.role == "neck":
            now = cmath.phase(figure.end(neck.bones[-1]) - figure.start(neck.bones[0]))
            swing_neck(figure, neck, min(_NECK - now, 0) * share * graze)
            figure.stretch(neck.bones, 1 + _NECK_STRETCH * share * graze)
        figure.aim(head.bones[0], _HEAD, graze * clamp(4 * share, 0, 1))


@lru_cache(maxsize=32)
def _effort(character: Character) -> float:
    heads = character.skeleton.with_role("head")
    if not (heads and character.skeleton.legs) or character.head_on or character.plan.upright:
        return 0
    low, high = 0.0, 1.0
    for _ in range(_BISECTIONS):
        middle, figure = (low + high) / 2, Figure(character)
        neck, trunk = _shares(middle)
        carry_trunk(figure, Pose(stand=1) + _STOOP * trunk)
        _lower(figure, 1, neck)
        reached = figure.end(heads[0].bones[-1]).imag <= _MUZZLE * character.height
        low, high = (low, middle) if reached else (middle, high)
    return high
