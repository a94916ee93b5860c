"""Place the trunk for a pose: level, upright, or a shape with no limbs. In `Figure`'s terms."""

import math
from statistics import fmean

from ..geometry.easing import lerp
from .figure import Figure, clamp
from .legs import lowering
from .pose import Pose
from .resting import leg_at_rest, resting_trunk
from .stance import leg_length, place_trunk, stance_of

_FULL_CROUCH = 0.25  # of a leg's length
_BREATH = 0.02  # of the trunk's thickness
_STEEPEST_SEAT = math.radians(42)


def carry_trunk(figure: Figure, pose: Pose) -> None:
    """Pitch, bend and move the trunk. Everything else hangs from it."""
    character = figure.character
    lengths = [leg_length(character, leg) for leg in character.skeleton.legs]
    crouch = _FULL_CROUCH * fmean(lengths or [0]) * pose.crouch
    standing = stance_of(character).rise * pose.stand - crouch
    moved = complex(0 if character.head_on else pose.shift, pose.rise) * character.height
    figure.stretch(figure.skeleton.trunk.bones, across=1 + _BREATH * pose.breath)
    if not character.plan.upright:
        _level(figure, pose, standing, moved)
    elif character.plan.with_role("leg"):
        _upright(figure, pose, standing, moved)
    else:
        figure.turn_whole(math.radians(pose.pitch - 0.2 * pose.sway), 0j)
        figure.shift(0, moved)


def lean_of(figure: Figure, pose: Pose) -> float:
    """Return the radians by which an upright trunk leans forward. It balances over bent legs."""
    balance = 0 if figure.character.head_on else 10 * (pose.sit + 2 * pose.crouch)
    return math.radians(pose.lean - pose.pitch + balance)


def _level(figure: Figure, pose: Pose, standing: float, moved: complex) -> None:
    """Each end goes from its standing height to its resting one, and the pitch follows."""
    character, chord = figure.character, figure.chord(figure.skeleton.trunk.bones)
    resting_pitch, resting_rise = resting_trunk(character) if figure.skeleton.legs else (0, 0)
    girdles = sorted({leg.plan.girdle for leg in figure.skeleton.legs}) or ["hind"]
    front, hind = (lowering(pose, girdle, False) for girdle in (girdles[0], girdles[-1]))
    if character.head_on:
        place_trunk(figure, 0, moved + 1j * lerp(standing, resting_rise, max(front, hind / 4)))
        return
    pitch = lerp(stance_of(character).pitch * pose.stand, resting_pitch, min(front, hind))
    drop = (standing - resting_rise) * (hind - front)
    tilt = clamp(math.asin(clamp(drop / abs(chord), -1, 1)), -_STEEPEST_SEAT, _STEEPEST_SEAT)
    # The end that stays up stays over its feet, and the other reaches the ground.
    ahead = math.copysign(abs(chord) * (1 - math.cos(tilt)) / 2, drop)
    rise = lerp(standing, resting_rise, max(front, hind)) + abs(chord) * math.sin(abs(tilt)) / 2
    pitch += tilt + math.radians(pose.pitch)
    place_trunk(figure, pitch, moved + complex(ahead, rise), math.radians(pose.arch))


def _upright(figure: Figure, pose: Pose, standing: float, moved: complex) -> None:
    character, legs = figure.character, figure.character.skeleton.legs
    bones, lean = figure.skeleton.trunk.bones, lean_of(figure, pose)
    if legs:
        thigh = fmean(figure.skeleton.lengths[leg.bones[0]] for leg in legs)
        back = 0.8 * thigh * math.sin(pose.sit * math.pi / 2)
        back += pose.fold**2 * fmean(leg_at_rest(character, leg, "fold").ankle.real for leg in legs)
        rise = lerp(standing - 0.85 * thigh * pose.sit, resting_trunk(character)[1], pose.fold)
        moved += complex(0 if character.head_on else -back, rise)
        figure.rotate(0, -0.4 * lean)
    figure.shift(0, moved)
    figure.bend(bones[1:], -lean - figure.turn(0) - math.radians(pose.arch))


def trunk_middle(figure: Figure) -> complex:
    bones = figure.skeleton.trunk.bones
    return (figure.start(bones[0]) + figure.end(bones[-1])) / 2
