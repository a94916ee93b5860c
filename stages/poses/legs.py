"""Put one leg where a pose wants it, once the trunk is placed. In `Figure`'s terms."""

import cmath
import math
from typing import TypeVar

from ..puppet.model import Limb
from .figure import Figure
from .limits import MAX_KNEE_BEND
from .lying import lying_of
from .pose import Pose, of_limb
from .stance import Footing, leg_length

Value = TypeVar("Value", float, complex)

# In leg lengths: how far the top follows a foot that is out of reach, before the knee locks.
_GIVE = 0.18
_PAW_CURL = {"front": math.radians(55), "hind": math.radians(30)}
_FULL_CURL_LIFT = 0.15
_LEAST_KNEE_BEND = math.radians(2)  # a dead straight leg leaves IK to guess at rounding errors
# Shares of their pictured length.
_SHORTEST_LEG = 0.5
_SHORTEST_THIGH = 0.35


def place_leg(figure: Figure, leg: Limb, footing: Footing, pose: Pose) -> None:
    puppet = figure.puppet
    length = leg_length(puppet, leg)
    lift = of_limb(pose.lift, leg.name) * puppet.height
    ankle = lerp(figure.starts[leg.foot], footing.ankle, pose.stand) + lift * 1j
    if figure.head_on:  # lift is all that shows of a step, so it is drawn larger
        _foreshorten(figure, leg, ankle + 0.5j * lift, pose)
        return
    figure.shifts[leg.upper] = -footing.draw_down * pose.stand * 1j
    figure.stretch[leg.upper] = (lerp(1, footing.stretch, pose.stand), 1)
    ankle += of_limb(pose.step, leg.name) * puppet.height
    curl = _PAW_CURL[leg.end] * min(lift / (_FULL_CURL_LIFT * length), 1)
    paw = footing.paw * pose.stand - curl
    if pose.fold and puppet.body == "quadruped":
        ankle, paw = _fold(figure, leg, ankle, paw, pose.fold)
    swing, top = math.radians(of_limb(pose.swing, leg.name)), figure.start(leg.upper)
    ankle = top + (ankle - top) * cmath.rect(1, swing)
    pictured = abs(figure.starts[leg.foot] - figure.starts[leg.upper])
    excess = abs(ankle - top) - lerp(pictured, footing.extension, pose.stand)
    if excess > 0:
        figure.shifts[leg.upper] += cmath.rect(
            min(excess, _GIVE * length), cmath.phase(ankle - top)
        )
    _reach(figure, leg, ankle)
    figure.aim(leg.foot, figure.setup(leg.foot) * cmath.rect(1, paw + swing))


def lerp(start: Value, end: Value, share: float) -> Value:
    return start + (end - start) * share


def _reach(figure: Figure, leg: Limb, ankle: complex) -> None:
    """Two-bone IK, as a runtime will solve it."""
    upper = abs(figure.setup(leg.upper)) * figure.stretch[leg.upper][0]
    lower = abs(figure.setup(leg.lower))
    chord = ankle - figure.start(leg.upper)
    cosine = (abs(chord) ** 2 - upper**2 - lower**2) / (2 * upper * lower)
    bend = math.acos(min(max(cosine, -1), 1))
    bend = min(max(bend, _LEAST_KNEE_BEND), math.radians(MAX_KNEE_BEND))
    bend *= leg.bend * figure.puppet.forward
    thigh = cmath.rect(1, cmath.phase(chord) - cmath.phase(upper + cmath.rect(lower, bend)))
    figure.aim(leg.upper, thigh)
    figure.aim(leg.lower, (figure.end(leg.upper) - figure.start(leg.upper)) * cmath.rect(1, bend))


def _fold(
    figure: Figure, leg: Limb, ankle: complex, paw: float, fold: float
) -> tuple[complex, float]:
    """The feet go forward as the trunk sinks, the forefeet well ahead of it."""
    tuck, late = lying_of(figure.puppet).legs[leg.name], fold**2
    figure.shifts[leg.upper] = lerp(figure.shifts[leg.upper], tuck.shift, late)
    figure.stretch[leg.upper] = (lerp(figure.stretch[leg.upper][0], tuck.shorten, fold), 1)
    x = lerp(ankle.real, tuck.ankle.real, fold * (2 - fold) if leg.end == "front" else fold)
    turned = paw + math.remainder(tuck.paw - paw, math.tau) * fold
    return complex(x, lerp(ankle.imag, tuck.ankle.imag, fold)), turned


def _foreshorten(figure: Figure, leg: Limb, ankle: complex, pose: Pose) -> None:
    """Seen end on, a leg that bends only looks shorter. A sitter's thigh shortens first."""
    chord = figure.starts[leg.foot] - figure.starts[leg.upper]
    top = figure.start(leg.upper)
    share = min((top.imag - ankle.imag) / max(-chord.imag, 1), 1.1)
    upper = lower = shown = max(share, _SHORTEST_LEG)  # lower still, the floor clip hides the rest
    if figure.puppet.body == "biped":
        thigh = abs(figure.setup(leg.upper)) / leg_length(figure.puppet, leg)
        upper = max(1 - (1 - shown) / thigh, _SHORTEST_THIGH)
        lower = (shown - upper * thigh) / (1 - thigh)
    figure.stretch[leg.upper], figure.stretch[leg.lower] = (upper, 1), (lower, 1)
    figure.rotate(leg.upper, math.radians(of_limb(pose.swing, leg.name)) - figure.turn(leg.upper))
