"""How a quadruped lies: on its belly, forelegs out in front, hind legs tucked under."""

import cmath
import math
from dataclasses import dataclass
from functools import lru_cache

from ..puppet.model import Limb, Puppet
from .figure import Figure
from .stance import place_trunk, stance_of

_SINK = 0.95  # of the belly's depth is left between the spine and the floor
_CHEST_UP = math.radians(4)
_FORELEG = cmath.rect(1, math.radians(-6))
_FORELEG_EXTENSION = 0.997
_FLAT_PAW = cmath.rect(1, math.radians(-10))
# One bone runs from hip to hock. The stifle between them folds, so that bone shortens.
_HAUNCH = cmath.rect(0.5, math.radians(-130))
_HOCK_BEHIND = 0.3  # of that bone's length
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
    pitch = 0 if figure.head_on else stance_of(puppet).pitch + _CHEST_UP
    middle = (figure.starts[0] + figure.ends[0]).imag / 2
    rise = min(_SINK * puppet.belly - middle, 0)
    place_trunk(figure, pitch, complex(0, rise))
    return Lying(pitch, rise, {leg.name: _tuck(figure, leg) for leg in puppet.legs})


def _tuck(figure: Figure, leg: Limb) -> Tuck:
    upper, lower = abs(figure.setup(leg.upper)), abs(figure.setup(leg.lower))
    top = figure.start(leg.upper)
    x = top.real + _FAR_AHEAD * lower * (leg.side == "far")
    if leg.end == "front":
        # The leg turns at the elbow, which is where it meets the floor.
        inside = min(max(top.imag - leg.radius, 0), 0.6 * upper)
        length = _FORELEG_EXTENSION * (upper + lower)
        ankle = complex(x + length - 0.6 * inside, leg.radius)
        moved, shorten = ankle - length * _FORELEG, 1.0
    else:
        hock = complex(x - _HOCK_BEHIND * upper, 1.2 * leg.radius)
        ankle, moved, shorten = hock + lower, hock - upper * _HAUNCH, abs(_HAUNCH)
    return Tuck(moved - top, shorten, ankle, cmath.phase(_FLAT_PAW / figure.setup(leg.foot)))
