"""Where a part lies, and the windows that it is searched in.

Points are complex numbers, x right and y down, so a positive angle turns clockwise. A pixel's
centre is half a pixel from its top left corner.
"""

from cmath import rect
from dataclasses import dataclass
from functools import cached_property
from math import ceil, exp, inf, log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import UsageError

SCALES_PER_OCTAVE = 3
ROTATION_STEP = 15
SCALE_LIMITS = (1 / 64, 64)


class Placement(NamedTuple):
    x: float  # of the part's centre of mass
    y: float
    angle: float  # radians
    log_scale: float

    @property
    def centre(self) -> complex:
        return complex(self.x, self.y)

    @property
    def scale(self) -> float:
        return exp(self.log_scale)

    @property
    def spin(self) -> complex:
        return rect(self.scale, self.angle)

    def apply(self, offsets: NDArray[np.complex128] | complex) -> NDArray[np.complex128]:
        """Take offsets from the part's centre of mass to points of the frame."""
        return np.asarray(self.centre + self.spin * offsets)


@dataclass(frozen=True)
class Windows:
    scale: tuple[float, float] = (0.5, 2.0)
    rotation: tuple[float, float] = (-180.0, 180.0)  # degrees

    def __post_init__(self) -> None:
        (small, large), (first, last) = self.scale, self.rotation
        if not SCALE_LIMITS[0] <= small <= large <= SCALE_LIMITS[1]:
            raise UsageError(
                f"--scale is {small:g},{large:g}; give min,max in that order, each from "
                f"{SCALE_LIMITS[0]:g} to {SCALE_LIMITS[1]:g}."
            )
        if not (0 <= last - first <= 360 and abs(first) <= 1e6):
            raise UsageError(
                f"--rotation is {first:g},{last:g}; give min,max in that order, at most 360 apart."
            )

    @property
    def full_turn(self) -> bool:
        return self.rotation[1] - self.rotation[0] == 360

    @property
    def scales(self) -> NDArray[np.float64]:
        octaves = log2(self.scale[1] / self.scale[0])
        if octaves * SCALES_PER_OCTAVE < 1:
            return np.sqrt([self.scale[0] * self.scale[1]])
        return np.geomspace(*self.scale, ceil(octaves * SCALES_PER_OCTAVE) + 1)

    @cached_property
    def angles(self) -> NDArray[np.float64]:
        steps = ceil((self.rotation[1] - self.rotation[0]) / ROTATION_STEP)
        return np.radians(np.linspace(*self.rotation, steps + 1)[: steps + (not self.full_turn)])

    @cached_property
    def limits(self) -> NDArray[np.float64]:
        """The least, then the greatest, of each number of a placement: (2, 4)."""
        angles = (-inf, inf) if self.full_turn else np.radians(self.rotation)
        return np.column_stack([(-inf, inf), (-inf, inf), angles, np.log(self.scale)])
