"""Values over time. Each track holds one channel of a timeline, in absolute terms."""

from array import array
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Generic, TypeVar

from ..kinds import NUMBER, NUMBERS
from ..node import Node

# Spine follows a Bezier along ten chords, at equal steps of its parameter.
CHORD_ENDS = [
    ((1 - s) ** 3, 3 * s * (1 - s) ** 2, 3 * s**2 * (1 - s), s**3)
    for s in (step / 10 for step in range(11))
]

T = TypeVar("T")


@dataclass(slots=True)
class Steps(Generic[T]):
    """A value that jumps at each key."""

    times: list[float]
    values: Sequence[T]
    before: T

    def at(self, time: float) -> T:
        passed = bisect_right(self.times, time)
        return self.values[passed - 1] if passed else self.before


@dataclass(slots=True)
class Curve:
    """A number that moves from key to key: along a line, unless its span is held or has handles."""

    times: list[float]
    values: Sequence[float]
    before: float
    held: set[int]
    handles: dict[int, tuple[float, float, float, float]]  # time, value, time, value
    _chords: dict[int, list[tuple[float, float]]] = field(default_factory=dict)

    def at(self, time: float) -> float:
        span = bisect_right(self.times, time) - 1
        if span < 0:
            return self.before
        if span == len(self.times) - 1 or span in self.held:
            return self.values[span]
        points = self._chords.get(span) or self._flatten(span)
        # Handles may double back in time, so the points cannot be bisected.
        start, low = points[0]
        for end, high in points:
            if end > time:
                break
            start, low = end, high
        return low + (high - low) * (time - start) / (end - start)

    def span_at(self, time: float) -> int:
        """Return the index of the key in force: -1 before the first."""
        return bisect_right(self.times, time) - 1

    def corners(self, start: float, end: float) -> list[float]:
        """Return the times between these two at which the span in force at `start` bends."""
        span = self.span_at(start)
        points = self._flatten(span) if span in self.handles else []
        return [time for time, _ in points[1:-1] if start < time < end]

    def jumps_at(self, time: float) -> bool:
        """Say whether this is the first key, or the end of a held span."""
        span = self.span_at(time)
        return span >= 0 and self.times[span] == time and (span == 0 or span - 1 in self.held)

    def _flatten(self, span: int) -> list[tuple[float, float]]:
        t0, t3 = self.times[span : span + 2]
        v0, v3 = self.values[span : span + 2]
        points = [(t0, v0), (t3, v3)]
        if span in self.handles:
            t1, v1, t2, v2 = self.handles[span]
            points = [
                (a * t0 + b * t1 + c * t2 + d * t3, a * v0 + b * v1 + c * v2 + d * v3)
                for a, b, c, d in CHORD_ENDS
            ]
        self._chords[span] = points
        return points


Tracks = dict[str, Curve | Steps[Any]]


def sample(setup: Mapping[str, Any], tracks: Tracks | None, time: float) -> Mapping[str, Any]:
    """Return the setup values, with those that are animated replaced."""
    if not tracks:
        return setup
    values = dict(setup)
    for name, track in tracks.items():
        values[name] = track.at(time)
    return values


class Timeline:
    """The keys of one timeline, from which each of its channels is read as a track."""

    def __init__(self, keys: list[Node]) -> None:
        self.keys = keys
        # Spine keeps times in 32 bits, which decides the frame on which a step lands.
        self.times = list(array("f", [key.get("time", NUMBER, 0.0) for key in keys]))
        for key, (earlier, later) in zip(keys[1:], pairwise(self.times), strict=True):
            if later < earlier:
                raise key.error(
                    f"{later:g} comes after a key at {earlier:g}. Sort the keys.", "time"
                )
        self._held = {i for i, key in enumerate(keys) if key.data.get("curve") == "stepped"}
        self._handles = {
            i: key.need("curve", NUMBERS)
            for i, key in enumerate(keys[:-1])
            if key.has("curve") and i not in self._held
        }

    def steps(self, values: Sequence[T], before: T) -> Steps[T]:
        return Steps(self.times, values, before)

    def curve(
        self, values: list[float], before: float, channel: int, gain: float = 1, base: float = 0
    ) -> Curve:
        """Return the track of `base + gain * value`."""
        handles = {}
        for span, numbers in self._handles.items():
            if len(numbers) < 4 * channel + 4:
                raise self.keys[span].error("too short; it needs four numbers a channel.", "curve")
            t1, v1, t2, v2 = numbers[4 * channel : 4 * channel + 4]
            handles[span] = (t1, base + gain * v1, t2, base + gain * v2)
        return Curve(self.times, [base + gain * v for v in values], before, self._held, handles)

    def progress(self) -> Curve:
        """Return a track that rises by one over each span, for keys whose handles run 0 to 1."""
        curve = self.curve(list(range(len(self.keys))), 0.0, 0)
        for span, (t1, v1, t2, v2) in curve.handles.items():
            curve.handles[span] = (t1, span + v1, t2, span + v2)
        return curve
