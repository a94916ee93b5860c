"""A chain of cubic Beziers, read by distance along it. Points are complex numbers."""

from bisect import bisect_left
from cmath import phase, rect
from collections.abc import Sequence
from itertools import accumulate, pairwise

# Spine measures a curve along this many chords, and finds a place on it along this many.
MEASURING_CHORDS = 4
PLACING_CHORDS = 10
NEAR_START = 0.001  # of a curve's parameter, within which it points along its first handle

Cubic = Sequence[complex]


class Spline:
    """`points` are each knot's incoming handle, the knot, and its outgoing handle.

    `ends` are the distances at which the curves end, and each is then run through at an even rate
    of its parameter. Without them the curves are measured, and run through at an even speed.
    """

    def __init__(self, points: list[complex], closed: bool, ends: Sequence[float] | None) -> None:
        run = points[1:] + points[:2] if closed else points[1:-1]
        self._cubics = [run[first : first + 4] for first in range(0, len(run) - 1, 3)]
        self._closed, self._even = closed, ends is None
        lengths = (_chord_ends(cubic, MEASURING_CHORDS)[-1] for cubic in self._cubics)
        self._ends = list(accumulate(lengths) if ends is None else ends[: len(self._cubics)])
        self.length = self._ends[-1]

    def at(self, distance: float) -> tuple[complex, float]:
        """Return a point and the direction there, in radians. An open end runs on straight."""
        if self._closed:
            distance %= self.length
        elif not 0 <= distance <= self.length:
            first, last = self._cubics[0], self._cubics[-1]
            if distance < 0:
                start, angle = first[0], phase(first[1] - first[0])
            else:
                start, angle, distance = last[3], phase(last[3] - last[2]), distance - self.length
            return start + rect(distance, angle), angle
        index, share = _locate(self._ends, distance)
        cubic = self._cubics[index]
        if self._even:
            ends = _chord_ends(cubic, PLACING_CHORDS)
            share = sum(_locate(ends, share * ends[-1])) / PLACING_CHORDS
        before, after = _last_pair(cubic, share)
        along = cubic[1] - cubic[0] if share < NEAR_START else after - before
        return before + (after - before) * share, phase(along)


def _last_pair(cubic: Cubic, share: float) -> Cubic:
    """De Casteljau's construction, to the two points whose line touches the curve."""
    while len(cubic) > 2:
        cubic = [a + (b - a) * share for a, b in pairwise(cubic)]
    return cubic


def _chord_ends(cubic: Cubic, count: int) -> list[float]:
    pairs = ((_last_pair(cubic, step / count), step / count) for step in range(count + 1))
    points = [a + (b - a) * share for (a, b), share in pairs]
    return list(accumulate(abs(b - a) for a, b in pairwise(points)))


def _locate(ends: list[float], distance: float) -> tuple[int, float]:
    """Return the piece that holds a distance, and the share of it that lies before."""
    index = min(bisect_left(ends, distance), len(ends) - 1)
    start = ends[index - 1] if index else 0.0
    return index, (distance - start) / (ends[index] - start) if ends[index] > start else 0.0
