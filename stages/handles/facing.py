"""Which way a quadruped faces."""

import numpy as np

from .parts import head_reach
from .reading import Reading


def facing_odds(right: Reading, left: Reading) -> float:
    """Return the log odds that the first reading of a figure is right, and not its mirror's."""
    return 4 * (_merit(right) - _merit(left))


def _merit(reading: Reading) -> float:
    axis, radius = reading.axis, reading.axis.figure.radius
    return max(head_reach(branch, radius) for branch in axis.branches)


def frontal_odds(reading: Reading) -> float:
    """Return the log odds that the animal faces the camera: its bulk is then tall and narrow."""
    figure = reading.axis.figure
    bulk = figure.pixels[figure.depth[figure.inside] > 0.3 * figure.radius]
    width = np.ptp(bulk[:, 0]) / figure.radius
    return float(6 * (2.4 - width))
