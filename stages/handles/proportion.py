"""Placing a chain's inner joints by their shares of its length."""

from itertools import pairwise

import numpy as np

from ..geometry.arrays import Floats, Points
from ..model.chains import Chain, Segment
from .axis import Route
from .figure import Figure, nearest

BONE = {"neck": 0.75, "tail": 0.5}  # trunk radii: the length that earns an optional bone


def inner_joints(
    chain: Chain, joints: dict[str, Floats], route: Route | None, figure: Figure
) -> dict[str, Floats]:
    """Return the chain's joints that are not in `joints`, along the route between the others."""
    known = [name for name in chain.joints if name in joints]
    found = {}
    for start, end in pairwise(known):
        points = _between(route, joints[start], joints[end])
        line = Route(points, np.zeros(len(points)))
        segments = list(chain.segments[chain.joints.index(start) : chain.joints.index(end)])
        segments = _kept(segments, round(line.length / figure.radius / BONE.get(chain.role, 1)))
        shares = np.cumsum([segment.share for segment in segments])
        for segment, share in zip(segments[1:], shares / shares[-1], strict=False):
            found[segment.start] = line.at(share * line.length)
    return found


def _kept(segments: list[Segment], count: int) -> list[Segment]:
    optional = [segment for segment in segments[1:] if segment.optional]
    spare = max(count - len(segments) + len(optional), 0)
    return [segment for segment in segments if segment not in optional[spare:]]


def _between(route: Route | None, start: Floats, end: Floats) -> Points:
    if route:
        points = route.points[nearest(route.points, start) : nearest(route.points, end) + 1]
        if len(points) > 3:
            return points + np.linspace(start - points[0], end - points[-1], len(points))
    return np.linspace(start, end, 50)
