"""A pose by role, which means the same on any view. All zeros is the picture itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from .settings import PoseSettings

ByLimb = Mapping[str, float]  # keyed by a limb's name, or by front, hind, near, far or all


@dataclass(frozen=True)
class Pose:
    """Poses add and scale channel by channel. Angles are degrees; lengths are body heights."""

    neck: float = 0  # + raises
    head: float = 0
    tail: float = 0
    pitch: float = 0  # + lifts the front of the trunk
    push: float = 0  # -1 to 1: the muzzle goes forward, level
    crouch: float = 0  # 0 to 1, with the feet planted
    fold: float = 0  # 1 is lying down
    stand: float = 0  # from the picture's legs (0) to a level stance on the ground (1)
    breath: float = 0  # -1 to 1
    rise: float = 0  # of the trunk
    lean: float = 0  # a biped's; + is forward
    reach: float = 0
    sit: float = 0
    sway: float = 0  # a generic shape's
    swing: ByLimb = field(default_factory=dict)  # the whole leg about its top; + is forward
    step: ByLimb = field(default_factory=dict)  # the foot along the ground
    lift: ByLimb = field(default_factory=dict)
    arms: ByLimb = field(default_factory=dict)

    @staticmethod
    def of(settings: PoseSettings) -> "Pose":
        return Pose(**settings.channels())

    def __add__(self, other: "Pose") -> "Pose":
        return Pose(*(_sum(getattr(self, f.name), getattr(other, f.name)) for f in fields(self)))

    def __mul__(self, factor: float) -> "Pose":
        return Pose(*(_scaled(getattr(self, f.name), factor) for f in fields(self)))


def blend(start: Pose, end: Pose, share: float) -> Pose:
    return start * (1 - share) + end * share


def of_limb(channel: ByLimb, limb: str) -> float:
    """Add up what a channel says of one limb, by name and through its groups.

    >>> of_limb({"front": 10, "front_near": 5, "far": 1}, "front_near")
    15
    """
    return sum(channel.get(key, 0) for key in (limb, *limb.split("_"), "all"))


def _sum(a: Any, b: Any) -> Any:
    if isinstance(a, Mapping):
        return {key: a.get(key, 0) + b.get(key, 0) for key in {**a, **b}}
    return a + b


def _scaled(value: Any, factor: float) -> Any:
    if isinstance(value, Mapping):
        return {key: amount * factor for key, amount in value.items()}
    return value * factor
