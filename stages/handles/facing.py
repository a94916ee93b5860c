"""Which way the subject faces."""

from collections.abc import Mapping

import numpy as np

from ..landmarks.sighting import Sighting
from ..model.plan import BodyPlan
from ..settings.model import Point
from ..settings.plans import read_plan
from .figure import Stencil
from .kinds import kind_of

CLEARLY = 0.3  # sizes from the middle of the figure, at which a joint is at one end of it
OPPOSITE = {"left": "right", "right": "left"}


def facing_chances(plan: BodyPlan, sighting: Sighting) -> dict[str, float]:
    """Return the chance of each facing: the model's own, and where its maps put head and rump."""
    chances, body = dict(sighting.facings), read_plan(kind_of(plan) or sighting.body)
    if not body.upright:
        columns = {name: heat.sum(axis=0) for name, heat in sighting.side.joints.items()}
        fore = np.mean([columns[name] for name in body.with_role("head")[0].joints], axis=0)
        rear = (columns[body.trunk.joints[0]] + columns[body.with_role("tail")[0].joints[0]]) / 2
        rightward = float(np.clip(fore @ (np.cumsum(rear) - rear / 2), 0.02, 0.98))
        right, left = chances["right"] * rightward**2, chances["left"] * (1 - rightward) ** 2
        sideways = (1 - chances["front"]) / (right + left + 1e-12)
        chances |= {"right": right * sideways, "left": left * sideways}
    return chances


def find_facing(
    plan: BodyPlan, figure: Stencil, chances: Mapping[str, float], given: Mapping[str, Point]
) -> tuple[str, float]:
    """Return left, right or front, and the chance that it is right. Given joints decide first."""
    middle = figure.to_frame(figure.pixels.mean(axis=0))[0]
    ends = {chain.tip: 1 for chain in plan.with_role("head")} | {plan.trunk.joints[0]: -1}
    votes = [way * (given[name][0] - middle) for name, way in ends.items() if name in given]
    if set(trunk := (plan.trunk.joints[0], plan.trunk.tip)) <= given.keys():
        votes = [given[trunk[1]][0] - given[trunk[0]][0]]
    lead = float(np.sum(votes)) / (figure.size * figure.scale[1])
    if abs(lead) > CLEARLY and not plan.upright:
        return "right" if lead > 0 else "left", 1.0
    return max(chances.items(), key=lambda each: each[1])


def contradicts(plan: BodyPlan, chances: Mapping[str, float], facing: str) -> bool:
    """Say whether the model has the head at the other end, so that all its joints are wrong."""
    return not plan.upright and chances.get(OPPOSITE.get(facing, ""), 0) > 0.8
