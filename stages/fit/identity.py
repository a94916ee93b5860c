"""Keep each leg of a pair itself through crossings, which one silhouette cannot do.

Every frame has two readings of a pair: as tracked, and with the legs exchanged. The sequence of
readings is chosen at once, for legs that keep their momentum and their colours, and agree with the
sides that were found in rigged frames.
"""

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask
from ..geometry.complex_points import Complex
from ..geometry.viterbi import cheapest_readings
from ..model.skeleton import BoneChain
from .body import Body
from .energy import Fitter
from .marks import side_cost
from .take import TICK, Take

MEMORY = 4  # frames to each side over which momentum is judged
LONGEST_PASS = 0.6  # seconds; legs that stay together for longer have stopped, not crossed
MOMENTUM_WEIGHT = 0.5  # per working pixel squared
COLOUR_WEIGHT = 0.5
STEPS = 3
HIDDEN = 2.0  # leg radii between the feet and the knees of a pair, below which one hides the other

Pair = tuple[BoneChain, BoneChain]


def pairs_of(body: Body) -> list[Pair]:
    """Return each two legs that are twins, with the same bones."""
    twins = ((leg, body.skeleton.twin(leg)) for leg in body.skeleton.legs)
    return [
        (a, b) for a, b in twins if b and a.bones[0] < b.bones[0] and len(a.bones) == len(b.bones)
    ]


def untangle(fitter: Fitter, take: Take, poses: Floats, explained: Mask, start: int) -> Floats:
    """Return `poses` with legs exchanged where tracking confused them. `start` is right."""
    body, poses, kept = fitter.body, poses.copy(), np.flatnonzero(explained)
    for pair in pairs_of(body):
        others, looks = np.zeros_like(poses), np.zeros((len(poses), 2))
        for index in kept:
            pose, evidence = poses[index], take.windows[index].evidence
            others[index] = fitter.refine(exchanged(body, pose, pair), evidence, STEPS)
            # Not the outline: each leg's shape would vote for the side it was pictured on.
            looks[index] = [
                COLOUR_WEIGHT * fitter.colour_cost(each, evidence)
                + side_cost(body, evidence.window, each, *pair)
                for each in (pose, others[index])
            ]
        looks[start, 1] = np.inf
        gaps = _gap(body, poses[kept], pair)
        exchange = kept[_best_readings(gaps, take.times[kept], looks[kept]) == 1]
        poses[exchange] = others[exchange]
    return poses


def overlapping_legs(body: Body, pose: Floats) -> list[str]:
    """Return the legs that lie on one another, so that this frame cannot tell them apart."""
    radii = body.zoom * body.character.radii
    return [
        leg.name
        for pair in pairs_of(body)
        if np.abs(_gap(body, pose, pair)).max() < HIDDEN * radii[pair[0].bones[:-1]].mean()
        for leg in pair
    ]


def exchanged(body: Body, pose: Floats, pair: Pair) -> Floats:
    """Return `pose` with each leg's bones pointing as the other's do, and its ankle at theirs."""
    starts, pose = body.starts(pose), pose.copy()
    bones = body.ends(pose) - starts
    for leg, other in (pair, pair[::-1]):
        turns = np.angle(bones[other.bones] / bones[leg.bones])
        reached = (bones[leg.bones] * np.exp(1j * turns))[:-1].sum()
        turns[:-1] += np.angle((starts[other.bones[-1]] - starts[leg.bones[0]]) / reached)
        pose[body.turns[leg.bones]] += np.diff(turns, prepend=0)
    return pose


def _gap(body: Body, pose: Floats, pair: Pair) -> Complex:
    """From one leg to the other, at the knee and at the ankle: (..., 2)."""
    starts = body.starts(pose)
    return starts[..., pair[0].bones[-2:]] - starts[..., pair[1].bones[-2:]]


def _best_readings(gaps: Complex, times: Floats, looks: Floats) -> Indices:
    """An exchange negates a pair's gap."""

    def swerves(index: int, runs: Indices) -> Floats:
        total = np.zeros(len(runs))
        for lag in range(1, min(MEMORY, index // 2) + 1):
            frames = index - lag * np.array([2, 1, 0])
            signs = 1 - 2 * runs[:, frames - index - 1]
            total += _swerve_cost(signs[..., None] * gaps[frames].real, times[frames], lag)
        return total

    return cheapest_readings(looks, 2 * MEMORY + 1, swerves)


def _swerve_cost(gaps: Floats, times: Floats, lag: int) -> Floats:
    """The cost of each of (r, 3, 2) runs of three gaps, `lag` frames apart."""
    before, middle, after = gaps.transpose(1, 0, 2)
    early, late = np.diff(times)
    between = (late * before + early * after) / (early + late)
    if lag == 1:
        swerve = (middle - between) / max((early + late) / (2 * TICK), 1)
    else:
        # Swinging legs are always drawn back together, at any pace. Only a bounce is not.
        swerve = np.maximum(np.abs(between) - np.abs(middle), 0) * (early + late < LONGEST_PASS)
    return MOMENTUM_WEIGHT * np.square(swerve).sum(axis=1)
