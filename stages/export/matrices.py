"""Affine maps of the plane, (..., 2, 3), as rigc's runtime gives bones."""

import numpy as np

from ..geometry.arrays import Floats


def relative(parents: Floats, children: Floats) -> Floats:
    """Return each child in its parent's space. A flat parent is inverted as far as it can be."""
    offsets = children - parents * (0, 0, 1)
    return np.linalg.pinv(parents[..., :2]) @ offsets


def chained(parents: Floats, children: Floats) -> Floats:
    """Invert `relative`."""
    return parents[..., :2] @ children + parents * (0, 0, 1)
