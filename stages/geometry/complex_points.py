"""Points as complex numbers, x + iy, which a product turns and scales."""

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats

Complex = NDArray[np.complex128]


def as_complex(points: Floats) -> Complex:
    """Return points (..., 2) as x + iy."""
    return points[..., 0] + 1j * points[..., 1]


def as_points(numbers: Complex) -> Floats:
    """Return x + iy as points (..., 2)."""
    return np.stack([numbers.real, numbers.imag], axis=-1)
