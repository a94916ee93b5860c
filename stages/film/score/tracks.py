"""Values that change with time, and the slices of them that one segment needs."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import Protocol, TypeVar

from ...geometry.easing import smoothstep
from ...settings.model import Model
from .route import ActorRoute
from .values import Ease, Place

EARLY = 1e-6  # a time that is typed as 0.1 and a frame at 0.1 s are the same moment
RUN_UP = 0.35  # seconds from rest to full pace


class Timed(Protocol):
    @property
    def at(self) -> float: ...


Item = TypeVar("Item", bound=Timed)


def index_at(items: Sequence[Timed], time: float) -> int:
    """The last of the items that has started, or else the first."""
    return max(bisect_right(items, time + EARLY, key=lambda item: item.at) - 1, 0)


def active(items: Sequence[Item], time: float) -> Item:
    return items[index_at(items, time)]


def during(items: Sequence[Item], first: float, last: float) -> tuple[Item, ...]:
    return tuple(items[index_at(items, first) : index_at(items, last) + 1])


def progress(time: float, at: float, until: float) -> float:
    return 1.0 if time + EARLY >= until else max(time - at, 0) / (until - at or 1)


def eased_share(time: float, at: float, until: float, ease: Ease) -> float:
    share = progress(time, at, until)
    return {"smooth": smoothstep(share), "linear": share, "sudden": 1 - (1 - share) ** 3}[ease]


class Tween(Model):
    """A change of some numbers. The first move of a track holds its starting value."""

    at: float
    until: float
    start: tuple[float, ...]
    end: tuple[float, ...]
    ease: Ease = "smooth"

    def value(self, time: float) -> tuple[float, ...]:
        share = eased_share(time, self.at, self.until, self.ease)
        if share == 1:
            return self.end
        return tuple(a + (b - a) * share for a, b in zip(self.start, self.end, strict=True))


Track = tuple[Tween, ...]


def holding(*value: float) -> Tween:
    return Tween(at=0, until=0, start=value, end=value)


def value_at(track: Track, time: float) -> tuple[float, ...]:
    return active(track, time).value(time)


class Walk(Model):
    """Where an actor goes, or stands if there is one spot, and how it lies to the camera."""

    at: float
    until: float
    spots: tuple[Place, ...]
    ease: Ease = "smooth"
    slant_before: float = 0  # degrees; + takes the actor's screen-right end away from the camera
    slant: float | None = None  # None follows the route
    bearing: float = 0  # degrees anticlockwise from +x to the camera's right, seen from above
    backwards: bool = False

    @cached_property
    def route(self) -> ActorRoute:
        return ActorRoute(self.spots)

    def distance(self, time: float) -> float:
        """Metres covered: at an even pace, between a short run-up and a short halt."""
        share = progress(time, self.at, self.until)
        if self.ease != "linear" and 0 < share < 1:
            halt = min(RUN_UP / (self.until - self.at), 0.5)
            start = halt if self.ease == "smooth" else halt / 3
            lost = max(start - share, 0) ** 2 / start - max(share - 1 + halt, 0) ** 2 / halt
            share = (share + (lost - start) / 2) / (1 - (start + halt) / 2)
        return share * self.route.length

    def spot(self, time: float) -> Place:
        return self.route.spot(self.distance(time))

    def slant_at(self, time: float, limit: float, bearing: float | None = None) -> float:
        """Degrees. `bearing` is the camera's at this time, if it has turned since the start."""
        wanted, settled = self.slant, self.until
        if wanted is None:
            x, _, z = self.route.direction(self.distance(time))
            bearing = self.bearing if bearing is None else bearing
            along = (math.degrees(math.atan2(z, x)) - bearing + 90) % 180 - 90
            # Straight at the camera, neither end is the far one: pass through level.
            wanted = math.copysign(min(abs(along), limit, 4 * (90 - abs(along))), along)
            settled = min(self.at + RUN_UP, self.until)
        share = smoothstep(progress(time, self.at, settled))
        return self.slant_before + (wanted - self.slant_before) * share

    def slope_at(self, time: float) -> float:
        """The sine of the angle at which it climbs. It comes in from level, and goes back."""
        if not self.at < time < self.until:
            return 0
        x, y, z = self.route.direction(self.distance(time))
        edge = min(time - self.at, self.until - time)
        return y and y / math.hypot(x, y, z) * smoothstep(edge / RUN_UP)
