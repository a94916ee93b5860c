"""A character's movement over time, free of any file format."""

from dataclasses import dataclass

from ..geometry.arrays import Floats, Mask, Points
from .kinematics import Posture

FOOTSTEP = "footstep"


@dataclass(frozen=True)
class Event:
    time: float
    name: str
    text: str = ""  # a footstep's leg
    number: float = 0  # a footstep's speed


@dataclass(frozen=True, eq=False)
class Motion:
    """Postures sampled at `k` times, in view space, on the spot."""

    times: Floats  # (k,) seconds, rising from 0 to the duration
    postures: Posture  # (k, ...)
    loop: bool = False  # the last posture is then the first
    contacts: Mask | None = None  # (k, legs): whether each of the skeleton's legs is planted
    travel: Points | None = None  # (k, 2) of the root, where the motion carries the character
    speed: float = 0  # units a second at which a game must move it for its feet to hold
    events: tuple[Event, ...] = ()
    tints: Floats | None = None  # (k, 4) RGBA from 0 to 1, over the whole character
    on_floor: bool = False  # the body rests on the ground, which flattens it

    @property
    def duration(self) -> float:
        return float(self.times[-1])
