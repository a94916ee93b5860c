"""The figures that the report gives for a placement, measured over the part's own pixels."""

from math import log, radians
from typing import NamedTuple

import numpy as np

from . import warps
from .frame import Image
from .layers import Layer
from .part import Part
from .placement import Placement

UNCOVERED = np.zeros((0, 0, 4), np.float32)


class Figures(NamedTuple):
    residual: float
    unexplained: float
    off_canvas: float
    footprint: float
    visible: float
    visible_residual: float


def measure(layer: Layer, front: Image = UNCOVERED) -> Figures:
    """`front` is the picture that covers the layer's box."""
    corner = complex(layer.box[1].start, layer.box[0].start)
    return _measure(layer.part, layer.place, layer.frame.plain, front, corner)


def _measure(part: Part, place: Placement, plain: Image, front: Image, corner: complex) -> Figures:
    start = complex(place.apply(0.5 + 0.5j - part.mass_centre))
    sums = warps.compare_pixels(part.straight, start, place.spin, plain, front, corner)
    error, unexplained, outside, material, visible, visible_error = sums
    return Figures(
        error / part.area,
        unexplained / part.area,
        outside / part.area,
        material * place.scale**2,
        visible / part.area,
        visible_error / visible if visible else error / part.area,
    )


def self_similarity(part: Part) -> float:
    """Return how much worse the part matches itself at its worst turn than unturned."""
    plain, residuals = part.straight * np.float32(1 / 255), []
    for angle in map(radians, range(0, 360, 30)):
        about_box = Placement(part.box_centre.real, part.box_centre.imag, angle, log(1))
        centre = complex(about_box.apply(part.mass_centre - part.box_centre))
        place = about_box._replace(x=centre.real, y=centre.imag)
        residuals.append(_measure(part, place, plain, UNCOVERED, 0j).residual)
    return max(residuals[1:]) - residuals[0]
