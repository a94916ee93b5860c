"""Which way the subject faces."""

from collections.abc import Mapping

import numpy as np

from ..landmarks.sighting import Sighting
from ..model.plan import BodyPlan
from ..settings.model import Point
from .figure import Stencil

CLEARLY = 0.3  # sizes from the middle of the figure, at which a joint is at one end of it
OPPOSITE = {"left": "right", "right": "left"}


def find_facing(
    plan: BodyPlan, figure: Stencil, sighting: Sighting, given: Mapping[str, Point]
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
    return sighting.facing, sighting.facings[sighting.facing]


def contradicts(plan: BodyPlan, sighting: Sighting, facing: str) -> bool:
    """Say whether the model has the head at the other end, so that all its joints are wrong."""
    return not plan.upright and sighting.facings.get(OPPOSITE.get(facing, ""), 0) > 0.9
