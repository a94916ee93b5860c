"""Gaits as poses over one cycle, on the spot: a planted foot moves back at the ground's speed."""

import math
from dataclasses import dataclass
from statistics import fmean

from ..puppet.model import Puppet
from .pose import Pose
from .stance import leg_length, neck_raise, stance_of


@dataclass(frozen=True)
class Gait:
    period: float  # seconds a cycle
    footfalls: dict[str, float]  # the phase, 0 to 1, at which each foot lands
    duty: float  # the share of a cycle for which a foot is planted
    sweep: float  # how far a planted foot travels under the body, in leg lengths
    lift: float  # in leg lengths
    bob: float  # in leg lengths
    high_at: float  # a phase at which the trunk is highest; it is so twice a cycle
    nod: float  # degrees


GAITS = {
    "quadruped": {
        # The lateral sequence: a hind foot, the forefoot on its side, then the other side.
        "walk": Gait(
            period=1.2,
            footfalls={"hind_near": 0, "front_near": 0.25, "hind_far": 0.5, "front_far": 0.75},
            duty=0.65,
            sweep=0.66,
            lift=0.12,
            bob=0.012,
            high_at=0.325,
            nod=2.5,
        ),
        # Diagonal pairs, with a moment in the air between them.
        "trot": Gait(
            period=0.7,
            footfalls={"hind_near": 0, "front_far": 0, "hind_far": 0.5, "front_near": 0.5},
            duty=0.45,
            sweep=0.7,
            lift=0.22,
            bob=0.04,
            high_at=0.475,
            nod=1.5,
        ),
    },
    "biped": {
        "walk": Gait(
            period=1.1,
            footfalls={"leg_near": 0, "leg_far": 0.5},
            duty=0.6,
            sweep=0.68,
            lift=0.1,
            bob=-0.025,
            high_at=0.05,
            nod=1,
        )
    },
    "generic": {},
}
_WALKING_NECK = -22  # degrees above level, at least: an animal stops grazing to walk
_ARM_SWING = 16
_TAIL_SWING = 5
_MAX_LEG_TO_TRUNK = 1.4  # longer legs take shorter steps, or hind feet would pass the forefeet


def stride_length(puppet: Puppet, gait: Gait) -> float:
    """Return the ground covered in one cycle, in view space."""
    return gait.sweep * _leg_length(puppet) / gait.duty


def gait_pose(puppet: Puppet, gait: Gait, phase: float) -> Pose:
    """Feet stay planted if `phase` is the distance covered over `stride_length`."""
    length, feet = _leg_length(puppet), stance_of(puppet).feet
    step, lift = {}, {}
    for leg in puppet.legs:
        along, up = _foot_path(gait, (phase - gait.footfalls[leg.name]) % 1)
        off_centre = feet[leg.name].ankle.real - feet[leg.name].centre
        step[leg.name] = (along * gait.sweep * length - off_centre) / puppet.height
        lift[leg.name] = up * gait.lift * length * (1 if leg.end == "front" else 0.85)
        lift[leg.name] /= puppet.height
    bounce = math.cos(2 * math.tau * (phase - gait.high_at))
    arms = _ARM_SWING * math.cos(math.tau * phase)
    return Pose(
        stand=1,
        step=step,
        lift=lift,
        rise=gait.bob * length / puppet.height * (1 + bounce) / 2,
        neck=neck_raise(puppet, _WALKING_NECK) - gait.nod * bounce,
        head=gait.nod * bounce / 2,
        tail=_TAIL_SWING * math.sin(math.tau * phase),
        arms={"near": -arms, "far": arms},
    )


def _leg_length(puppet: Puppet) -> float:
    if not puppet.legs:  # cropped at the waist
        return puppet.height
    length = fmean(leg_length(puppet, leg) for leg in puppet.legs)
    if puppet.body == "quadruped":
        return min(length, max(_MAX_LEG_TO_TRUNK * puppet.bones[0].length, length / 2))
    return length


def _foot_path(gait: Gait, phase: float) -> tuple[float, float]:
    """Return how far ahead (-0.5 to 0.5) and how high (0 to 1) a foot is, from its landing on."""
    if phase <= gait.duty:
        return 0.5 - phase / gait.duty, 0.0
    u = (phase - gait.duty) / (1 - gait.duty)
    # The foot leaves and lands still going back with the ground, so neither is a jerk.
    slope = -min((1 - gait.duty) / gait.duty, 0.7)
    along = -0.5 + u * u * (3 - 2 * u) + slope * u * (1 - u) * (1 - 2 * u)
    return along, math.sin(math.pi * u**0.85) ** 1.5
