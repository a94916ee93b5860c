"""A quadruped seen from the front, whose head lies over its body."""

import numpy as np

from ..geometry.arrays import Floats
from .axis import Axis, Route
from .figure import Figure
from .head import dark_spots
from .parts import distinct
from .reading import Reading

NAMES = ("front_near", "front_far", "hind_near", "hind_far")


def read_front(axis: Axis, head: Route | None) -> Reading:
    """The lowest feet are the nearest, so they are the front ones."""
    figure, radius = axis.figure, axis.figure.radius
    head = head or axis.route_to(_nose(axis))
    others = [each for each in axis.branches if np.hypot(*(each.tip - head.tip)) > 0.6 * radius]
    level = axis.root[1] + max(0.55 * (figure.pixels[-1, 1] - axis.root[1]), radius)
    low = [each for each in others if each.tip[1] > level and each.reach > 0.2 * radius]
    legs = sorted(distinct(low, radius), key=lambda leg: -leg.tip[1])
    limbs: dict[str, Route] = dict(zip(NAMES, legs, strict=False))
    for branch in others[::-1]:
        raised = branch.tip[1] < axis.root[1] and np.hypot(*(branch.tip - head.tip)) > 1.9 * radius
        if raised and branch.reach > 0.6 * radius:
            limbs["tail"] = branch
    return Reading(axis, head, limbs, frontal=True)


def _nose(axis: Axis) -> Floats:
    """Return a round dark spot, and failing that, the middle of the topmost bulk."""
    figure, radius = axis.figure, axis.figure.radius
    depth = figure.depth[figure.inside]
    x, y = figure.pixels.T
    top = figure.pixels[np.argmax(6 * np.minimum(depth, 0.5 * radius) - y)]
    away = np.hypot(0.7 * (x - top[0]), y - top[1] - 0.5 * radius) / radius
    merit = 8 * _round_spots(figure)[figure.inside] - np.minimum(away, 2)
    return figure.pixels[np.argmax(merit - 3 * (depth < 0.08 * radius))]


def _round_spots(figure: Figure) -> Floats:
    """A nose is darker than all around it. The shadow between two legs is a line."""
    spots = dark_spots(figure, zoom=1.7)
    angles = np.linspace(0, 2 * np.pi, 8, endpoint=False)
    steps = np.rint(0.25 * figure.radius * np.stack([np.cos(angles), np.sin(angles)], axis=1))
    around = np.max([np.roll(spots, step, axis=(0, 1)) for step in steps.astype(int)], axis=0)
    return np.maximum(spots - around, 0)
