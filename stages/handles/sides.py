"""Which of two limbs is nearer the camera, from the picture as well as the outline."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from .axis import Route
from .cues import Cues, weigh
from .figure import Figure

SHADE = 8.0  # added to lightness before its logarithm, so that noise in black counts for little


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
    tone = np.log(figure.blurred(figure.colours[..., 0], 0.8) + SHADE)
    one, other = _Limb(figure, tone, first, second), _Limb(figure, tone, second, first)
    lower = (first.tip[1] - second.tip[1]) / radius

    def ratio(a: float, b: float, floor: float) -> float:
        return (a - b) / (a + b + floor)

    return {
        # A foot much higher than its twin is in the air, which says little.
        "stands_lower": float(np.tanh(lower / 0.1) * np.exp(-abs(lower) / 0.6)),
        "longer": float(np.tanh((first.length - second.length) / (0.4 * radius))),
        "lit_at_top": float(np.tanh((one.lightness(-0.1, 0.3) - other.lightness(-0.1, 0.3)) / 0.3)),
        "lit_below": float(np.tanh((one.lightness(0.3, 1) - other.lightness(0.3, 1)) / 0.3)),
        "uncrossed": 3 * ratio(other.crossing(), one.crossing(), 0.03),
        "outline_goes_on": 3 * ratio(one.continuation(), other.continuation(), 0.03),
        "wider": 5 * ratio(one.width(), other.width(), 0),
    }


class _Limb:
    """One limb's picture, measured from the crotch, where it parts from its twin."""

    def __init__(self, figure: Figure, tone: Floats, route: Route, twin: Route) -> None:
        self.figure, self.tone, self.route, self.radius = figure, tone, route, figure.radius
        fork = route.fork(twin)
        rest, others = route.part(fork), twin.part(twin.fork(route))
        gaps = np.linalg.norm(rest.points[:, None] - others.points, axis=2)
        apart = (gaps - others.radii).min(axis=1) > rest.radii * 0.9
        apart &= rest.radii < 0.5 * self.radius
        crotch = int(np.argmax(apart)) if apart.any() else len(apart) // 2
        self.crotch = route.along[fork + crotch]
        self.towards_twin = others.points[np.argmin(gaps[crotch])] - rest.points[crotch]

    def lightness(self, start: float, stop: float) -> float:
        return float(self._sample(self._stretch(start, stop).points).mean())

    def width(self) -> float:
        return float(self._stretch(0, 0.6).radii.mean())

    def crossing(self) -> float:
        """Return the strongest edge right across the limb's top: the outline of what hides it."""
        top = self._stretch(-0.6, 0.3)
        along = self._heading()
        across = np.array([along[1], -along[0]])
        reach = 0.7 * min(top.radii[-1] * 1.3, 0.3 * self.radius)
        steps = []
        for slant in (-1.5, -0.7, 0, 0.7, 1.5):
            line = np.linspace(-reach, reach, 7)[:, None] * (across + slant * along)
            normal = 1.5 * (along - slant * across) / np.hypot(1, slant)
            points = top.points[:, None] + line
            # What hides a limb also shades it, so the edge is darker on the limb's side.
            step = self._sample(points - normal) - self._sample(points + normal)
            steps.append(np.median(step, axis=1))
        return float(max(np.max(steps), -0.5 * np.min(steps)))

    def continuation(self) -> float:
        """Return how strongly the limb's inner outline runs on into the body, over its twin."""
        index = self.route.index(self.crotch)
        along = self._heading()
        across = np.array([along[1], -along[0]])
        across *= np.sign(across @ self.towards_twin) or 1
        start = self.route.points[index] + across * self.route.radii[index]
        steps = []
        for flare in (-0.1, 0.1, 0.3, 0.5):
            line = start + np.linspace(0.05, 0.5, 12)[:, None] * self.radius * (
                flare * across - along
            )
            for shift in (-1.5, 0, 1.5):
                points = line + shift * across
                steps.append(
                    np.median(
                        self._sample(points - 1.5 * across) - self._sample(points + 1.5 * across)
                    )
                )
        return float(max(max(steps), -0.5 * min(steps)))

    def _heading(self) -> Floats:
        upper = self._stretch(0, 0.5)
        chord = upper.tip - upper.points[0]
        return chord / np.hypot(*chord) if chord.any() else np.array([0.0, 1.0])

    def _stretch(self, start: float, stop: float) -> Route:
        first, last = (self.route.index(self.crotch + each * self.radius) for each in (start, stop))
        return self.route.part(first, last + 1)

    def _sample(self, points: Floats) -> Floats:
        height, width = self.tone.shape
        columns, rows = np.moveaxis(np.clip(np.rint(points), 0, (width - 1, height - 1)), -1, 0)
        return self.tone[rows.astype(int), columns.astype(int)]
