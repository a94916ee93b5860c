"""Gaits as poses over one cycle, on the spot: a planted foot moves back at the ground's speed."""

import cmath
import math
from statistics import fmean

from ..geometry.easing import smoothstep
from ..model.character import Character
from ..model.moves import Gait
from .extremities import neck_raise
from .figure import Figure, clamp
from .pose import Pose
from .stance import leg_length, stance_of

_GRAVITY = 9.81
_WALKING_NECK = math.radians(-22)  # above level, at least: an animal stops grazing to walk
_MAX_LEG_TO_TRUNK = 1.4  # longer legs take shorter steps, or hind feet would pass the forefeet
_HIND_LIFT = 0.85  # of a forefoot's
_ROLLING = 0.3  # the share of its time on the ground, and then in the air, that a foot is tipped
_MAX_FOLLOW_THROUGH = 3
_STREAMING = (0.2, 3)  # Froude numbers between which a hanging tail comes to stream behind


def stride_length(character: Character, gait: Gait) -> float:
    """Return the ground covered in one cycle, in view space."""
    return gait.sweep * _leg_length(character) / gait.duty


def gait_period(character: Character, gait: Gait, height: float) -> float:
    """Return the seconds of a cycle for a subject `height` metres tall, by dynamic similarity.

    Animals of any size move alike at equal Froude numbers, speed² / (gravity · leg length).
    """
    metres = height / character.height
    speed = math.sqrt(gait.froude * _GRAVITY * _leg_length(character) * metres)
    return stride_length(character, gait) * metres / speed


def gait_pose(character: Character, gait: Gait, phase: float) -> Pose:
    """Return the legs and the trunk's height at a phase: the distance covered, in strides."""
    length, feet = _leg_length(character) / character.height, stance_of(character).feet
    step, lift, roll = {}, {}, {}
    for leg in character.skeleton.legs:
        along, up, tipped = _foot_path(gait, (phase - gait.footfalls[leg.name]) % 1)
        off_centre = (feet[leg.name].ankle.real - feet[leg.name].centre) / character.height
        step[leg.name] = along * gait.sweep * length - off_centre
        lift[leg.name] = up * gait.lift * length * (1 if leg.plan.girdle == "front" else _HIND_LIFT)
        roll[leg.name] = tipped * gait.roll
    bounce = (1 + math.cos(gait.bobs * math.tau * (phase - gait.high_at))) / 2
    return Pose(
        step=step,
        lift=lift,
        roll=roll,
        rise=(gait.bob * bounce - gait.sink) * length,
        neck=math.degrees(neck_raise(character, _WALKING_NECK)),
        tail=math.degrees(_tail_droop(character)) * smoothstep(gait.froude, *_STREAMING),
    )


def _tail_droop(character: Character) -> float:
    """Return how far a tail hangs below straight back, in radians."""
    tails = character.skeleton.with_role("tail")
    return clamp(cmath.phase(-Figure(character).chord(tails[0].bones)), 0, 1.4) if tails else 0


def _leg_length(character: Character) -> float:
    skeleton = character.skeleton
    if not skeleton.legs:  # cropped at the waist
        return character.height
    length = fmean(leg_length(character, leg) for leg in skeleton.legs)
    if skeleton.on_two_girdles:
        trunk = skeleton.lengths[skeleton.trunk.bones].sum()
        return min(length, max(_MAX_LEG_TO_TRUNK * trunk, length / 2))
    return length


def _foot_path(gait: Gait, phase: float) -> tuple[float, float, float]:
    """Return how far ahead (-0.5 to 0.5), how high and how tipped (0 to 1) a foot is."""
    if phase <= gait.duty:
        planted = phase / gait.duty
        return 0.5 - planted, 0.0, smoothstep(planted, 1 - _ROLLING, 1 + _ROLLING) * 2
    u = (phase - gait.duty) / (1 - gait.duty)
    # The foot leaves and lands still going back with the ground, so neither is a jerk.
    slope = -min((1 - gait.duty) / gait.duty, _MAX_FOLLOW_THROUGH)
    along = -0.5 + smoothstep(u) + slope * u * (1 - u) * (1 - 2 * u)
    skewed = u ** (math.log(0.5) / math.log(gait.lift_peak))
    return along, math.sin(math.pi * skewed) ** 1.5, 1 - smoothstep(u, 0, 2 * _ROLLING)
