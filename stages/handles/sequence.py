"""Keeping each limb's name across frames, where one frame's picture cannot tell near from far."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..geometry.arrays import Floats, Indices
from ..geometry.viterbi import cheapest_readings
from ..model.anatomy import Anatomy
from ..model.chains import Chain
from .settings import MAX_GAP
from .sides import pairs_of

SMOOTHNESS = 2.0  # log odds against a change of speed as large as the usual speed
MOST_DOUBT = 3.0  # log odds: no picture is trusted further than this, unless a person named it


@dataclass(frozen=True)
class _Glimpse:
    frame: int
    facing: str
    spread: Floats  # from each of the far limb's outer joints to the near one's, end to end
    trust: float  # log odds that the frame's own names are right


def follow_limbs(anatomies: Mapping[int, Anatomy]) -> dict[int, dict[str, str]]:
    """Return, for each frame whose names disagree with its neighbours', the names to exchange."""
    renames: dict[int, dict[str, str]] = {}
    plan = next((anatomy.plan for anatomy in anatomies.values()), None)
    for near, far in pairs_of(plan) if plan else ():
        for run in _runs(_glimpses(anatomies, near, far)):
            for index in np.flatnonzero(_smoothest_readings(run)):
                exchange = {near.name: far.name, far.name: near.name}
                renames.setdefault(run[index].frame, {}).update(exchange)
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


def _glimpses(anatomies: Mapping[int, Anatomy], near: Chain, far: Chain) -> list[_Glimpse]:
    needed = [k for k, segment in enumerate(near.segments) if k and not segment.optional]
    outer = [*needed[len(needed) // 3 :], -1]
    found = []
    for frame, anatomy in sorted(anatomies.items()):
        if (sure := anatomy.side_confidence.get(near.pair)) is not None:
            one, other = (
                np.ravel([anatomy.joints[c.joints[k]] for k in outer]) for c in (near, far)
            )
            trust = 1e6 if sure == 1 else min(math.log(sure / (1 - sure)), MOST_DOUBT)
            found.append(_Glimpse(frame, anatomy.facing, one - other, trust + 0.01))
    return found


def _runs(glimpses: Sequence[_Glimpse]) -> list[list[_Glimpse]]:
    """Split at gaps, and where the subject turns and so shows its other side."""
    runs = [[glimpse] for glimpse in glimpses[:1]]
    for before, glimpse in pairwise(glimpses):
        if glimpse.frame - before.frame > MAX_GAP or glimpse.facing != before.facing:
            runs.append([])
        runs[-1].append(glimpse)
    return [run for run in runs if len(run) > 2]


def _smoothest_readings(run: Sequence[_Glimpse]) -> Indices:
    """Return 0 to keep a frame's names and 1 to exchange them, by Viterbi's search.

    Limbs that pass each other keep their speed, and limbs whose names are mixed up bounce. So it
    is the change of speed that costs.
    """
    speeds = [
        min(np.linalg.norm(b.spread - a.spread), np.linalg.norm(b.spread + a.spread))
        for a, b in pairwise(run)
    ]
    widest = max(float(np.linalg.norm(each.spread)) for each in run)
    usual = float(np.mean(speeds)) + 0.05 * widest + 1e-9
    stride = float(np.median(np.diff([each.frame for each in run])))
    frames = np.array([each.frame for each in run]) / stride
    spreads = np.array([each.spread for each in run])

    def jolts(index: int, readings: Indices) -> Floats | float:
        if index < 2:
            return 0.0
        last = slice(index - 2, index + 1)
        moves = np.diff((1 - 2 * readings)[..., None] * spreads[last], axis=1)
        arriving, leaving = np.moveaxis(moves / np.diff(frames[last])[:, None], 1, 0)
        # Between frames far apart a limb may really have turned back.
        return SMOOTHNESS * np.linalg.norm(leaving - arriving, axis=1) / usual / math.sqrt(stride)

    return cheapest_readings(np.array([(0, each.trust) for each in run]), 3, jolts)
