"""Which of two limbs is nearer the camera."""

from collections.abc import Sequence

import numpy as np

from .axis import Route
from .figure import Figure


def name_sides(figure: Figure, pair: str, routes: Sequence[Route]) -> dict[str, Route]:
    """Name up to two limbs PAIR_near and PAIR_far. One alone is the near one."""
    if len(routes) == 2 and nearness(figure, *routes) < 0:
        routes = routes[::-1]
    return dict(zip((f"{pair}_near", f"{pair}_far"), routes, strict=False))


def nearness(figure: Figure, first: Route, second: Route) -> float:
    return float(np.clip((first.tip[1] - second.tip[1]) / figure.radius, -1, 1))
