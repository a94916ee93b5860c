"""A smooth curve through places, measured by distance."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from ...geometry.easing import lerp, smoothstep
from .values import Place

SAMPLES_PER_LEG = 24


class ActorRoute:
    def __init__(self, places: Sequence[Place]) -> None:
        knots = [places[0], *(b for a, b in pairwise(places) if a != b)]
        self._points = [*_catmull_rom(knots), knots[-1]]
        steps = (math.dist(a, b) for a, b in pairwise(self._points))
        self._distances = list(accumulate(steps, initial=0.0))
        self.length = self._distances[-1]

    def spot(self, distance: float) -> Place:
        if distance >= self.length or distance <= 0:
            return self._points[-1 if distance > 0 else 0]
        index = bisect_right(self._distances, distance) - 1
        low, high = self._distances[index : index + 2]
        ends = zip(*self._points[index : index + 2], strict=True)
        x, y, z = (lerp(a, b, (distance - low) / (high - low)) for a, b in ends)
        return x, y, z

    def direction(self, distance: float) -> Place:
        reach = self.length / len(self._points)
        ends = zip(self.spot(distance - reach), self.spot(distance + reach), strict=True)
        x, y, z = (b - a for a, b in ends)
        return x, y, z


def _catmull_rom(knots: list[Place]) -> Iterator[Place]:
    """Tangents are scaled to each leg's length, so a short leg beside a long one makes no loop."""
    padded = [knots[0], *knots, knots[-1]]
    for before, a, b, after in zip(padded, padded[1:], padded[2:], padded[3:], strict=False):
        leg = math.dist(a, b)
        out = [(q - p) * leg / (leg + math.dist(before, a)) for p, q in zip(before, b, strict=True)]
        into = [(q - p) * leg / (leg + math.dist(b, after)) for p, q in zip(a, after, strict=True)]
        # Height never overshoots, or a landing would go through the floor.
        rise = b[1] - a[1]
        out[1] = _monotone(out[1], rise, a[1] - before[1] if before != a else rise)
        into[1] = _monotone(into[1], rise, after[1] - b[1] if after != b else rise)
        for sample in range(SAMPLES_PER_LEG):
            t = sample / SAMPLES_PER_LEG
            x, y, z = (
                p + (q - p) * smoothstep(t) + t * (1 - t) * ((1 - t) * leaving - t * arriving)
                for p, q, leaving, arriving in zip(a, b, out, into, strict=True)
            )
            yield x, y, z


def _monotone(tangent: float, rise: float, neighbour: float) -> float:
    """Fritsch and Carlson's limit on a cubic's tangent, from the rises of its leg and the next."""
    return math.copysign(min(abs(tangent), 3 * abs(rise)), rise) if rise * neighbour > 0 else 0
