"""When to refuse a reading or warn of it. A confident wrong rig is worse than none."""

import math

import cv2
import numpy as np

from ..model.anatomy import Anatomy
from .biped import BIPED_LEGS, neck_pinch
from .corrections import Corrector
from .figure import Figure
from .quadruped import legs_at, spine
from .reading import Reading

DOUBTFUL = 0.75  # a facing less sure than this gets a warning
HOPELESS = 0.2  # and one less sure than this is refused
CONVEX = 0.92  # of its convex hull: a shape that fills more has corners, and no legs
CUT = 1.1  # trunk radii along the frame's edge: more than a foot or a nose that touches it


def check_shape(reading: Reading, body: str, corrector: Corrector) -> None:
    """Refuse a shape that is not this body. A person who has placed joints is believed."""
    (_check_person if body == "biped" else _check_animal)(reading, corrector)


def check_facing(facing: str, confidence: float, body: str, corrector: Corrector) -> None:
    if confidence < HOPELESS and body == "quadruped":
        raise corrector.refuse("Neither end looks more like a head. Set facing to left or right")
    if confidence < DOUBTFUL:
        corrector.warnings.append(
            f"Facing {facing} is a guess ({confidence:.0%} sure). "
            f"If it is wrong, set facing under {corrector.place}."
        )


def check_bones(anatomy: Anatomy, corrector: Corrector) -> None:
    for bone in (handle for handle in anatomy.handles if handle.kind == "bone"):
        start, end = bone.joints
        placed = {start, end} <= corrector.override.joints.keys()
        if placed and math.dist(anatomy.joints[start], anatomy.joints[end]) < 0.25:
            raise corrector.refuse(
                f'Bone "{bone.name}" has no length: "{start}" and "{end}" are at one point. '
                "Place them apart",
                ".joints",
            )


def _check_animal(reading: Reading, corrector: Corrector) -> None:
    figure = reading.axis.figure
    front, hind = legs_at(reading, "front"), legs_at(reading, "hind")
    legs = front + hind
    cropped = figure.cut_sides > CUT * figure.radius
    if legs and (reading.named or reading.absent):
        return
    if len(legs) < (1 if cropped else 2):
        problem = f"Found {len(legs)} leg{'s' * (len(legs) != 1)}; a quadruped needs at least 2."
    elif _solidity(figure) > CONVEX:
        problem = "Found no legs: the outline has only corners."
    elif not (reading.frontal or cropped or (front and hind)):
        problem = f"Found no {'hind' if front else 'front'} legs; a side view needs both ends."
    elif _head_hangs_behind(reading) and "nose" not in corrector.override.joints:
        problem = "Could not tell the head from a foreleg."
    else:
        if cropped:
            corrector.warnings.append(
                "The frame's edge may cut the body; what is outside has no rig."
            )
        return
    raise corrector.refuse(
        f"{problem} If this is no quadruped, use body: generic. If it is, "
        "place nose, front_near_foot and hind_near_foot yourself",
        ".joints",
    )


def _head_hangs_behind(reading: Reading) -> bool:
    ahead, below = reading.head.tip - spine(reading)[1]
    return bool(not reading.frontal and ahead < 0 < below - reading.axis.figure.radius)


def _solidity(figure: Figure) -> float:
    return len(figure.pixels) / max(
        cv2.contourArea(cv2.convexHull(figure.pixels.astype(np.int32))), 1
    )


def _check_person(reading: Reading, corrector: Corrector) -> None:
    figure = reading.axis.figure
    width, height = np.ptp(figure.pixels, axis=0)
    legs = [name for name in reading.limbs if name in BIPED_LEGS]
    if corrector.override.joints:
        return
    if width > 1.05 * height and reading.head.tip[1] > reading.axis.root[1] - 1.6 * figure.radius:
        problem = "The shape is wider than it is tall, with no head over its middle."
    elif len(legs) < 2 and neck_pinch(reading) < 0.02 and height < 5 * figure.radius:
        problem = "Found neither a neck nor two legs."
    else:
        return
    raise corrector.refuse(
        f"{problem} If this is no upright person, use body: generic. If it is, "
        "place crown, neck and pelvis yourself",
        ".joints",
    )
