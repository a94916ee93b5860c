"""Which of two limbs is nearer the camera, from the picture as well as the outline.

Lengths are in trunk radii. Tone is the logarithm of lightness, so an edge is a ratio.
"""

from collections.abc import Sequence

import numpy as np

from ..geometry.arrays import Floats
from .axis import Route, unit
from .cues import Cues, weigh
from .figure import Figure

STEP = 1.5  # px on each side of a line, at which an edge along it is measured


def name_sides(figure: Figure, pair: str, routes: Sequence[Route]) -> dict[str, Route]:
    """Name up to two limbs PAIR_near and PAIR_far. One alone is the near one."""
    if len(routes) == 2 and nearness(figure, *routes) < 0:
        routes = routes[::-1]
    return dict(zip((f"{pair}_near", f"{pair}_far"), routes, strict=False))


def nearness(figure: Figure, first: Route, second: Route) -> float:
    """Return the log odds that the first limb is the nearer."""
    return float(weigh("side", side_cues(figure, first, second)))


def side_cues(figure: Figure, first: Route, second: Route) -> Cues:
    """Each cue changes sign when the limbs are exchanged."""
    radius = figure.radius
    one, other = _Limb(figure, first, second), _Limb(figure, second, first)
    lower = (first.tip[1] - second.tip[1]) / radius
    return {
        # A foot much higher than its twin is in the air, which says little.
        "stands_lower": np.tanh(lower / 0.1) * np.exp(-abs(lower) / 0.6),
        "lit": np.tanh((one.tone() - other.tone()) / 0.15),
        "uncrossed": _excess(other.crossing(), one.crossing()),
        "unbroken_hue": _excess(other.hue_step(), one.hue_step()),
        "outline_goes_on": _excess(one.continuation(), other.continuation()),
        "shades_the_crotch": _excess(_crotch_edge(one, other), _crotch_edge(other, one)),
    }


class _Limb:
    """One limb's picture, measured along it from where it parts from its twin."""

    def __init__(self, figure: Figure, route: Route, twin: Route) -> None:
        self.figure, self.route, self.radius = figure, route, figure.radius
        fork = route.fork(twin)
        rest, others = route.part(fork), twin.part(twin.fork(route))
        gaps = np.linalg.norm(rest.points[:, None] - others.points, axis=2)
        apart = (gaps - others.radii).min(axis=1) > rest.radii * 0.9
        apart &= rest.radii < 0.5 * self.radius
        parting = int(np.argmax(apart)) if apart.any() else len(apart) // 2
        self.parting = fork + parting
        self.heading = unit(self.place(0.5) - self.place(0))
        towards_twin = others.points[np.argmin(gaps[parting])] - rest.points[parting]
        self.inwards = _across(self.heading, towards_twin)

    def place(self, distance: float) -> Floats:
        return self.route.at(self.route.along[self.parting] + distance * self.radius)

    def stretch(self, start: float, stop: float) -> Route:
        origin = self.route.along[self.parting]
        first, last = (self.route.index(origin + each * self.radius) for each in (start, stop))
        return self.route.part(first, last + 1)

    def tone(self) -> float:
        """The top of a far limb lies in the body's shadow."""
        return float(_sample(self.figure.tone, self.stretch(-0.3, 0).points).mean())

    def hue_step(self) -> float:
        """A far limb shows its inner side, which is often another colour than the flank."""
        hues = _sample(self.figure.hue, self.stretch(-0.7, 0.3).points)
        return float(np.linalg.norm(hues[5:] - hues[:-5], axis=1).max(initial=0))

    def crossing(self) -> float:
        """Return the strongest edge right across the limb's top: the outline of what hides it."""
        top = self.stretch(-0.6, 0.3)
        offsets = np.linspace(-1, 1, 7)[:, None] * min(0.9 * top.radii[-1], 0.2 * self.radius)
        steps = []
        for slant in (-1.5, -0.7, 0, 0.7, 1.5):
            lines = top.points[:, None] + offsets * (self.inwards + slant * self.heading)
            edge = self.edge(lines, unit(self.heading - slant * self.inwards))
            steps.append(np.median(edge, axis=1))
        return _strongest(np.array(steps))

    def continuation(self) -> float:
        """Return how strongly the limb's inner outline runs on into the body, over its twin."""
        start = self.place(0) + self.inwards * self.route.radii[self.parting]
        reach = np.linspace(0.05, 0.5, 12)[:, None] * self.radius
        lines = [
            start + shift * self.inwards + reach * (flare * self.inwards - self.heading)
            for flare in (-0.1, 0.1, 0.3, 0.5)
            for shift in (-STEP, 0, STEP)
        ]
        return _strongest(np.median(self.edge(np.array(lines), self.inwards), axis=1))

    def edge(self, points: Floats, normal: Floats) -> Floats:
        """Return how much darker the picture gets across each point, along the normal."""
        tone = self.figure.tone
        return _sample(tone, points - STEP * normal) - _sample(tone, points + STEP * normal)


def _crotch_edge(limb: _Limb, twin: _Limb) -> float:
    """Return the strongest edge that rises from the crotch, leaning over and shading the twin."""
    up = unit(-limb.heading - twin.heading)
    middle = (limb.place(0.2) + twin.place(0.2)) / 2 + np.arange(-5, limb.radius)[:, None] * up
    gap = np.flatnonzero(_sample(limb.figure.depth, middle) == 0)
    apex = middle[gap[-1] if len(gap) else 0]
    over = _across(up, twin.place(0.2) - limb.place(0.2))
    angles = np.radians(np.arange(0, 81, 10))[:, None]
    rays = np.cos(angles) * up + np.sin(angles) * over
    points = apex + np.linspace(3, 0.45 * limb.radius, 10)[:, None, None] * rays
    edges = limb.edge(points, np.cos(angles) * over - np.sin(angles) * up)
    return float(edges.mean(axis=0).max(initial=0))


def _strongest(steps: Floats) -> float:
    """What hides a limb also shades it, so an edge that brightens counts for half."""
    return float(max(steps.max(), -0.5 * steps.min()))


def _excess(first: float, second: float) -> float:
    return 2.5 * (first - second) / (first + second + 0.03)


def _across(direction: Floats, towards: Floats) -> Floats:
    normal = np.array([direction[1], -direction[0]])
    return normal if normal @ towards >= 0 else -normal


def _sample(values: Floats, points: Floats) -> Floats:
    height, width = values.shape[:2]
    columns, rows = np.moveaxis(np.clip(np.rint(points), 0, (width - 1, height - 1)), -1, 0)
    return values[rows.astype(int), columns.astype(int)]
