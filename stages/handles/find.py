"""From a mask and its picture to named joints and handles."""

import numpy as np

from ..bodies import DEFAULT
from ..geometry.arrays import Mask, Picture
from ..model.anatomy import Anatomy
from ..model.plan import BodyPlan
from ..plumbing.errors import Refusal
from ..settings.plans import read_plan
from . import biped, quadruped
from .corrections import Corrector
from .cues import probability
from .doubts import check_bones, check_facing, check_shape
from .finder import Finder
from .generic import find_chains
from .proportion import inner_joints
from .reading import Reading, twin
from .settings import Override
from .sides import nearness

MIN_AREA = 60  # px²


def find_anatomy(
    mask: Mask,
    picture: Picture | None = None,
    *,
    plan: BodyPlan | None = None,
    facing: str = "auto",
    override: Override | None = None,
    place: str = "this frame's overrides",
) -> Anatomy:
    """Find the joints and handles of the subject in a mask, in the mask's pixels.

    Raises a Refusal, with the fix, where the shape is not that of `body`. `place` says where in
    pipeline.yaml that fix goes.
    """
    if (area := np.count_nonzero(mask)) < MIN_AREA:
        raise Refusal(
            "handles",
            f"The mask covers {area} px; finding limbs takes at least {MIN_AREA}. "
            "Correct this frame's mask, or leave the frame out.",
        )
    if picture is None:
        picture = np.zeros((*mask.shape, 3), np.uint8)
    override, plan = override or Override(), plan or read_plan(DEFAULT)
    body = plan.name
    corrector = Corrector(mask, override, place)
    finder = Finder(mask, picture, body, override.cuts, corrector.given_joints())
    corrector.check_names(override.absent, plan.limbs, ".absent")
    find = _find_shape if body == "generic" else _find_creature
    anatomy = corrector.finish(find(plan, finder, corrector, override.facing or facing))
    check_bones(anatomy, corrector)
    return anatomy


def _find_shape(plan: BodyPlan, finder: Finder, corrector: Corrector, facing: str) -> Anatomy:
    axis = finder.axis(finder.leans_left)
    joints, plan = find_chains(axis, plan)
    corrector.check_names(finder.given, joints, ".joints")
    return Anatomy(
        plan=plan,
        facing="front" if facing == "auto" else facing,
        facing_confidence=1.0,
        joints=finder.in_frame(axis.figure, joints),
    )


def _find_creature(plan: BodyPlan, finder: Finder, corrector: Corrector, facing: str) -> Anatomy:
    body = finder.body
    corrector.check_names(finder.given, plan.joints, ".joints")
    facing, confidence = finder.guess_facing() if facing == "auto" else (facing, 1.0)
    reading = corrector.correct_limbs(finder.read(facing), plan, finder.given)
    check_shape(reading, body, corrector)
    check_facing(facing, confidence, body, corrector)
    figure = reading.axis.figure
    placed = (biped if body == "biped" else quadruped).place_joints(
        reading, finder.given_in(figure)
    )
    for chain in plan.chains.values():
        if {chain.joints[0], chain.tip} <= placed.keys():
            route = reading.head if chain.role == "neck" else reading.limbs.get(chain.name)
            placed |= inner_joints(chain, placed, route, figure)
    joints = finder.in_frame(figure, {name: placed[name] for name in plan.joints if name in placed})
    return Anatomy(
        plan=plan,
        facing=facing,
        facing_confidence=round(confidence, 3),
        joints=joints,
        roles={"head": "found"} | {limb: _role(reading, limb) for limb in plan.limbs},
        side_confidence=_side_confidence(reading),
    )


def _role(reading: Reading, limb: str) -> str:
    if limb in reading.limbs:
        return "found"
    if limb in reading.absent:
        return "absent"
    hidden = limb in reading.merged or (limb != "tail" and twin(limb) in reading.limbs)
    return "merged" if hidden else "absent"


def _side_confidence(reading: Reading) -> dict[str, float]:
    found = {}
    for pair in sorted({limb.split("_")[0] for limb in reading.limbs}):
        near, far = reading.limbs.get(f"{pair}_near"), reading.limbs.get(f"{pair}_far")
        if near and far:
            odds = 0 if reading.frontal else nearness(reading.axis.figure, near, far)
            found[pair] = (
                1 if pair in reading.named else min(round(probability(abs(odds)), 2), 0.99)
            )
    return found
