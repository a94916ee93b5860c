"""A quadruped seen from the front, whose head lies over its body."""

import numpy as np

from .axis import Axis, Route
from .parts import distinct
from .reading import Reading


def read_front(axis: Axis, head: Route | None) -> Reading:
    """The lowest feet are the nearest, so they are the front ones."""
    figure, radius = axis.figure, axis.figure.radius
    level = axis.root[1] + max(0.55 * (figure.pixels[-1, 1] - axis.root[1]), radius)
    low = [each for each in axis.branches if each.tip[1] > level and each.reach > 0.2 * radius]
    legs = distinct(low, radius)
    legs.sort(key=lambda leg: -leg.tip[1])
    names = ("front_near", "front_far", "hind_near", "hind_far")
    return Reading(axis, head or _face(axis), dict(zip(names, legs, strict=False)), frontal=True)


def _face(axis: Axis) -> Route:
    figure = axis.figure
    depth = figure.depth[figure.inside]
    skull = figure.pixels[
        np.argmax(2 * np.minimum(depth, 0.6 * figure.radius) - figure.pixels[:, 1])
    ]
    nose = skull + (0, 0.5 * figure.depth_at(skull))
    neck = axis.route_to(skull)
    face = np.linspace(skull, nose, 10)
    return Route(
        np.vstack([neck.points, face]), np.concatenate([neck.radii, np.full(10, neck.radii[-1])])
    )
