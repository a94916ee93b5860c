"""Inverse kinematics of a limb whose joints are hinges.

A limb has `k` bones and `k - 1` hinges. Angles are radians from +x towards +y.
"""

import cmath
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from ..geometry.arrays import Floats, Points
from .skeleton import BoneChain, Skeleton

LEAST_BEND = math.radians(2)  # a dead straight limb leaves a runtime's IK to guess at rounding
_LEAST_SETUP_BEND = math.radians(4)
_BISECTIONS = 18
_FIRST_STEP = 0.1  # radians


@dataclass(frozen=True, eq=False)
class Hinges:
    """All are (k - 1,). A bend is how far a hinge is from straight, the way that it bends."""

    signs: Floats  # of the turn from one bone to the next as the hinge bends
    bends: Floats  # in the setup pose
    most: Floats


def hinges_of(skeleton: Skeleton, leg: BoneChain, forward: int) -> Hinges:
    """Return the hinges between a leg's top and its ankle. `forward` is the sign of x, y up."""
    inner = leg.segments[1:-1]
    signs = np.array([segment.bend * forward for segment in inner], float)
    turns = np.diff(skeleton.angles[leg.bones[:-1]])
    bends = ((turns + math.pi) % math.tau - math.pi) * signs
    return Hinges(signs, bends, np.maximum(np.radians([each.most for each in inner]), bends))


def span(lengths: Iterable[float], turns: Iterable[float]) -> complex:
    """Return a limb's end as x + iy, with its first bone along +x from the origin.

    `turns` (k - 1,) are those from each bone to the next.

    >>> abs(span([3, 4], [math.pi / 2]))
    5.0
    """
    return sum(map(cmath.rect, lengths, accumulate(turns, initial=0.0)), 0j)


def reach(lengths: Floats, hinges: Hinges, bends: Floats, rates: Floats, chord: Floats) -> Floats:
    """Return the bones' directions (k,) that put a limb's end nearest to `chord` (2,) from its top.

    From `bends`, the hinges fold or open together, in proportion to `rates`, within their limits.
    """
    distance, bones = math.hypot(*chord), lengths.tolist()  # lists: this runs for every sample
    way = 1 if distance < abs(span(bones, bends * hinges.signs)) else -1
    rates = way * np.maximum(rates, 1e-3)
    joints = np.array([bends, rates, hinges.most, hinges.signs]).T.tolist()

    def turns(step: float) -> list[float]:
        found = []
        for at, by, most, sign in joints:
            bend = at + step * by
            bend = bend if bend > LEAST_BEND else LEAST_BEND  # `max` and `min` take twice as long
            found.append(sign * (bend if bend < most else most))
        return found

    def short_of(step: float) -> bool:
        return (abs(span(bones, turns(step))) - distance) * way > 0

    low, high = 0.0, _FIRST_STEP
    while short_of(high) and turns(high) != turns(2 * high):
        low, high = high, 2 * high
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if short_of(middle) else (low, middle)
    first = math.atan2(chord[1], chord[0]) - cmath.phase(span(bones, turns(high)))
    return np.array(list(accumulate(turns(high), initial=first)))


def with_true_hinges(skeleton: Skeleton, forward: int) -> Skeleton:
    """Return a y-up skeleton whose legs' hinges all bend their own way, so that IK can hold it.

    A joint that is straight or bent backwards is moved just across the line of its neighbours.
    """
    heads, tails = skeleton.heads.copy(), skeleton.tails.copy()
    for leg in skeleton.legs:
        joints = _with_true_bends(heads[leg.bones], hinges_of(skeleton, leg, forward).signs)
        heads[leg.bones], tails[leg.bones[:-1]] = joints, joints[1:]
    return replace(skeleton, heads=heads, tails=tails)


def _with_true_bends(joints: Points, signs: Floats) -> Points:
    points = (joints @ np.array([1, 1j])).tolist()
    for _ in range(len(signs) * 4):  # moving one joint changes its neighbours' bends
        for index, sign in enumerate(signs, 1):
            before, joint, after = points[index - 1 : index + 2]
            place = (joint - before) / (after - before or 1)
            along = min(max(place.real, 0.15), 0.85)
            least = _LEAST_SETUP_BEND * along * (1 - along)
            if -sign * place.imag < least:
                points[index] = before + (after - before) * complex(along, -sign * least)
    return np.array([(point.real, point.imag) for point in points])
