"""How a quadruped lies: on its belly, forelegs out in front, hind legs tucked under."""

import cmath
import math
from dataclasses import dataclass
from functools import lru_cache

from ..puppet.model import Limb, Puppet
from .figure import Figure
from .stance import place_trunk, stance_of

# The spine tips back from its standing slope, so that the hindquarters reach the floor too.
_CHEST_UP = math.radians(7)
_STEEPEST = math.radians(10)
_FORELEG = cmath.rect(1, math.radians(-6))
_FORELEG_EXTENSION = 0.997
_FLAT_PAW = cmath.rect(1, math.radians(-10))
# One bone runs from hip to hock. The stifle between them folds, so that bone shortens.
_HAUNCH = cmath.rect(0.55, math.radians(-104))
_HOCK_DEPTH = 0.28  # lower legs; its crease is under the floor, and the paw comes up from there
_THICKEST = 0.05  # body heights; a leg's radius past this is fur, or its twin
_FAR_ELBOW = 0.035  # body heights
_FAR_AHEAD = 0.12  # of the lower leg's length, so that a far paw shows past the near one


@dataclass(frozen=True)
class Tuck:
    shift: complex  # of the leg's top, from where the trunk carries it
    shorten: float  # the upper bone's stretch
    ankle: complex
    paw: float  # its turn from the picture


@dataclass(frozen=True)
class Lying:
    pitch: float
    rise: float
    legs: dict[str, Tuck]


@lru_cache(maxsize=32)
def lying_of(puppet: Puppet) -> Lying:
    figure = Figure(puppet)
    slope, middle = cmath.phase(figure.setup(0)), (figure.starts[0] + figure.ends[0]).imag / 2
    standing = slope + stance_of(puppet).pitch
    pitch = 0 if figure.head_on else min(max(standing + _CHEST_UP, 0), _STEEPEST) - slope
    rise = min(puppet.belly - middle, 0)
    place_trunk(figure, pitch, complex(0, rise))
    return Lying(pitch, rise, {leg.name: _tuck(figure, leg) for leg in puppet.legs})


def _tuck(figure: Figure, leg: Limb) -> Tuck:
    upper, lower = abs(figure.setup(leg.upper)), abs(figure.setup(leg.lower))
    puppet, top = figure.puppet, figure.start(leg.upper)
    radius = min(leg.radius, _THICKEST * puppet.height)
    x = top.real + _FAR_AHEAD * lower * (leg.side == "far")
    if leg.end == "front":
        # The leg turns at the elbow, which is where it meets the floor.
        inside = min(max(top.imag - radius, 0), 0.6 * upper)
        length = _FORELEG_EXTENSION * (upper + lower)
        ankle = complex(x + length - 0.6 * inside, radius)
        # The far elbow sits higher, where it closes the gap between the legs.
        raised = 1j * _FAR_ELBOW * puppet.height * (leg.side == "far")
        moved, shorten = ankle - length * _FORELEG + raised, 1.0
    else:
        hock = complex(x + upper * _HAUNCH.real, -_HOCK_DEPTH * lower)
        rise = min(radius - hock.imag, 0.9 * lower)
        ankle = hock + complex(math.sqrt(lower**2 - rise**2), rise)
        moved, shorten = hock - upper * _HAUNCH, abs(_HAUNCH)
    return Tuck(moved - top, shorten, ankle, cmath.phase(_FLAT_PAW / figure.setup(leg.foot)))
