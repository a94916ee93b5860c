"""Keeping each limb's name across frames, where one frame's picture cannot tell near from far."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from ..geometry.arrays import Floats
from ..model.anatomy import Anatomy
from .reading import limb_joints

MAX_GAP = 8  # frames: over a longer gap, legs may have passed each other any number of times
SMOOTHNESS = 2.0  # log odds against a change of speed as large as the usual speed
MOST_DOUBT = 3.0  # log odds: no picture is trusted further than this, unless a person named it


@dataclass(frozen=True)
class _Sighting:
    frame: int
    facing: str
    spread: Floats  # (4,) from the far limb's middle joint and tip to the near one's
    trust: float  # log odds that the frame's own names are right


def follow_limbs(anatomies: Mapping[int, Anatomy]) -> dict[int, dict[str, str]]:
    """Return, for each frame whose names disagree with its neighbours', the names to exchange."""
    renames: dict[int, dict[str, str]] = {}
    for pair in sorted({pair for each in anatomies.values() for pair in each.side_confidence}):
        near, far = f"{pair}_near", f"{pair}_far"
        for run in _runs(_sightings(anatomies, pair)):
            for sighting, sign in zip(run, _smoothest_signs(run), strict=True):
                if sign < 0:
                    renames.setdefault(sighting.frame, {}).update({near: far, far: near})
    return dict(sorted(renames.items()))


def odd_facings(anatomies: Mapping[int, Anatomy]) -> list[int]:
    """Return the frames guessed to face the opposite way to a close neighbour on each side."""
    frames = sorted(anatomies)
    return [
        frame
        for before, frame, after in zip(frames, frames[1:], frames[2:], strict=False)
        if after - before <= MAX_GAP
        and anatomies[before].facing == anatomies[after].facing
        and {anatomies[frame].facing, anatomies[after].facing} == {"left", "right"}
    ]


def _sightings(anatomies: Mapping[int, Anatomy], pair: str) -> list[_Sighting]:
    found = []
    for frame, anatomy in sorted(anatomies.items()):
        names = [limb_joints(f"{pair}_{side}")[1:] for side in ("near", "far")]
        if all(name in anatomy.joints for limb in names for name in limb):
            near, far = (np.ravel([anatomy.joints[name] for name in limb]) for limb in names)
            sure = anatomy.side_confidence.get(pair, 0.5)
            trust = 1e6 if sure == 1 else min(math.log(sure / (1 - sure)), MOST_DOUBT)
            found.append(_Sighting(frame, anatomy.facing, near - far, trust + 0.01))
    return found


def _runs(sightings: Sequence[_Sighting]) -> list[list[_Sighting]]:
    """Split at gaps, and where the subject turns and so shows its other side."""
    runs = [[sighting] for sighting in sightings[:1]]
    for before, sighting in pairwise(sightings):
        if sighting.frame - before.frame > MAX_GAP or sighting.facing != before.facing:
            runs.append([])
        runs[-1].append(sighting)
    return [run for run in runs if len(run) > 2]


def _smoothest_signs(run: Sequence[_Sighting]) -> list[int]:
    """Return 1 to keep a frame's names and -1 to exchange them, by Viterbi's search.

    Limbs that pass each other keep their speed, and limbs whose names are mixed up bounce. So it
    is the change of speed that costs, and a state is the signs of two frames in a row.
    """
    speeds = [
        min(np.linalg.norm(b.spread - a.spread), np.linalg.norm(b.spread + a.spread))
        for a, b in pairwise(run)
    ]
    widest = max(float(np.linalg.norm(each.spread)) for each in run)
    usual = float(np.mean(speeds)) + 0.05 * widest + 1e-9
    stride = float(np.median(np.diff([each.frame for each in run])))
    states = list(product((1, -1), repeat=2))
    costs = {(a, b): run[0].trust * (a < 0) + run[1].trust * (b < 0) for a, b in states}
    earlier = []
    for first, second, third in zip(run, run[1:], run[2:], strict=False):
        before, after = (second.frame - first.frame) / stride, (third.frame - second.frame) / stride
        totals = {}
        for a, b, c in product((1, -1), repeat=3):
            arriving = (b * second.spread - a * first.spread) / before
            leaving = (c * third.spread - b * second.spread) / after
            # Between frames far apart a limb may really have turned back.
            jolt = float(np.linalg.norm(leaving - arriving)) / usual / math.sqrt(stride)
            totals[a, b, c] = costs[a, b] + SMOOTHNESS * jolt + third.trust * (c < 0)
        earlier.append(
            {(b, c): 1 if totals[1, b, c] <= totals[-1, b, c] else -1 for b, c in states}
        )
        costs = {state: totals[sign, *state] for state, sign in earlier[-1].items()}
    signs = list(min(costs, key=costs.__getitem__))[::-1]
    for choices in reversed(earlier):
        signs.append(choices[signs[-1], signs[-2]])
    return signs[::-1]
