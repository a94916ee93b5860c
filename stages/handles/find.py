"""From a mask and its picture to named joints and handles."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..bodies import DEFAULT
from ..geometry.arrays import Mask, Picture
from ..landmarks.detect import detect
from ..landmarks.sighting import Sighting
from ..model.anatomy import Anatomy
from ..model.chains import Chain
from ..model.plan import BodyPlan
from ..plumbing.errors import Refusal
from ..settings.model import Point
from ..settings.plans import read_plan
from .added import add_handles
from .axis import Axis
from .corrections import Corrector, onto_mask
from .doubts import check_body, check_facing, check_given, confidences, doubtful_joints
from .facing import contradicts, facing_chances, find_facing
from .figure import Stencil, make_figure
from .fitting import fit_plan
from .generic import find_chains
from .heat_maps import HeatMaps
from .kinds import kind_of
from .scene import Joints, Scene
from .settings import AddedHandle, Override
from .sides import settle_sides
from .twin_legs import match_twins

MIN_AREA = 60  # px²
STEPS = 64  # joints are rounded to 1/64 px, which a mirrored frame holds exactly too
SIDE_ON = 0.1  # the chance of a front view, below which a subject is in profile
PLACE = "this frame's overrides"


def find_anatomy(
    mask: Mask,
    picture: Picture | None = None,
    *,
    plan: BodyPlan | None = None,
    facing: str = "auto",
    override: Override | None = None,
    weights: Path | None = None,
    sighting: Sighting | None = None,
    place: str = PLACE,
) -> Anatomy:
    """Return the joints and handles of the subject in one mask, in the mask's pixels.

    The joint model looks at the picture with the backbone in `weights`, unless its `sighting` is
    given; with neither, it reads the outline alone. Raises a Refusal, with the fix, where the shape
    is not that of `plan`, by default a quadruped. `place` says where in pipeline.yaml the fix goes.
    """
    override = override or Override()
    check_area(mask)
    if weights and picture is not None:
        sighting = sighting or detect(picture, mask, weights)
    found = find_joints(mask, plan or read_plan(DEFAULT), facing, override, sighting, place)
    return finish(found, mask, override.handles, place)


def find_joints(
    mask: Mask,
    plan: BodyPlan,
    facing: str,
    override: Override,
    sighting: Sighting | None,
    place: str,
) -> Anatomy:
    """Return the plan fitted to one frame by itself: the first half of `find_anatomy`."""
    corrector = Corrector(mask, place)
    corrector.check_names(override.absent, plan.limbs, ".absent")
    axis = Axis(make_figure(mask, override.cuts))
    if not axis.branches:
        raise Refusal("handles", "The mask is scattered specks. Correct this frame's mask.")
    given = {
        name: corrector.snapped(f'Joint "{name}"', at, ".joints")
        for name, at in override.joints.items()
    }
    facing = override.facing or facing
    if plan.open:
        found, plan = find_chains(axis, plan)
        corrector.check_names(given, plan.joints, ".joints")
        joints = _in_frame(axis.figure, mask, found) | given
        facing = "front" if facing == "auto" else facing
        anatomy = Anatomy(plan, facing, 1.0, joints, confidence=dict.fromkeys(joints, 1.0))
    else:
        corrector.check_names(given, plan.joints, ".joints")
        sighting = sighting or detect(np.zeros((*mask.shape, 3), np.uint8), mask, None)
        anatomy = _fit(plan, axis, sighting, facing, given, override, corrector)
    check_given(anatomy, given, corrector)
    return replace(anatomy, warnings=tuple(corrector.warnings))


def finish(anatomy: Anatomy, mask: Mask, added: Mapping[str, AddedHandle], place: str) -> Anatomy:
    """Add the user's handles and warn of doubtful joints, once the limbs' names are settled."""
    corrector = Corrector(mask, place, [*anatomy.warnings, *doubtful_joints(anatomy, place)])
    anatomy = add_handles(anatomy, added, corrector)
    return replace(anatomy, warnings=tuple(corrector.warnings))


def check_area(mask: Mask) -> None:
    if (area := np.count_nonzero(mask)) < MIN_AREA:
        raise Refusal(
            "handles",
            f"The mask covers {area} px; finding limbs takes at least {MIN_AREA}. "
            "Correct this frame's mask, or leave the frame out.",
        )


def _fit(
    plan: BodyPlan,
    axis: Axis,
    sighting: Sighting,
    facing: str,
    given: dict[str, Point],
    override: Override,
    corrector: Corrector,
) -> Anatomy:
    figure, chances, sure = axis.figure, facing_chances(plan, sighting), 1.0
    if facing == "auto":
        facing, sure = find_facing(plan, figure, chances, given)
    trusted = kind_of(plan) is not None and not contradicts(plan, chances, facing)
    scene = Scene(
        plan,
        axis,
        HeatMaps(figure, sighting, facing, trusted=trusted),
        forward={"left": -1, "front": 0, "right": 1}[facing] * int(np.sign(figure.scale[0])),
        side_on=facing != "front" and chances["front"] < SIDE_ON,
        given={name: figure.from_frame(point) for name, point in given.items()},
        absent=frozenset(override.absent),
    )
    found = match_twins(scene, fit_plan(scene), [*override.near, *override.far])
    found, side_confidence = settle_sides(scene, found, override, corrector)
    found = {name: found[name] for name in plan.joints if name in found}
    check_body(scene, found, sighting, corrector)
    check_facing(facing, sure, corrector)
    return Anatomy(
        plan,
        facing,
        round(sure, 3),
        joints=_in_frame(figure, corrector.mask, found) | given,
        confidence=confidences(scene, found),
        roles={chain.name: "found" for chain in plan.with_role("head")}
        | {limb: _role(scene, plan.chains[limb], found) for limb in plan.limbs},
        side_confidence=side_confidence,
    )


def _role(scene: Scene, limb: Chain, joints: Joints) -> str:
    if limb.name in scene.absent:
        return "absent"
    if limb.tip in joints:
        return "found"
    behind_twin = limb.twin is not None and scene.plan.chains[limb.twin].tip in joints
    return "merged" if behind_twin or limb.role in ("arm", "wing") else "absent"


def _in_frame(figure: Stencil, mask: Mask, joints: Joints) -> dict[str, Point]:
    """Return the joints in the frame's pixels, each on the mask."""
    mirrored = figure.scale[0] < 0
    mask, last = mask[:, ::-1] if mirrored else mask, mask.shape[1] - 1
    found = {}
    for name, point in joints.items():
        x, y = figure.to_frame(figure.pull_inside(point))
        x, y = onto_mask(mask, (_rounded(last - x if mirrored else x), _rounded(y)))
        found[name] = (last - x if mirrored else x, y)
    return found


def _rounded(value: float) -> float:
    """Round off centre, so that the last bit of a float cannot decide which way a half goes."""
    return math.floor(STEPS * value + 0.4567) / STEPS
