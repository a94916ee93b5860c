"""Fitting a body plan to all the evidence: the model's, the outline's and the user's."""

from dataclasses import replace

import numpy as np

from ..model.chains import Chain
from ..model.plan import BodyPlan
from .assign import assign
from .guessed import guessed_placements
from .proportion import inner_joints
from .refine import refine
from .scene import Joints, Placement, Scene
from .seen import seen_placements

STUMP = 0.1  # sizes
HANGING = 0.4  # sizes: a tail this long reaches down the leg
SHOULDERS = 0.16  # sizes apart, at most, in profile
TOES = 0.18  # sizes from their ankle, at most
HEAD = 0.4  # of the length of a neck and its head


def fit_plan(scene: Scene) -> Joints:
    """Return the joints of each chain that is there. The user's are among them, unmoved.

    The trunk is placed first; then all the chains that hang from it at once, and so outwards.
    """
    joints = dict(scene.given)
    waiting = [chain for chain in runs_of(scene.plan) if chain.name not in scene.absent]
    bones: set[str | None] = {None}
    while ready := [chain for chain in waiting if chain.attach in bones]:
        waiting = [chain for chain in waiting if chain not in ready]
        options = [each for chain in ready if (each := _placements(scene, chain, joints))]
        chosen = assign(options, [_needed(scene, each[0].chain) for each in options], scene.figure)
        chosen = [p for p in chosen if not (_is_stump(scene, p) or _is_load(scene, p, chosen))]
        chosen = [p for p in chosen if not _ends_on_foot(scene, p, chosen)]
        for placement in chosen:
            chain, others = placement.chain, [each for each in chosen if each is not placement]
            joints |= refine(scene, placement, others, joints)
            joints |= inner_joints(scene, chain, joints)
            bones |= {chain.tip, *(segment.bone for segment in chain.segments)}
    return joints


def runs_of(plan: BodyPlan) -> list[Chain]:
    """Return the plan's chains, with a neck and its head as one: both follow the same branch."""
    runs = dict(plan.chains)
    for neck in plan.with_role("neck"):
        for head in [head for head in plan.with_role("head") if head.joints[0] == neck.tip][:1]:
            scale = HEAD / (1 - HEAD) * _total(neck) / _total(head)
            scaled = [
                each.model_copy(update={"share": scale * each.share}) for each in head.segments
            ]
            runs[neck.name] = replace(neck, segments=(*neck.segments, *scaled), tip=head.tip)
            runs.pop(head.name, None)
    return list(runs.values())


def _total(chain: Chain) -> float:
    return sum(segment.share for segment in chain.segments)


def _placements(scene: Scene, chain: Chain, fixed: Joints) -> list[Placement]:
    ends = chain.joints[0], chain.tip
    if scene.maps.knows(chain.tip) and (ends[0] in fixed or scene.maps.knows(ends[0])):
        found = seen_placements(scene, chain, fixed)
    else:
        found = guessed_placements(scene, chain, fixed)
    if chain.role == "tail" and found and _is_stump(scene, found[0]):
        # The model sees a stump too where a long tail hangs against a leg.
        return [each for each in found if each.length > HANGING * scene.figure.size]
    return found


def _is_stump(scene: Scene, placement: Placement) -> bool:
    """Say whether a limb is too short to move by itself, and is better left in its parent."""
    # The model expects a tail on every rump, so one that does not stand out must be the longer.
    least = STUMP * (2 if placement.chain.role == "tail" and placement.tip < 0 else 1)
    return placement.length < least * scene.figure.size and not _needed(scene, placement.chain)


def _is_load(scene: Scene, placement: Placement, chosen: list[Placement]) -> bool:
    """Say whether a far arm is something carried. In profile, it would start behind its twin."""
    chain = placement.chain
    if not scene.side_on or (chain.role, chain.side) != ("arm", "far") or _needed(scene, chain):
        return False
    tops = [other.points[0] for other in chosen if other.chain.name == chain.twin]
    return any(
        np.hypot(*(top - placement.points[0])) > SHOULDERS * scene.figure.size for top in tops
    )


def _ends_on_foot(scene: Scene, placement: Placement, chosen: list[Placement]) -> bool:
    """Say whether a wing has run down the body to a toe that no leg ends at."""
    if placement.chain.role != "wing" or _needed(scene, placement.chain):
        return False
    ankles = [other.points[-2] for other in chosen if other.chain.role == "leg"]
    return any(np.hypot(*(at - placement.points[-1])) < TOES * scene.figure.size for at in ankles)


def _needed(scene: Scene, chain: Chain) -> bool:
    given = any(name in scene.given for name in chain.joints)
    return given or scene.is_axial(chain) or chain.name not in scene.plan.limbs
