"""The medial axis as a tree of centred routes, from the trunk out to every tip."""

import heapq
import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..geometry.arrays import Floats, Indices, Mask, Points
from .figure import Stencil, distances, points_of, sample

SLIGHTEST = 3.0  # px that a branch must stand out of the rest
MAX_BRANCHES = 48
BULK = 0.08  # sizes from the outline: deeper than this, no route is more central than another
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

    def stops(self, shares: Floats) -> Points:
        """Return the points at these shares of the length."""
        return np.column_stack(
            [np.interp(shares * self.length, self.along, v) for v in self.points.T]
        )

    def part(self, start: int, stop: int | None = None) -> "Route":
        return Route(self.points[start:stop], self.radii[start:stop])

    def hung_from(self, top: Floats, start: int) -> "Route":
        """Return a route that runs straight from `top` to point `start`, and on to the tip."""
        count = max(round(math.dist(top, self.points[start])), 1)
        lead = np.linspace(top, self.points[start], count, endpoint=False)
        radii = np.concatenate([np.full(count, self.radii[start]), self.radii[start:]])
        return Route(np.vstack([lead, self.points[start:]]), radii)

    def fork(self, other: "Route") -> int:
        """Return the index of the last point shared with a route from the same start."""
        count = min(len(self.points), len(other.points))
        same = (self.points[:count] == other.points[:count]).all(axis=1)
        return count - 1 if same.all() else max(int(np.argmin(same)) - 1, 0)

    def gate(self, radius: float) -> int:
        """Return the index of the last point that is at least this thick."""
        thick = np.flatnonzero(self.radii >= radius)
        return int(thick[-1]) if len(thick) else 0

    def bend(self, expected: float, leeway: float) -> Floats:
        """Return the joint that two straight bones along the route would share.

        It is looked for about the `expected` share of the length.
        """
        chord = self.tip - self.points[0]
        across = np.array([-chord[1], chord[0]]) / max(float(np.hypot(*chord)), 1)
        offsets = (self.points - self.points[0]) @ across
        lateness = (self.along / max(self.length, 1) - expected) / leeway
        bulge = np.abs(offsets) / max(self.length, 1)
        return self.points[np.argmax(bulge - STRAIGHT * lateness**2)]


@dataclass(frozen=True, eq=False)
class Branch(Route):
    """A route from the root to a tip."""

    reach: float  # how far it stands out of the longer branches


class Axis:
    """The cheapest route from the root to every pixel, where running near the outline is dear."""

    def __init__(self, figure: Stencil) -> None:
        self.figure, self.root = figure, _trunk_centre(figure)
        prices = np.where(figure.inside, np.maximum(figure.depth, 1) ** -2, 0)
        self._parents, self._along = _cheapest_routes(prices, _flat(figure, self.root))

    def route_to(self, point: Floats) -> Route:
        return _route(self.figure, _trace(self._parents, _flat(self.figure, point)))

    @cached_property
    def branches(self) -> list[Branch]:
        """Take the farthest pixel that no branch's discs cover, until none is left."""
        covered = np.zeros(self.figure.inside.shape, np.uint8)
        on_axis = np.zeros(covered.size, bool)
        found: list[Branch] = []
        flat = covered.ravel()
        order = np.argsort(-np.array(self._along), kind="stable")[: len(self.figure.pixels)]
        for tip in order.tolist():
            if flat[tip]:
                continue
            trace = _trace(self._parents, tip)
            route = _route(self.figure, trace)
            reach = route.length - route.along[np.argmin(flat[trace])]
            fresh = route.part(int(np.argmin(on_axis[trace])))
            if reach >= SLIGHTEST:
                found.append(Branch(route.points, route.radii, float(reach)))
            on_axis[trace] = True
            for centre, radius in zip(fresh.points.astype(int).tolist(), fresh.radii, strict=True):
                cv2.circle(covered, centre, round(1.1 * radius + 1.5), 1, cv2.FILLED)
        return sorted(found, key=lambda branch: -branch.reach)[:MAX_BRANCHES]


def centre_line(figure: Stencil, start: Floats, end: Floats, within: Mask | None = None) -> Route:
    """Return a smooth route between two points along the middle of the figure.

    It keeps to the middle of the region `within`, where it can. Through a bulk it runs straight.
    """
    depth = figure.depth if within is None else distances(within & figure.inside)
    enough = max(min(figure.depth_at(start), figure.depth_at(end)), BULK * figure.size)
    line = np.linspace(start, end, 32)
    if sample(depth, line).min() < 0.9 * enough:
        # A grid half as fine is searched four times as fast. Its cells are the deepest of four.
        even = np.pad(np.where(figure.inside, np.maximum(depth, 0.5), 0), (0, 1))
        coarse = sliding_window_view(even, (2, 2))[::2, ::2].max(axis=(2, 3))
        ends = [np.rint(figure.pull_inside(point)).astype(int) // 2 for point in (start, end)]
        chord = cv2.line(np.zeros(coarse.shape, np.uint8), *np.array(ends).tolist(), (1,))
        aside = 2 * distances(chord == 0) / figure.size
        prices = (coarse > 0) * (1 + aside) / np.clip(coarse, 0.5, enough) ** 2
        first, last = (int(row * coarse.shape[1] + column) for column, row in ends)
        trace = _trace(_cheapest_routes(prices, first, last)[0], last)
        cells = np.column_stack(np.divmod(trace, coarse.shape[1])[::-1])
        line = np.vstack([start, 2 * cells[1:-1] + 0.5, end])
        line[1:-1] = (line[:-2] + line[1:-1] + line[2:]) / 3
    return Route(line, sample(figure.depth, line))


def _flat(figure: Stencil, point: Floats) -> int:
    column, row = np.rint(figure.pull_inside(point)).astype(int)
    return int(row * figure.inside.shape[1] + column)


def _trace(parents: list[int], pixel: int) -> Indices:
    trace = [pixel]
    while (pixel := parents[pixel]) >= 0:
        trace.append(pixel)
    return np.array(trace[::-1])


def _route(figure: Stencil, trace: Indices) -> Route:
    rows, columns = np.divmod(trace, figure.inside.shape[1])
    return Route(np.stack([columns, rows], axis=1).astype(float), figure.depth[rows, columns])


def _trunk_centre(figure: Stencil) -> Floats:
    """Return the deep point nearest the middle of the figure's bulk."""
    bulk = figure.depth[figure.inside] ** 2
    middle = bulk @ figure.pixels / bulk.sum()
    deep = figure.depth > 0.6 * figure.radius
    points = points_of(deep)
    return points[np.argmax(figure.depth[deep] - 0.5 * np.linalg.norm(points - middle, axis=1))]


def _cheapest_routes(grid: Floats, root: int, goal: int = -1) -> tuple[list[int], list[float]]:
    """Return each pixel's parent and distance, by Dijkstra's search of those that have a price.

    Plain Python finishes before SciPy or numba would have been imported.
    """
    width = grid.shape[1]
    prices = grid.ravel().tolist()
    costs = np.where(grid > 0, math.inf, -1.0).ravel().tolist()
    parents, along = [-1] * grid.size, [-1.0] * grid.size
    moves = [
        (dy * width + dx, math.hypot(dx, dy)) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy
    ]
    costs[root] = along[root] = 0.0
    queue = [(0.0, root)]
    while queue:
        cost, pixel = heapq.heappop(queue)
        if pixel == goal:
            break
        if cost > costs[pixel]:
            continue
        for move, length in moves:
            other = pixel + move
            if costs[other] > cost and (new := cost + length * prices[other]) < costs[other]:
                costs[other], parents[other], along[other] = new, pixel, along[pixel] + length
                heapq.heappush(queue, (new, other))
    return parents, along
