"""A pose by role, which means the same on any view. All zeros is the picture itself."""

from dataclasses import dataclass, field
from typing import Any

from ..model.chains import Chain
from ..model.moves import PoseSettings

ByLimb = dict[str, float]  # keyed by a limb's name, its pair's, its side or all


@dataclass(frozen=True)
class Pose:
    """Poses add and scale channel by channel. Angles are degrees; lengths are body heights."""

    neck: float = 0  # + raises
    head: float = 0
    tail: float = 0
    whip: float = 0  # the tail's outer half alone
    push: float = 0  # -1 to 1: the muzzle goes forward, level
    graze: float = 0  # 1 brings the muzzle to the ground
    pitch: float = 0  # + lifts the front of the trunk
    arch: float = 0  # + rounds the back
    lean: float = 0  # an upright trunk's; + is forward
    breath: float = 0  # -1 to 1
    rise: float = 0  # of the trunk, over planted feet
    shift: float = 0  # likewise, forwards
    air: float = 0  # of the whole body
    topple: float = 0  # the whole body turns; + is over backwards
    stand: float = 0  # from the picture's legs (0) to a level stance on the ground (1)
    crouch: float = 0  # 0 to 1, with the feet planted
    fold: float = 0  # 1 rests the trunk on the ground
    sit: float = 0  # the hind end alone; an upright body takes a seat
    kneel: float = 0  # the front end alone, on folded legs
    limp: float = 0  # a body on the ground lets its limbs and head go
    reach: float = 0
    hail: float = 0
    guard: float = 0
    wings: float = 0  # + raises
    fins: float = 0
    sway: float = 0  # a generic shape's
    swing: ByLimb = field(default_factory=dict)  # the whole leg about its top; + is forward
    step: ByLimb = field(default_factory=dict)  # the foot along the ground
    lift: ByLimb = field(default_factory=dict)
    roll: ByLimb = field(default_factory=dict)  # + tips the foot over its toe
    arms: ByLimb = field(default_factory=dict)
    elbows: ByLimb = field(default_factory=dict)

    @staticmethod
    def of(settings: PoseSettings) -> "Pose":
        return Pose(**settings.channels())

    def __add__(self, other: "Pose") -> "Pose":
        return Pose(*map(_sum, vars(self).values(), vars(other).values()))

    def __mul__(self, factor: float) -> "Pose":
        return Pose(*(_scaled(value, factor) for value in vars(self).values()))


def blend(start: Pose, end: Pose, share: float) -> Pose:
    """Return the linear interpolation of every channel."""
    return start * (1 - share) + end * share


def of_limb(channel: ByLimb, limb: Chain) -> float:
    """Return the sum of what a channel says of one limb, by name and through its groups."""
    return sum(channel.get(key, 0) for key in limb.groups)


def _sum(a: Any, b: Any) -> Any:
    if isinstance(a, dict):
        return {key: a.get(key, 0) + b.get(key, 0) for key in {**a, **b}}
    return a + b


def _scaled(value: Any, factor: float) -> Any:
    if isinstance(value, dict):
        return {key: amount * factor for key, amount in value.items()}
    return value * factor
