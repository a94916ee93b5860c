"""Checks of what the joint finder left: limbs that are not there, and joints that it doubts."""

from collections.abc import Container, Iterator

import numpy as np

from ..geometry.arrays import Points
from ..model.anatomy import Anatomy
from .findings import Finding
from .rest import Rest


def missing_limbs(rest: Rest, excused: Container[str]) -> Iterator[Finding]:
    """Yield the legs and arms of the plan that no slot draws, less those `excused`."""
    drawn = rest.limbs("leg", "arm")
    for role in ("leg", "arm"):
        wanted = [c for c in rest.plan.with_role(role) if c.depth is not None]
        lost = [c for c in wanted if c not in drawn and c.name not in excused]
        if lost:
            carrier = f"{rest.view}/{lost[0].attach}" in rest.playback.skeleton.bones
            bone = lost[0].attach if carrier else rest.bones[rest.plan.trunk][0]
            root = rest.setup.bone(str(bone))[None, :, 2]
            # A body walks without its arms, however many it lacks.
            count = len(lost) if role == "leg" else 1
            names = ", ".join(chain.name for chain in lost)
            yield Finding("missing", count, lost[0].name, rest.setup, root, names)


def doubtful_joints(rest: Rest, anatomy: Anatomy) -> Iterator[Finding]:
    """Yield the doubt of the facing, and of the head and each leg and arm.

    That is the doubt of its tip or of its joints on average. One stray joint between two sure
    ones only bends a limb a little off.
    """
    for chain in anatomy.skeleton.with_role("head", "leg", "arm"):
        chances = {j: anatomy.confidence[j] for j in chain.plan.joints if j in anatomy.confidence}
        if chances:
            worst = min(chances, key=chances.__getitem__)
            doubt = 1 - min(float(np.mean(list(chances.values()))), chances.get(chain.plan.tip, 1))
            place = _in_view(rest, anatomy, worst)
            yield Finding("doubt", doubt, chain.name, rest.setup, place, worst)
    if anatomy.plan.with_role("head", "leg"):
        place = _in_view(rest, anatomy, anatomy.plan.trunk.tip)
        doubt = 1 - anatomy.facing_confidence
        yield Finding("facing", doubt, anatomy.plan.trunk.name, rest.setup, place, anatomy.facing)


def _in_view(rest: Rest, anatomy: Anatomy, joint: str) -> Points:
    matrix = np.array(rest.playback.index["views"][rest.view]["to_frame"])
    return np.linalg.solve(matrix[:, :2], anatomy.joints[joint] - matrix[:, 2])[None]
