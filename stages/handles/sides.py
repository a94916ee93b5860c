"""Which limb of a pair is the near one."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ..geometry.mesh import segment_distances
from ..model.anatomy import Anatomy
from ..model.chains import Chain
from ..model.plan import BodyPlan
from .corrections import Corrector
from .scene import Joints, Scene
from .seen import side_odds
from .settings import Override

ON_LIMB = 0.12  # sizes: how far from a limb's bones a point that names its side may be
TRUST = 0.5  # scales the model's log odds for a side to how often it is right

Value = TypeVar("Value")


def pairs_of(plan: BodyPlan) -> list[tuple[Chain, Chain]]:
    """Return each near chain with its far twin."""
    nears = [chain for chain in plan.chains.values() if chain.side == "near"]
    return [(near, plan.chains[near.twin]) for near in nears if near.twin]


def settle_sides(
    scene: Scene, joints: Joints, override: Override, corrector: Corrector
) -> tuple[Joints, dict[str, float]]:
    """Return the joints under their right names, and the chance of that for each pair found apart.

    A limb that is alone is the near one, unless the user says otherwise.
    """
    said = {}  # each pair that the user named, and whether its names must be exchanged
    for side, points in (("near", override.near), ("far", override.far)):
        for point in points:
            chain = _limb_under(scene, joints, side, point, corrector)
            said[chain.pair] = chain.side != side
    chances = {}
    for near, far in pairs_of(scene.plan):
        found = [chain for chain in (near, far) if chain.tip in joints]
        pinned = any(name in scene.given for name in (*near.joints[1:], *far.joints[1:]))
        pinned |= not scene.absent.isdisjoint((near.name, far.name))
        doubted = found == [far]
        if len(found) == 2:
            odds = _nearness(scene, joints, near, far)
            chance = min(round(1 / (1 + math.exp(-abs(odds))), 2), 0.99)
            chances[near.pair], doubted = 1.0 if pinned or near.pair in said else chance, odds < 0
        if not pinned and said.get(near.pair, doubted):
            joints = _renamed(joints, _twins([near, far], scene.plan))
    return joints, chances


def exchanged(anatomy: Anatomy, limbs: Iterable[str]) -> Anatomy:
    """Return the anatomy with each of these limbs under its twin's name. Name both of a pair."""
    twins = _twins([anatomy.plan.chains[limb] for limb in limbs], anatomy.plan)
    joints, confidence = _renamed(anatomy.joints, twins), _renamed(anatomy.confidence, twins)
    order = [name for name in anatomy.plan.joints if name in joints]
    return replace(
        anatomy,
        joints={name: joints[name] for name in order},
        confidence={name: confidence[name] for name in order},
    )


def _twins(chains: Iterable[Chain], plan: BodyPlan) -> dict[str, str]:
    return {
        own: other
        for chain in chains
        for own, other in zip(chain.joints, plan.chains[chain.twin or ""].joints, strict=True)
    }


def _renamed(values: Mapping[str, Value], names: Mapping[str, str]) -> dict[str, Value]:
    return {names.get(name, name): value for name, value in values.items()}


def _nearness(scene: Scene, joints: Joints, near: Chain, far: Chain) -> float:
    """Return the log odds that a pair's names are the right way round."""
    odds = 0.0
    for chain in (near, far):
        names = tuple(name for name in chain.joints if name in joints)
        odds += TRUST * float(side_odds(scene, names, np.array([joints[name] for name in names])))
    aside, lower = (joints[near.tip] - joints[far.tip]) / scene.figure.size
    if not scene.forward:
        aside += (joints[near.joints[0]] - joints[far.joints[0]])[0] / scene.figure.size
        return odds - math.tanh(aside * np.sign(scene.figure.scale[0]) / 0.1)
    # The near foot stands lower. One much higher than its twin is in the air, which says little.
    return odds + (near.role == "leg") * math.tanh(lower / 0.03) * math.exp(-abs(lower) / 0.18)


def _limb_under(
    scene: Scene, joints: Joints, side: str, point: tuple[float, float], corrector: Corrector
) -> Chain:
    at = scene.figure.from_frame(corrector.snapped(f"The {side} point", point, f".{side}"))
    gaps = []
    for chain in scene.plan.chains.values():
        if chain.side and chain.tip in joints:
            line = np.array([joints[name] for name in chain.joints if name in joints])
            gaps.append((float(segment_distances(at, line[:-1], line[1:])[0].min()), chain))
    gap, limb = min(gaps, key=lambda each: each[0], default=(math.inf, scene.plan.trunk))
    if gap > ON_LIMB * scene.figure.size:
        raise corrector.refuse(
            f"The {side} point [{point[0]:g}, {point[1]:g}] is on no limb that was found. "
            "Move it onto the lower half of one",
            f".{side}",
        )
    return limb
