"""Values that change with time, and the slices of them that one segment needs."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Protocol, TypeVar

from ...geometry.easing import smoothstep
from ...settings.model import Model
from .values import Ease, Spot

EARLY = 1e-6  # a time that is typed as 0.1 and a frame at 0.1 s are the same moment
SAMPLES_PER_LEG = 24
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


class Tween(Model):
    """A change of some numbers. The first move of a track holds its starting value."""

    at: float
    until: float
    start: tuple[float, ...]
    end: tuple[float, ...]
    ease: Ease = "smooth"

    def value(self, time: float) -> tuple[float, ...]:
        share = progress(time, self.at, self.until)
        if share == 1:
            return self.end
        share = {"smooth": smoothstep(share), "linear": share, "sudden": 1 - (1 - share) ** 3}[
            self.ease
        ]
        return tuple(a + (b - a) * share for a, b in zip(self.start, self.end, strict=True))


Track = tuple[Tween, ...]


def holding(*value: float) -> Tween:
    return Tween(at=0, until=0, start=value, end=value)


def value_at(track: Track, time: float) -> tuple[float, ...]:
    return active(track, time).value(time)


class FloorPath:
    """A smooth curve through spots on the floor, measured by distance."""

    def __init__(self, spots: Sequence[Spot]) -> None:
        knots = [complex(*spot) for spot in spots]
        knots = [knots[0], *(b for a, b in pairwise(knots) if a != b)]
        self._points = [*_catmull_rom(knots), knots[-1]]
        steps = (abs(b - a) for a, b in pairwise(self._points))
        self._distances = list(accumulate(steps, initial=0.0))
        self.length = self._distances[-1]

    def spot(self, distance: float) -> Spot:
        point = self._point(distance)
        return point.real, point.imag

    def direction(self, distance: float) -> Spot:
        reach = self.length / len(self._points)
        chord = self._point(distance + reach) - self._point(distance - reach)
        return chord.real, chord.imag

    def _point(self, distance: float) -> complex:
        if distance >= self.length or distance <= 0:
            return self._points[-1 if distance > 0 else 0]
        index = bisect_right(self._distances, distance) - 1
        low, high = self._distances[index : index + 2]
        a, b = self._points[index : index + 2]
        return a + (b - a) * (distance - low) / (high - low)


def _catmull_rom(knots: list[complex]) -> list[complex]:
    """Tangents are scaled to each leg's length, so a short leg beside a long one makes no loop."""
    padded = [knots[0], *knots, knots[-1]]
    points = []
    for before, a, b, after in zip(padded, padded[1:], padded[2:], padded[3:], strict=False):
        leg = abs(b - a)
        out = (b - before) * leg / (leg + abs(a - before))
        into = (after - a) * leg / (leg + abs(after - b))
        for sample in range(SAMPLES_PER_LEG):
            t = sample / SAMPLES_PER_LEG
            points.append(a + (b - a) * smoothstep(t) + t * (1 - t) * ((1 - t) * out - t * into))
    return points


class Walk(Model):
    """Where an actor goes, or stands if there is one spot, and how it lies to the camera."""

    at: float
    until: float
    spots: tuple[Spot, ...]
    ease: Ease = "smooth"
    slant_before: float = 0  # degrees; + takes the actor's screen-right end away from the camera
    slant: float | None = None  # None follows the route
    bearing: float = 0  # degrees anticlockwise from +x to the camera's right, seen from above
    backwards: bool = False

    @cached_property
    def route(self) -> FloorPath:
        return FloorPath(self.spots)

    def distance(self, time: float) -> float:
        """Metres covered: at an even pace, between a short run-up and a short halt."""
        share = progress(time, self.at, self.until)
        if self.ease != "linear" and 0 < share < 1:
            halt = min(RUN_UP / (self.until - self.at), 0.5)
            start = halt if self.ease == "smooth" else halt / 3
            lost = max(start - share, 0) ** 2 / start - max(share - 1 + halt, 0) ** 2 / halt
            share = (share + (lost - start) / 2) / (1 - (start + halt) / 2)
        return share * self.route.length

    def spot(self, time: float) -> Spot:
        return self.route.spot(self.distance(time))

    def slant_at(self, time: float, limit: float) -> float:
        wanted, settled = self.slant, self.until
        if wanted is None:
            x, z = self.route.direction(self.distance(time))
            along = (math.degrees(math.atan2(z, x)) - self.bearing + 90) % 180 - 90
            # Straight at the camera, neither end is the far one: pass through level.
            wanted = math.copysign(min(abs(along), limit, 4 * (90 - abs(along))), along)
            settled = min(self.at + RUN_UP, self.until)
        share = smoothstep(progress(time, self.at, settled))
        return self.slant_before + (wanted - self.slant_before) * share
