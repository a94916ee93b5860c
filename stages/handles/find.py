"""From a mask and its picture to named joints and handles."""

import numpy as np

from ..geometry.arrays import Mask, Picture
from ..plumbing.errors import Refusal
from ..settings.model import Point
from . import biped, quadruped
from .anatomy import Anatomy, Handle, Leg
from .corrections import Corrector
from .cues import probability
from .doubts import check_bones, check_facing, check_shape
from .finder import Finder
from .generic import find_chains
from .layout import BIPED_LEGS, HANDLES, JOINTS, LIMBS, PAIRS, QUADRUPED_LEGS, limb_joints, twin
from .reading import Reading
from .settings import Override
from .sides import nearness

MIN_AREA = 60  # px²


def find_anatomy(
    mask: Mask,
    picture: Picture | None = None,
    *,
    body: str = "quadruped",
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
    override = override or Override()
    corrector = Corrector(mask, override, place)
    finder = Finder(mask, picture, body, override.cuts, corrector.given_joints())
    corrector.check_names(override.absent, LIMBS[body], ".absent")
    find = _find_shape if body == "generic" else _find_creature
    anatomy = corrector.finish(find(finder, corrector, override.facing or facing))
    check_bones(anatomy, corrector)
    return anatomy


def _find_shape(finder: Finder, corrector: Corrector, facing: str) -> Anatomy:
    axis = finder.axis(finder.leans_left)
    joints, handles = find_chains(axis)
    corrector.check_names(finder.given, joints, ".joints")
    return Anatomy(
        body="generic",
        facing="front" if facing == "auto" else facing,
        facing_confidence=1.0,
        joints=finder.in_frame(axis.figure, joints),
        legs=(),
        handles=tuple(handles),
    )


def _find_creature(finder: Finder, corrector: Corrector, facing: str) -> Anatomy:
    body = finder.body
    corrector.check_names(finder.given, JOINTS[body], ".joints")
    facing, confidence = finder.guess_facing() if facing == "auto" else (facing, 1.0)
    reading = corrector.correct_limbs(finder.read(facing), body, finder.given)
    check_shape(reading, body, corrector)
    check_facing(facing, confidence, body, corrector)
    figure = reading.axis.figure
    placed = (biped if body == "biped" else quadruped).place_joints(
        reading, finder.given_in(figure)
    )
    joints = finder.in_frame(
        figure, {name: placed[name] for name in JOINTS[body] if name in placed}
    )
    handles: list[Handle] = [each for each in HANDLES[body] if set(each.joints) <= joints.keys()]
    return Anatomy(
        body=body,
        facing=facing,
        facing_confidence=round(confidence, 3),
        joints=joints,
        legs=_legs(joints),
        handles=tuple(handles),
        roles={"head": "found"} | {limb: _role(reading, limb) for limb in LIMBS[body]},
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
    for pair in PAIRS:
        near, far = reading.limbs.get(f"{pair}_near"), reading.limbs.get(f"{pair}_far")
        if near and far:
            odds = 0 if reading.frontal else nearness(reading.axis.figure, near, far)
            found[pair] = (
                1 if pair in reading.named else min(round(probability(abs(odds)), 2), 0.99)
            )
    return found


def _legs(joints: dict[str, Point]) -> tuple[Leg, ...]:
    return tuple(
        Leg(
            name,
            "front" if name.startswith("front") else "hind",
            "near" if name.endswith("near") else "far",
            joints[foot],
        )
        for name in (*QUADRUPED_LEGS, *BIPED_LEGS)
        if (foot := limb_joints(name)[-1]) in joints
    )
