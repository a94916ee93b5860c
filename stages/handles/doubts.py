"""How sure each joint is, and when to warn or refuse. A confident wrong rig is worse than none."""

import math
from collections.abc import Iterable, Mapping

import cv2
import numpy as np

from ..landmarks.sighting import Sighting
from ..model.anatomy import Anatomy
from ..settings.model import Point
from .corrections import Corrector
from .kinds import kind_of
from .scene import Joints, Scene

REACH = 0.08  # sizes: the model's chance within about this distance speaks for a joint
CALIBRATION = (1.0, 2.0)  # a logistic curve's slope and offset, on the log odds of that chance
GUESSED = 0.4  # the confidence in an end that only the outline and its chain's role suggest
DOUBTFUL_JOINT = 0.6
DOUBTFUL_FACING = 0.75
CONVEX = 0.96  # of its convex hull: a shape that fills more has no legs


def confidences(scene: Scene, joints: Joints) -> dict[str, float]:
    """Return the chance that each joint is within 0.15 sizes of its place, on either side."""
    found = {}
    for name, point in joints.items():
        if name in scene.given:
            found[name] = 1.0
        elif scene.maps.knows(name):
            near = float(np.clip(scene.maps.pair_support(name, point, REACH), 0.005, 0.98))
            odds = CALIBRATION[0] * math.log(near / (1 - near)) + CALIBRATION[1]
            found[name] = min(round(1 / (1 + math.exp(-odds)), 2), 0.99)
    for chain in scene.plan.chains.values():
        if chain.tip in joints:
            found.setdefault(chain.tip, GUESSED)
            placed = min(0.9, *(found[name] for name in chain.joints if name in found))
            found |= {n: placed for n in chain.joints if n in joints and n not in found}
    return found


def doubtful_joints(anatomy: Anatomy, place: str) -> list[str]:
    """Return a warning that names the doubtful ends of heads and limbs, if there are any."""
    ends = [chain.tip for chain in anatomy.plan.with_role("head", "leg", "arm")]
    doubts = [
        f"{name} ({anatomy.confidence[name]:.0%} sure)"
        for name in ends
        if anatomy.confidence.get(name, 1) < DOUBTFUL_JOINT
    ]
    if not doubts:
        return []
    return [f"Check {_listed(doubts)}. Place any that is wrong under {place}.joints."]


def check_facing(facing: str, confidence: float, corrector: Corrector) -> None:
    if confidence < DOUBTFUL_FACING:
        corrector.warnings.append(
            f"Facing {facing} is a guess ({confidence:.0%} sure). "
            f"If it is wrong, set facing under {corrector.place}."
        )


def check_body(scene: Scene, joints: Joints, sighting: Sighting, corrector: Corrector) -> None:
    """Refuse a shape that is not this body, and warn of one that may not be.

    A user who has placed joints, or said that limbs are absent, is believed.
    """
    plan, kind = scene.plan, kind_of(scene.plan)
    if scene.given or scene.absent:
        return
    legs = plan.with_role("leg")
    legless = bool(legs) and not any(leg.tip in joints for leg in legs)
    unlike = kind is None or sighting.bodies[kind] < 0.1
    other = sighting.body if kind and unlike else None
    ends = [chain.tip for chain in plan.with_role("head")]
    feet = [leg.tip for leg in legs if leg.side != "far"]
    ends += [plan.trunk.tip, plan.trunk.joints[0]] if plan.upright else feet
    if (legless and unlike) or (legs and _solidity(scene) > CONVEX):
        others = f"generic or body: {other}" if other else "generic"
        raise corrector.refuse(
            f"Found no legs; a {plan.name} needs some. If this is no {plan.name}, "
            f"use body: {others}. If it is, place {_listed(ends)} yourself",
            ".joints",
        )
    if other:
        corrector.warnings.append(
            f"This looks more like a {other} than a {plan.name}. If it is, set body: {other}."
        )
    elif legless and len(feet) > 1:
        corrector.warnings.append(
            f"Found no legs. If any shows, place {_listed(feet)} under {corrector.place}.joints."
        )


def check_given(anatomy: Anatomy, given: Mapping[str, Point], corrector: Corrector) -> None:
    """Refuse a given joint that is in no bone, and a bone between two that has no length."""
    used = {joint for handle in anatomy.handles for joint in handle.joints}
    for chain in anatomy.plan.chains.values():
        if orphans := [name for name in chain.joints if name in given and name not in used]:
            lacking = chain.tip if chain.tip not in given else f"the chain of {chain.attach}"
            reason = f'Joint "{orphans[0]}" is given, but {chain.name} was not found. Add {lacking}'
            raise corrector.refuse(reason, ".joints")
    for bone in (handle for handle in anatomy.handles if handle.kind == "bone"):
        start, end = bone.joints
        if {start, end} <= given.keys() and math.dist(given[start], given[end]) < 0.25:
            raise corrector.refuse(
                f'Bone "{bone.name}" has no length: "{start}" and "{end}" are at one point. '
                "Place them apart",
                ".joints",
            )


def _listed(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def _solidity(scene: Scene) -> float:
    pixels = scene.figure.pixels
    return len(pixels) / max(cv2.contourArea(cv2.convexHull(pixels.astype(np.int32))), 1)
