"""How the subject would stand, whatever it was doing in the picture. In `Figure`'s terms."""

import cmath
import math
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

from ..puppet.model import Limb, Puppet
from .figure import Figure
from .limits import knee_bend

# In body heights. The camera looks down a little, so a planted foot may be this far up the picture.
_PERSPECTIVE = 0.06
# In leg lengths: how far a standing foot may be from under its leg; and how far a leg that the
# picture shows short may be drawn down, and then lengthened, to reach the ground.
_SPREAD = 0.14
_MAX_DRAW_DOWN = 0.08
_MAX_LENGTHENING = 0.35
_SPINE_SLOPES = (math.radians(-6), math.radians(14))  # levelling makes none steeper than these
_MAX_NECK_RAISE = 45
_PLANTED_TILT = math.radians(40)
_PAW_FORWARD = cmath.rect(1, math.radians(-75))


@dataclass(frozen=True)
class _Build:
    knee: tuple[float, float]  # least and most degrees of bend when standing
    lean: tuple[float, float]  # of the foot ahead of the leg's top, in leg lengths


_FORELEG = _Build(knee=(8, 10), lean=(-0.06, 0.06))
_HIND_LEG = _Build(knee=(12, 40), lean=(-0.2, 0.02))
_BIPED_LEG = _Build(knee=(9, 12), lean=(-0.05, 0.02))


@dataclass(frozen=True)
class Footing:
    ankle: complex
    extension: float  # from the leg's top to its ankle
    draw_down: float  # of the leg's top
    stretch: float  # of the upper bone
    paw: float  # its turn from the picture
    centre: float  # the x that a stride is centred on


@dataclass(frozen=True)
class Stance:
    pitch: float  # of the trunk, about its middle
    rise: float
    feet: dict[str, Footing]


@lru_cache(maxsize=32)
def stance_of(puppet: Puppet) -> Stance:
    """Level the trunk until both ends reach the ground on unbent legs, and put the feet down."""
    figure = Figure(puppet)
    if not puppet.legs or figure.head_on:
        return Stance(0, 0, {leg.name: _as_pictured(figure, leg) for leg in puppet.legs})
    ends = [[leg for leg in puppet.legs if leg.end == end] for end in ("hind", "front")]
    ends = [pair for pair in ends if pair]
    floors = [_floor(figure, pair) for pair in ends]
    pitch = rise = 0.0
    slope = cmath.phase(figure.setup(0))
    least, most = min(_SPINE_SLOPES[0] - slope, 0), max(_SPINE_SLOPES[1] - slope, 0)
    span = [fmean(figure.starts[leg.upper].real for leg in pair) for pair in ends]
    for _ in range(4):  # pitching moves the tops along arcs, so this converges by steps
        if span[-1] - span[0] > _PERSPECTIVE * puppet.height:
            hind, front = _gaps(figure, ends, floors)
            pitch = _clamp(pitch - math.atan2(front - hind, span[1] - span[0]), least, most)
            place_trunk(figure, pitch, complex(0, rise))
        rise -= min(_gaps(figure, ends, floors))
        place_trunk(figure, pitch, complex(0, rise))
    feet = {
        leg.name: _footing(figure, leg, pair, floor)
        for pair, floor in zip(ends, floors, strict=True)
        for leg in pair
    }
    return Stance(pitch, rise, feet)


def place_trunk(figure: Figure, pitch: float, shift: complex) -> None:
    """Pitch the root bone about its middle, and move it."""
    half = figure.setup(0) / 2
    figure.rotations[0] = pitch
    figure.shifts[0] = shift + half - half * cmath.rect(1, pitch)


def leg_length(puppet: Puppet, leg: Limb) -> float:
    """From the top to the ankle, along the bones."""
    return puppet.bones[leg.upper].length + puppet.bones[leg.lower].length


def neck_raise(puppet: Puppet, least: float) -> float:
    """Return the degrees that bring a low neck up towards `least` degrees above level."""
    figure = Figure(puppet)
    if not puppet.has("neck") or figure.head_on:
        return 0
    pictured = math.degrees(cmath.phase(figure.setup(puppet.index("neck"))))
    return _clamp(least - pictured, 0, _MAX_NECK_RAISE)


def _gaps(figure: Figure, ends: list[list[Limb]], floors: list[float]) -> list[float]:
    """How far the longer leg of each end is from reaching its floor."""
    soles = [min(_lowest_sole(figure, leg, pair) for leg in pair) for pair in ends]
    return [sole - floor for sole, floor in zip(soles, floors, strict=True)]


def _as_pictured(figure: Figure, leg: Limb) -> Footing:
    ankle = figure.starts[leg.foot]
    return Footing(ankle, abs(ankle - figure.starts[leg.upper]), 0, 1, 0, ankle.real)


def _floor(figure: Figure, pair: list[Limb]) -> float:
    """The height at which this end's foot joints rest."""
    lowest = min(figure.ends[leg.foot].imag for leg in figure.puppet.legs)
    ground = _clamp(lowest, 0, _PERSPECTIVE * figure.puppet.height / 2)
    planted = [figure.ends[leg.foot].imag for leg in pair if _is_planted(figure, leg, ground)]
    return min(planted, default=ground)


def _is_planted(figure: Figure, leg: Limb, floor: float) -> bool:
    low = figure.ends[leg.foot].imag < floor + _PERSPECTIVE * figure.puppet.height
    return low and abs(cmath.phase(figure.setup(leg.lower) / -1j)) < _PLANTED_TILT


def _build(puppet: Puppet, leg: Limb) -> _Build:
    if puppet.body == "biped":
        return _BIPED_LEG
    return _FORELEG if leg.end == "front" else _HIND_LEG


def _extension(puppet: Puppet, leg: Limb) -> float:
    bend = math.radians(_clamp(knee_bend(puppet, leg), *_build(puppet, leg).knee))
    return abs(puppet.bones[leg.upper].length + cmath.rect(puppet.bones[leg.lower].length, bend))


def _paw_turn(figure: Figure, leg: Limb) -> float:
    """A planted paw stays as it is. One in the air is brought under its leg."""
    if _is_planted(figure, leg, _floor(figure, [leg]) + _PERSPECTIVE * figure.puppet.height):
        return 0.0
    return cmath.phase(_PAW_FORWARD / figure.setup(leg.foot))


def _paw_height(figure: Figure, leg: Limb) -> float:
    return -(figure.setup(leg.foot) * cmath.rect(1, _paw_turn(figure, leg))).imag


def _centre(figure: Figure, leg: Limb, pair: list[Limb]) -> float:
    puppet = figure.puppet
    lean = fmean((figure.starts[p.foot] - figure.starts[p.upper]).real for p in pair)
    lean = _clamp(lean, *(share * leg_length(puppet, leg) for share in _build(puppet, leg).lean))
    middle = fmean(figure.start(other.upper).real for other in pair)
    return 0.7 * figure.start(leg.upper).real + 0.3 * middle + lean


def _standing_x(figure: Figure, leg: Limb, pair: list[Limb]) -> float:
    centre, spread = _centre(figure, leg, pair), _SPREAD * leg_length(figure.puppet, leg)
    if leg.copied and (twin := figure.puppet.twin(leg)):  # it steps out from behind
        x = _standing_x(figure, twin, pair)
        return x + (spread if leg.end == "hind" else -spread)
    return _clamp(figure.starts[leg.foot].real, centre - spread, centre + spread)


def _lowest_sole(figure: Figure, leg: Limb, pair: list[Limb]) -> float:
    top = figure.start(leg.upper)
    extension, aside = _extension(figure.puppet, leg), _standing_x(figure, leg, pair) - top.real
    drop = math.sqrt(max(extension**2 - aside**2, extension**2 / 4))
    return top.imag - drop - _paw_height(figure, leg)


def _footing(figure: Figure, leg: Limb, pair: list[Limb], floor: float) -> Footing:
    puppet = figure.puppet
    sole = _lowest_sole(figure, leg, pair)
    short = sole - floor - _PERSPECTIVE * puppet.height / 2 * (leg.side == "far")
    draw_down = _clamp(short, 0, _MAX_DRAW_DOWN * leg_length(puppet, leg))
    longer = _clamp(short - draw_down, 0, _MAX_LENGTHENING * leg_length(puppet, leg))
    height = max(sole - draw_down - longer, floor) + _paw_height(figure, leg)
    return Footing(
        ankle=complex(_standing_x(figure, leg, pair), height),
        extension=_extension(puppet, leg) + longer,
        draw_down=draw_down,
        stretch=1 + longer / puppet.bones[leg.upper].length,
        paw=_paw_turn(figure, leg),
        centre=_centre(figure, leg, pair),
    )


def _clamp(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)
