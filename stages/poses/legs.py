"""Put the legs where a pose wants them, once the trunk is placed. In `Figure`'s terms."""

import cmath
import math

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.easing import lerp, smoothstep
from ..model.ik import LEAST_BEND, reach, span
from ..model.skeleton import BoneChain
from .figure import Figure
from .pose import Pose, of_limb
from .resting import joint_radii, leg_at_rest, shape_of
from .stance import Footing, stance_of

# In leg lengths.
_GIVE = 0.25  # how far the top follows a foot that is out of reach
_FULL_CURL_LIFT = 0.18
_UNLOADED_LIFT = 0.06
_PAW_CURL = {"front": math.radians(60), "hind": math.radians(35)}
# Shares of their pictured length, seen end on.
_SHORTEST_LEG = 0.5
_SHORTEST_FOLDED = 0.12
_SHORTEST_THIGH = 0.35
_SPLAYED = 0.75


def place_legs(figure: Figure, pose: Pose) -> None:
    """Pose every leg by IK, or by shortening it in a view from the front."""
    legs, feet = figure.character.skeleton.legs, stance_of(figure.character).feet
    tops = [figure.start(leg.bones[0]) for leg in legs]
    for leg, top in zip(legs, tops, strict=True):
        place = _foreshorten if figure.character.head_on else _place
        place(figure, leg, feet[leg.name], top, pose)


def lowering(pose: Pose, girdle: str, upright: bool) -> float:
    """Return how far one end of the trunk has gone down to the ground, from 0 to 1."""
    return pose.fold if upright else max(pose.fold, pose.kneel if girdle == "front" else pose.sit)


def _place(figure: Figure, leg: BoneChain, footing: Footing, top: complex, pose: Pose) -> None:
    character, above_foot, hinges = figure.character, leg.bones[:-1], footing.hinges
    stretch = lerp(1, footing.stretch, pose.stand)
    lengths = figure.skeleton.lengths[above_foot] * stretch
    length, lift = lengths.sum(), of_limb(pose.lift, leg.plan) * character.height
    ankle, paw = _foot(figure, leg, footing, pose, lift, length)
    bends = lerp(hinges.bends, footing.bends, pose.stand)
    loaded, lifted = np.reshape([(s.give, s.swing) for s in leg.segments[1:-1]], (-1, 2)).T
    rates = lerp(loaded, lifted, smoothstep(lift, 0, _UNLOADED_LIFT * length))
    start = top - 1j * footing.draw_down * pose.stand
    if down := lowering(pose, leg.plan.girdle, character.plan.upright):
        kneeling = pose.kneel / down if leg.plan.girdle == "front" else 0
        rest = leg_at_rest(character, leg, "fold")
        rest = rest.towards(leg_at_rest(character, leg, "kneel"), kneeling)
        rest = rest.towards(leg_at_rest(character, leg, "limp"), pose.limp)
        start = lerp(start, top + 1j * rest.slide, down**2)
        ankle, paw = lerp(ankle, rest.ankle + top.real, down**2), lerp(paw, rest.paw, down**2)
        ankle = complex(ankle.real, max(ankle.imag, footing.sole.depth(paw) * down))
        bends, rates = lerp(bends, rest.bends, down), lerp(rates, rest.bends, down)
    swing = math.radians(of_limb(pose.swing, leg.plan))
    ankle = start + (ankle - start) * cmath.rect(1, swing)
    start += _give(ankle - start, lengths, bends * hinges.signs, hinges.signs)
    directions = reach(lengths, hinges, bends, rates, _point(ankle - start))
    for _ in range(3 if down else 0):  # a joint that would go through the floor lifts the top
        heights = start.imag + np.cumsum(lengths * np.sin(directions))[:-1]
        sunk = (joint_radii(character, leg)[:-1] * down - heights).max(initial=0)
        if sunk > 0:
            start += 1j * sunk
            directions = reach(lengths, hinges, bends, rates, _point(ankle - start))
    figure.shift(leg.bones[0], start - top)
    figure.stretch(above_foot, stretch)
    for bone, direction in zip(above_foot, directions, strict=True):
        figure.aim(bone, direction)
    figure.aim(leg.bones[-1], figure.skeleton.angles[leg.bones[-1]] + paw + swing)


def _foot(
    figure: Figure, leg: BoneChain, footing: Footing, pose: Pose, lift: float, length: float
) -> tuple[complex, float]:
    """Return the ankle and the foot's turn. The foot tips over its toe, and curls as it lifts."""
    ankle = lerp(complex(figure.heads[leg.bones[-1]]), footing.ankle, pose.stand)
    flat, sole = footing.paw * pose.stand, footing.sole
    curl = _PAW_CURL[leg.plan.girdle] * math.tanh(lift / (_FULL_CURL_LIFT * length))
    rolled = flat - math.radians(of_limb(pose.roll, leg.plan))
    over_toe = sole.rolled(flat, rolled) if rolled != flat else 0
    step = of_limb(pose.step, leg.plan) * figure.character.height
    raised = lift + sole.depth(rolled - curl) - sole.depth(flat)
    return ankle + complex(step + over_toe, raised), rolled - curl


def _give(chord: complex, lengths: Floats, turns: Floats, signs: Floats) -> complex:
    """Return how far a leg's top follows its foot: half of any excess, and all that is needed."""
    standing, straight = abs(span(lengths, turns)), abs(span(lengths, 2 * LEAST_BEND * signs))
    longest = max(lerp(standing, straight, 0.3), standing)  # IK is ill-conditioned beyond
    excess = max((abs(chord) - standing) / 2, abs(chord) - longest, 0)
    return cmath.rect(min(excess, _GIVE * lengths.sum()), cmath.phase(chord))


def _foreshorten(figure: Figure, leg: BoneChain, _: Footing, top: complex, pose: Pose) -> None:
    """Seen end on, a leg that bends only looks shorter. A sitter's thigh shortens first."""
    character, above_foot = figure.character, leg.bones[:-1]
    down = lowering(pose, leg.plan.girdle, character.plan.upright)
    # Lift is all that shows of a step, so it is drawn larger.
    lift = 1.5 * of_limb(pose.lift, leg.plan) * character.height
    chord, drop = figure.chord(above_foot), top.imag - figure.heads[leg.bones[-1]].imag - lift
    shown = min(drop / max(-chord.imag, 1), 1.1)
    turn, shares = math.radians(of_limb(pose.swing, leg.plan)), np.ones(len(above_foot))
    splayed = shape_of(leg, "fold", head_on=True)
    if down and splayed is not None:  # it spreads along the floor instead
        outwards = math.copysign(1, (figure.heads[leg.bones[0]] - figure.heads[0]).real)
        shown = max(shown, lerp(_SHORTEST_LEG, _SPLAYED, down))
        slope = math.asin(min(max(drop / (abs(chord) * shown), math.sin(-splayed[0])), 1))
        spread = cmath.phase(complex(outwards * math.cos(slope), -math.sin(slope)) / chord)
        turn += spread * smoothstep(down, 0, 0.5)
    shown = max(shown, lerp(_SHORTEST_LEG, _SHORTEST_FOLDED, down))
    shares *= shown
    if character.plan.upright and len(above_foot) > 1:
        thigh = figure.skeleton.lengths[above_foot[0]] / figure.skeleton.lengths[above_foot].sum()
        shares[0] = max(1 - (1 - shown) / thigh, _SHORTEST_THIGH)
        shares[1:] = (shown - shares[0] * thigh) / (1 - thigh)
    figure.stretch(above_foot, shares)
    figure.rotate(leg.bones[0], turn - figure.turn(leg.bones[0]))


def _point(number: complex) -> Floats:
    return np.array([number.real, number.imag])
