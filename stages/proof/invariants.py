"""What must hold of any weights, whatever the shape."""

import numpy as np

from ..geometry.arrays import Floats

BOUND_TOLERANCE = 1e-9
PARTITION_TOLERANCE = 1e-6


def broken_invariant(weights: Floats) -> str | None:
    """Say what is wrong with weights (n, h), if anything.

    >>> broken_invariant(np.array([[0.5, 0.25]]))
    'miss a sum of 1 by 0.25'
    """
    if not np.isfinite(weights).all():
        return "are not all numbers"
    if weights.min() < -BOUND_TOLERANCE or weights.max() > 1 + BOUND_TOLERANCE:
        return f"run from {weights.min():g} to {weights.max():g}, outside 0 to 1"
    error = np.abs(weights.sum(axis=1) - 1).max()
    return f"miss a sum of 1 by {error:g}" if error > PARTITION_TOLERANCE else None
