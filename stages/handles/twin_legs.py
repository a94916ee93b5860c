"""Fitting each pair of legs again as a pair, and leaving out a leg that is none."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..geometry.arrays import Points
from ..model.chains import Chain
from ..settings.model import Point
from .figure import bone_lengths
from .leg_pair import LegPair, distances_from
from .scene import Joints, Scene
from .sides import ON_LIMB, pairs_of

CLEARLY = (0, 5, 6, 7)  # log odds that must be gained, by the count of legs traced and added
SHOWN = 0.1  # sizes of a traced leg that must be clear of its twin, or it is hidden behind it
STUB = 0.6  # of its twin's length below the first bone

Legs = dict[Chain, Points]


def match_twins(scene: Scene, joints: Joints, pointed: Sequence[Point] = ()) -> Joints:
    """Return the joints with each pair of legs in proportion, or with its false leg left out.

    A leg that the user placed stays as it is, and none leaves a frame's pixel that they `pointed`
    at. A person's legs stay too, since clothes hide their shape.
    """
    if not scene.forward or scene.plan.upright:
        return joints
    for pair in pairs_of(scene.plan):
        found = [leg for leg in pair if leg.tip in joints]
        whole = all(name in joints for leg in found for name in leg.joints)
        known = all(map(scene.maps.knows, pair[0].joints))
        both = scene.absent.isdisjoint(leg.name for leg in pair)
        if pair[0].role == "leg" and found and whole and known and both:
            legs = {leg: np.array([joints[name] for name in leg.joints]) for leg in found}
            rest = {n: at for n, at in joints.items() if all(n not in c.joints for c in pair)}
            matched = _matched(scene, pair, legs, rest)
            if _count_on(scene, matched, pointed) >= _count_on(scene, legs, pointed):
                joints = rest
                for leg, points in matched.items():
                    joints |= dict(zip(leg.joints, points, strict=True))
    return joints


def _count_on(scene: Scene, legs: Legs, pointed: Sequence[Point]) -> int:
    points = scene.figure.from_frame(np.reshape(pointed, (-1, 2)))
    return int((distances_from(points, list(legs.values())) <= ON_LIMB * scene.figure.size).sum())


def _matched(scene: Scene, pair: tuple[Chain, Chain], legs: Legs, rest: Joints) -> Legs:
    judge = LegPair(scene, pair[0], list(legs.values()), rest)
    free = [leg for leg in pair if scene.given.keys().isdisjoint(leg.joints)]

    def cost(trial: Legs) -> float:
        traced = sum(leg not in legs or (at[1] != legs[leg][1]).any() for leg, at in trial.items())
        return judge.cost(list(trial.values())) + CLEARLY[traced + len(trial) - len(legs)]

    best = min([legs, *_trials(judge, pair, legs, free)], key=cost)
    for leg, twin in (pair[::-1], pair):
        if leg not in free or twin not in legs or leg not in best:
            continue
        hidden = best[leg] is not legs.get(leg) and judge.shown(best[leg], best[twin]) < SHOWN
        if hidden or (leg in legs and _is_stub(legs[leg], legs[twin], best)):
            return {twin: legs[twin]}
    return best


def _is_stub(first: Points, twin: Points, traced: Legs) -> bool:
    """Say whether a leg was far shorter than its twin, and tracing took it no further."""
    own, whole = (bone_lengths(leg)[1:].sum() for leg in (first, twin))
    moved = min(np.hypot(*(leg[-1] - first[-1])) for leg in traced.values())
    return bool(own < STUB * whole and moved < (whole - own) / 2)


def _trials(
    judge: LegPair, pair: tuple[Chain, Chain], legs: Legs, free: list[Chain]
) -> Iterator[Legs]:
    """Yield the pair with either leg traced again: alone, with its twin's foot, or with all."""
    for leg, twin in (pair, pair[::-1]):
        if leg not in free or twin not in legs:
            continue
        top = legs.get(leg, legs[twin])[:1]
        if (traced := judge.trace(top, legs[twin])) is not None:
            yield {leg: traced, twin: legs[twin]}
        if twin in free and (traced := judge.trace(top, legs[twin], with_foot=False)) is not None:
            for kept in (legs[twin][:-1], legs[twin][:1]):
                if (other := judge.trace(kept, traced)) is not None:
                    yield {leg: traced, twin: other}
