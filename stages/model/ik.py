"""Inverse kinematics of a limb whose joints are hinges.

A limb has `k` bones and `k - 1` hinges. Angles are radians from +x towards +y.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..geometry.arrays import Floats, Points
from .skeleton import BoneChain, Skeleton

LEAST_BEND = math.radians(2)  # a dead straight limb leaves a runtime's IK to guess at rounding
_LEAST_SETUP_BEND = math.radians(4)
_SAMPLES = np.linspace(0, 1, 33)
_REFINEMENTS = 3  # each narrows the search 32 times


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


def span(lengths: Floats, turns: Floats) -> Floats:
    """Return a limb's end (...,) as x + iy, with its first bone along +x from the origin.

    `turns` (..., k - 1) are those from each bone to the next.
    """
    return lengths[0] + np.exp(1j * np.cumsum(turns, axis=-1)) @ lengths[1:]


def reach(lengths: Floats, hinges: Hinges, bends: Floats, rates: Floats, chord: Floats) -> Floats:
    """Return the bones' directions (k,) that put a limb's end nearest to `chord` (2,) from its top.

    From `bends`, the hinges fold or open together, in proportion to `rates`, within their limits.
    """
    distance, rates = math.hypot(*chord), np.maximum(rates, 1e-3)
    folding = distance < abs(span(lengths, bends * hinges.signs))
    room = hinges.most - bends if folding else LEAST_BEND - bends
    low, high = 0.0, float(max(room / rates, key=abs, default=0))
    # Slow hinges stretch the range, so the first samples crowd towards its start.
    steps = high * _SAMPLES**4
    for _ in range(_REFINEMENTS + 1):
        tried = np.clip(bends + steps[:, None] * rates, LEAST_BEND, hinges.most)
        misses = (np.abs(span(lengths, tried * hinges.signs)) - distance) * (1 if folding else -1)
        best = int(np.argmax(misses <= 0) if misses.min() <= 0 else misses.argmin())
        low, high = steps[max(best - 1, 0)], steps[best]
        steps = low + (high - low) * _SAMPLES
    turns = tried[best] * hinges.signs
    first = math.atan2(chord[1], chord[0]) - np.angle(span(lengths, turns))
    return first + np.concatenate([[0], np.cumsum(turns)])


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
