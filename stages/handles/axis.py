"""The medial axis as a tree of centred routes, from the trunk out to every tip."""

import heapq
import math
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from ..geometry.arrays import Floats, Indices, Points
from .figure import Figure, nearest, points_of

SLIGHTEST = 3.0  # px that a branch must stand out of the rest
MAX_BRANCHES = 48
STRAIGHT = 0.03  # of a limb's length: the bulge that draws a joint a whole leeway from its place


@dataclass(frozen=True, eq=False)
class Route:
    """A line of pixels along the middle of the figure."""

    points: Points
    radii: Floats  # (k,) half the figure's width at each point

    @cached_property
    def along(self) -> Floats:
        """The distance from the start to each point."""
        steps = np.linalg.norm(np.diff(self.points, axis=0), axis=1)
        return np.concatenate([[0], np.cumsum(steps)])

    @property
    def length(self) -> float:
        return float(self.along[-1])

    @property
    def tip(self) -> Floats:
        return self.points[-1]

    def index(self, distance: float) -> int:
        return min(int(np.searchsorted(self.along, distance)), len(self.points) - 1)

    def at(self, distance: float) -> Floats:
        return self.points[self.index(distance)]

    def part(self, start: int, stop: int | None = None) -> "Route":
        return Route(self.points[start:stop], self.radii[start:stop])

    def hung_from(self, top: Floats, start: int) -> "Route":
        """Return a route that runs straight from `top` to point `start`, and on to the tip."""
        count = max(round(math.dist(top, self.points[start])), 1)
        lead = np.linspace(top, self.points[start], count, endpoint=False)
        radii = np.concatenate([np.full(count, self.radii[start]), self.radii[start:]])
        return Route(np.vstack([lead, self.points[start:]]), radii)

    def then(self, other: "Route", start: int) -> "Route":
        """Return this route, carried on along another from its point `start`."""
        rest = other.hung_from(self.tip, start)
        return Route(np.vstack([self.points, rest.points]), np.append(self.radii, rest.radii))

    def inset(self, distance: float) -> Floats:
        """Return the point this far short of the tip."""
        return self.at(self.length - distance)

    def fork(self, other: "Route") -> int:
        """Return the index of the last point shared with a route from the same start."""
        count = min(len(self.points), len(other.points))
        same = (self.points[:count] == other.points[:count]).all(axis=1)
        return count - 1 if same.all() else max(int(np.argmin(same)) - 1, 0)

    def gate(self, radius: float) -> int:
        """Return the index of the last point that is at least this thick."""
        thick = np.flatnonzero(self.radii >= radius)
        return int(thick[-1]) if len(thick) else 0

    def narrows(self, radius: float) -> int:
        """Return the index of the last point before it first gets thinner than this."""
        thin = np.flatnonzero(self.radii < radius)
        return max(int(thin[0]) - 1, 0) if len(thin) else len(self.radii) - 1

    def bend(self, expected: float, leeway: float, side: int = 0) -> Floats:
        """Return the joint that two straight bones along the route would share.

        It is looked for about the `expected` share of the length. With a `side` of 1, only a
        bend towards smaller x counts, on a route that runs downwards.
        """
        chord = self.tip - self.points[0]
        across = np.array([-chord[1], chord[0]]) / max(float(np.hypot(*chord)), 1)
        offsets = (self.points - self.points[0]) @ across
        lateness = (self.along / max(self.length, 1) - expected) / leeway
        bulge = (side * offsets if side else np.abs(offsets)) / max(self.length, 1)
        return self.points[np.argmax(bulge - STRAIGHT * lateness**2)]

    def beyond(self, other: "Route") -> float:
        """Return how far the tip lies outside the discs along another route."""
        return float((np.linalg.norm(other.points - self.tip, axis=1) - other.radii).min())


@dataclass(frozen=True, eq=False)
class Branch(Route):
    """A route from the root to a tip."""

    reach: float  # how far it stands out of the longer branches
    free: bool  # False if it ends against another branch, closing a loop


class Axis:
    """The cheapest route from the root to every pixel, where running near the outline is dear."""

    def __init__(self, figure: Figure, root: Floats) -> None:
        self.figure = figure
        self._width = figure.inside.shape[1]
        self.root = np.rint(figure.pull_inside(root))
        self._parents, self.along = _cheapest_routes(figure.depth, self._flat(self.root))

    def mirrored(self) -> "Axis":
        """Return the mirror image's axis, without searching again."""
        last = self._width - 1
        across = np.arange(self.along.size).reshape(self.along.shape)[:, ::-1].ravel()
        parents = np.array(self._parents)[across]
        other = copy(self)
        other.figure, other.along = self.figure.mirrored(), self.along[:, ::-1]
        other.root = np.abs(self.root - (last, 0))
        other._parents = np.where(parents < 0, -1, across[parents]).tolist()
        other.branches = [replace(b, points=np.abs(b.points - (last, 0))) for b in self.branches]
        return other

    def route_to(self, point: Floats) -> Route:
        pixels = self.figure.pixels
        return self._path(self._trace(self._flat(pixels[nearest(pixels, point)])))

    @cached_property
    def branches(self) -> list[Branch]:
        """Take the farthest pixel that no branch's discs cover, until none is left."""
        covered = np.zeros(self.figure.inside.shape, np.uint8)
        on_axis = np.zeros(covered.size, bool)
        found: list[Branch] = []
        flat = covered.ravel()
        order = np.argsort(-self.along, axis=None, kind="stable")[: len(self.figure.pixels)]
        for tip in order.tolist():
            if flat[tip]:
                continue
            trace = self._trace(tip)
            route = self._path(trace)
            reach = route.length - route.along[np.argmin(flat[trace])]
            fresh = route.part(int(np.argmin(on_axis[trace])))
            if reach >= SLIGHTEST:
                free = not any(self._ends_against(route, other) for other in found)
                found.append(Branch(route.points, route.radii, float(reach), free))
            on_axis[trace] = True
            for centre, radius in zip(fresh.points.astype(int).tolist(), fresh.radii, strict=True):
                cv2.circle(covered, centre, round(1.1 * radius + 1.5), 1, cv2.FILLED)
        return sorted(found, key=lambda branch: -branch.reach)[:MAX_BRANCHES]

    def _ends_against(self, route: Route, other: Route) -> bool:
        """Say whether a route comes round a hole to meet another."""
        fork = route.fork(other)
        meeting = other.points[nearest(other.points, route.tip)]
        between = np.linspace(route.tip, meeting, 12)
        if route.beyond(other) > 2 * SLIGHTEST or not all(map(self.figure.depth_at, between)):
            return False
        return route.length - route.along[fork] > route.radii[fork] + 4 * SLIGHTEST

    def _flat(self, point: Floats) -> int:
        return int(point[1]) * self._width + int(point[0])

    def _trace(self, pixel: int) -> Indices:
        trace = [pixel]
        while (pixel := self._parents[pixel]) >= 0:
            trace.append(pixel)
        return np.array(trace[::-1])

    def _path(self, trace: Indices) -> Route:
        rows, columns = np.divmod(trace, self._width)
        points = np.stack([columns, rows], axis=1).astype(float)
        return Route(points, self.figure.depth[rows, columns])


def unit(vector: Floats) -> Floats:
    return vector / max(float(np.hypot(*vector)), 1e-9)


def trunk_centre(figure: Figure) -> Floats:
    """Return the deep point nearest the middle of the figure's bulk."""
    bulk = figure.depth[figure.inside] ** 2
    middle = bulk @ figure.pixels / bulk.sum()
    deep = figure.depth > 0.6 * figure.radius
    points = points_of(deep)
    return points[np.argmax(figure.depth[deep] - 0.5 * np.linalg.norm(points - middle, axis=1))]


def _cheapest_routes(depth: Floats, root: int) -> tuple[list[int], Floats]:
    """Dijkstra's search. Plain Python finishes before SciPy or numba would have been imported."""
    width = depth.shape[1]
    prices = (np.maximum(depth, 1) ** -2).ravel().tolist()
    costs = np.where(depth > 0, math.inf, -1.0).ravel().tolist()
    parents, along = [-1] * depth.size, [-1.0] * depth.size
    moves = [
        (dy * width + dx, math.hypot(dx, dy)) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy
    ]
    costs[root] = along[root] = 0.0
    queue = [(0.0, root)]
    while queue:
        cost, pixel = heapq.heappop(queue)
        if cost > costs[pixel]:
            continue
        for move, length in moves:
            other = pixel + move
            if costs[other] > cost and (new := cost + length * prices[other]) < costs[other]:
                costs[other], parents[other], along[other] = new, pixel, along[pixel] + length
                heapq.heappush(queue, (new, other))
    return parents, np.array(along).reshape(depth.shape)
