"""Bring the muzzle to the ground: by the neck, and if that is too short, by the forelegs too."""

import cmath
import math
from functools import lru_cache

from ..geometry.easing import lerp
from ..model.character import Character
from .extremities import carry_extremities, neck_range, swing_neck
from .figure import Figure, clamp
from .pose import Pose
from .trunk import carry_trunk

_NECK = math.radians(-62)
_HEAD = math.radians(-78)
_NODS = (math.radians(-25), math.radians(50))
_NECK_STRETCH = 0.06
_STOOP = Pose(pitch=-34, crouch=1.3, arch=16)
_TIP_OVER = Pose(pitch=-65, crouch=1)
_MUZZLE = 0.02  # body heights from the nose's joint to the ground
_BISECTIONS = 14


def stoop(character: Character, graze: float) -> Pose:
    """Return what grazing adds to the trunk's pose."""
    if character.head_on and not character.plan.upright:
        return _STOOP * graze
    return _deepest_stoop(character) * (graze * _shares(_effort(character))[1])


def lower_head(figure: Figure, graze: float) -> None:
    """Lower the neck and head of a figure whose trunk has stooped."""
    if graze:
        _lower(figure, graze, _shares(_effort(figure.character))[0])


def _deepest_stoop(character: Character) -> Pose:
    return _STOOP if character.skeleton.on_two_girdles else _TIP_OVER


def _shares(effort: float) -> tuple[float, float]:
    """Split an effort between the neck and then the trunk. Past 1, the neck is strained."""
    return clamp(2 * effort, 0, 1) + max(effort - 1, 0), clamp(
        effort / 4 + max(1.5 * effort - 0.75, 0), 0, 1
    )


def _lower(figure: Figure, graze: float, share: float) -> None:
    skeleton = figure.skeleton
    for head in skeleton.with_role("head"):
        neck = skeleton.owners[skeleton.parents[head.bones[0]]]
        if neck.role == "neck":
            now = cmath.phase(figure.end(neck.bones[-1]) - figure.start(neck.bones[0]))
            most = lerp(neck_range(figure.character, neck), math.pi, max(share - 1, 0))
            swing_neck(figure, neck, clamp(_NECK - now, -most, 0) * min(share, 1) * graze)
            figure.stretch(neck.bones, 1 + _NECK_STRETCH * share**2 * graze)
        nod = clamp(math.remainder(_HEAD - figure.direction(head.bones[0]), math.tau), *_NODS)
        figure.rotate(head.bones[0], nod * graze * clamp(4 * share, 0, 1))


@lru_cache(maxsize=32)
def _effort(character: Character) -> float:
    heads = character.skeleton.with_role("head")
    if not (heads and character.skeleton.legs) or character.head_on or character.plan.upright:
        return 0
    low, high = 0.0, 2.0
    for _ in range(_BISECTIONS):
        middle, figure = (low + high) / 2, Figure(character)
        neck, trunk = _shares(middle)
        carry_trunk(figure, Pose(stand=1) + _deepest_stoop(character) * trunk)
        carry_extremities(figure, Pose(stand=1))
        _lower(figure, 1, neck)
        reached = figure.end(heads[0].bones[-1]).imag <= _MUZZLE * character.height
        low, high = (low, middle) if reached else (middle, high)
    return high
