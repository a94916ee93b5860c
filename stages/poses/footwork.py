"""Read from any postures when each foot is planted, and how fast the ground must pass."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Mask
from ..geometry.complex_points import as_complex
from ..model.character import Character
from ..model.kinematics import Posture
from .stance import stance_of

# In body heights above its floor: a foot is planted below the first, and has taken a step if it
# was above the second.
_PLANTED = 0.004
_LIFTED = 0.015
_LEAST_SPEED = 0.02  # body heights a second
_AGREEMENT = 0.6  # the share of planted time for which the feet must go back, to be travelling


@dataclass(frozen=True, eq=False)
class Footwork:
    contacts: Mask  # (k, legs)
    landings: tuple[tuple[float, str], ...]  # each time and leg
    speed: float  # view units a second, forwards


def footwork(character: Character, times: Floats, postures: Posture, loop: bool) -> Footwork:
    """Return the contacts, the landings, and the mean speed at which planted feet go back."""
    legs, feet, forward = character.skeleton.legs, stance_of(character).feet, character.forward
    contacts, landings = np.zeros((len(times), len(legs)), bool), []
    speeds, spans = [np.empty(0)], [np.empty(0)]
    for column, leg in enumerate(legs):
        foot, footing = leg.bones[-1], feet[leg.name]
        spins = np.exp(1j * forward * postures.turns[:, foot])
        ankles = as_complex(postures.origins[:, foot] * (forward, 1))
        soles = ankles[:, None] + spins[:, None] * footing.sole.hull
        heights = (soles.imag.min(axis=1) - footing.floor) / character.height
        contacts[:, column] = planted = heights < _PLANTED
        landings += [(float(times[index]), leg.name) for index in _landings(heights, loop)]
        toes = (ankles + spins * footing.sole.toe(footing.paw)).real
        held = planted[1:] & planted[:-1]
        speeds.append((-np.diff(toes) / np.diff(times))[held])
        spans.append(np.diff(times)[held])
    speed = _travel_speed(np.concatenate(speeds), np.concatenate(spans), character.height)
    return Footwork(contacts, tuple(sorted(landings)), speed if landings else 0.0)


def _landings(heights: Floats, loop: bool) -> list[int]:
    """Return the samples at which a foot comes down from a step. A loop's last is its first."""
    count, lifted, found = len(heights) - loop, False, []
    for index in range(-count if loop else 0, count):
        height = heights[index % count]
        if lifted and height < _PLANTED and index >= 0:
            found.append(index)
        lifted = height > _LIFTED or (lifted and height >= _PLANTED)
    return found


def _travel_speed(speeds: Floats, spans: Floats, height: float) -> float:
    """Return the mean speed of the planted feet, or 0 unless most of them go one way."""
    if not len(speeds):
        return 0.0
    mean = float(np.average(speeds, weights=spans))
    with_it = np.average(speeds * np.sign(mean) > _LEAST_SPEED * height / 4, weights=spans)
    return mean if abs(mean) > _LEAST_SPEED * height and with_it > _AGREEMENT else 0.0
