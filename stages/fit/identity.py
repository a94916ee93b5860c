"""Keep each leg of a pair itself through crossings, which one silhouette cannot do.

Every frame has two readings of a pair: as tracked, and with the legs exchanged. The sequence of
readings is chosen at once, for legs that keep their momentum and their colours.
"""

from itertools import product

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask
from ..puppet.model import Limb
from .body import Body
from .energy import Fitter
from .evidence import Evidence
from .samples import Complex
from .take import TICK, Take

MEMORY = 4  # frames to each side over which momentum is judged
LONGEST_PASS = 0.6  # seconds; legs that stay together for longer have stopped, not crossed
MOMENTUM_WEIGHT = 0.5  # per working pixel squared
COLOUR_WEIGHT = 0.5
STEPS = 3
HIDDEN = 2.0  # leg radii between the feet and the knees of a pair, below which one hides the other


def pairs_of(body: Body) -> list[tuple[Limb, Limb]]:
    legs = body.puppet.legs
    return [(a, b) for i, a in enumerate(legs) for b in legs[i + 1 :] if a.end == b.end]


def untangle(fitter: Fitter, take: Take, poses: Floats, explained: Mask, start: int) -> Floats:
    """Return `poses` with legs exchanged where tracking confused them. `start` is right."""
    body, poses, kept = fitter.body, poses.copy(), np.flatnonzero(explained)
    for pair in pairs_of(body):
        others, looks = np.zeros_like(poses), np.zeros((len(poses), 2))
        for index in kept:
            pose, evidence = poses[index], Evidence(take.windows[index])
            others[index] = fitter.refine(exchanged(body, pose, pair), evidence, STEPS)
            # Not the outline: each leg's shape would vote for the side it was pictured on.
            looks[index] = [fitter.colour_cost(p, evidence) for p in (pose, others[index])]
        looks *= COLOUR_WEIGHT
        looks[start, 1] = np.inf
        gaps = np.array([_gap(body, pose, pair) for pose in poses[kept]])
        exchange = kept[_best_readings(gaps, take.times[kept], looks[kept]) == 1]
        poses[exchange] = others[exchange]
    return poses


def overlapping_legs(body: Body, pose: Floats) -> list[str]:
    """The legs that lie on one another, so that this frame alone cannot tell them apart."""
    return [
        leg.name
        for pair in pairs_of(body)
        for leg in pair
        if np.abs(_gap(body, pose, pair)).max() < HIDDEN * pair[0].radius * body.zoom
    ]


def exchanged(body: Body, pose: Floats, pair: tuple[Limb, Limb]) -> Floats:
    """Point each leg's bones at the other's joints."""
    bones, ends, pose = body.bones(pose), body.ends(pose), pose.copy()
    for leg, other in (pair, pair[::-1]):
        directions = (
            ends[other.upper] - bones.starts[leg.upper],
            bones.directions[other.lower],
            bones.directions[other.foot],
        )
        for bone, direction in zip((leg.upper, leg.lower, leg.foot), directions, strict=True):
            pose[body.turns[bone]] += np.angle(direction / body.bones(pose).directions[bone])
    return pose


def _gap(body: Body, pose: Floats, pair: tuple[Limb, Limb]) -> Complex:
    """From one leg to the other, at the knee and at the ankle."""
    ends = body.ends(pose)
    return ends[[pair[0].upper, pair[0].lower]] - ends[[pair[1].upper, pair[1].lower]]


def _best_readings(gaps: Complex, times: Floats, looks: Floats) -> Indices:
    """Viterbi's algorithm over the last few readings. An exchange negates a pair's gap."""
    span = 2 * MEMORY + 1
    runs = np.array(list(product((0, 1), repeat=span)))  # the newest reading is the last
    costs, choices = np.zeros(len(runs) // 2), []
    for index in range(len(gaps)):
        total = np.repeat(costs, 2) + looks[index, runs[:, -1]]
        for lag in range(1, min(MEMORY, index // 2) + 1):
            frames = index - lag * np.array([2, 1, 0])
            signs = 1 - 2 * runs[:, frames - index - 1]
            total += _swerve_cost(signs[..., None] * gaps[frames].real, times[frames], lag)
        choices.append(total.reshape(2, -1).argmin(axis=0))
        costs = total.reshape(2, -1).min(axis=0)
    state, readings = int(costs.argmin()), []
    for oldest in reversed(choices):
        readings.append(state & 1)
        state = (int(oldest[state]) * len(costs) + state) >> 1
    return np.array(readings[::-1])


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
