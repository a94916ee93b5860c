"""Characters with known joints, so that tests of motion do not rest on the joint finder."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import yaml
from foundrig.model.anatomy import Anatomy
from foundrig.model.plan import BodyPlan
from foundrig.settings.plans import read_plan

from tests.conftest import ROOT
from tests.rigs import character_of, rig
from tests.sharing import shared
from tests.synthetic import DOG
from tests.true_layers import true_anatomy

_SIZE = (260, 320)
# A chain's joints in the order of its plan, and the radius that it is drawn with.
_BIRD = {
    "back": ([(120, 130), (150, 122), (180, 115)], 32),
    "neck": ([(180, 115), (200, 92), (207, 70), (210, 55), (214, 40)], 10),
    "head": ([(214, 40), (255, 44)], 10),
    "tail": ([(95, 134), (65, 138), (35, 142)], 9),
    "leg_near": ([(152, 140), (140, 190), (152, 236), (176, 240)], 5),
    "leg_far": ([(140, 140), (112, 186), (112, 236), (134, 240)], 5),
    "wing_near": ([(165, 108), (145, 60), (100, 20)], 11),
}
_FISH = {
    "back": ([(140, 130), (180, 130), (220, 130)], 40),
    "head": ([(220, 130), (262, 134)], 24),
    "tail": ([(140, 130), (100, 130), (66, 130), (30, 130)], 16),
    "dorsal": ([(185, 95), (165, 58)], 10),
}
_WALKER = {
    "hips": ([(160, 135), (160, 105), (160, 62)], 17),
    "head": ([(160, 62), (163, 26)], 12),
    "leg_near": ([(161, 135), (176, 186), (176, 236), (194, 240)], 7),
    "leg_far": ([(159, 135), (146, 186), (132, 236), (150, 240)], 7),
    "arm_near": ([(162, 70), (186, 100), (214, 120)], 6),
    "arm_far": ([(158, 70), (130, 98), (114, 130)], 6),
}
_CRAB = {"shell": ([(100, 130), (160, 130), (220, 130)], 34)} | {
    f"{pair}_{side}": ([(x + a, 140), (x + a + 12, 185), (x + a, 226), (x + a + 4, 240)], 5)
    for pair, x in (("rear", 98), ("middle", 152), ("fore", 206))
    for side, a in (("near", 12), ("far", -12))
}


def manuals_plan():
    """The text of the six-legged plan in docs/bodies.md."""
    page = (ROOT / "docs/bodies.md").read_text(encoding="utf-8")
    return next(text for text in page.split("```yaml\n") if "name: crab" in text).split("```")[0]


def drawn(plan, chains):
    """Return a picture of capsules along the chains, its mask, and its anatomy."""
    picture, joints = np.zeros((*_SIZE, 4), np.uint8), {}
    for name in sorted(chains, key=lambda name: plan.chains[name].depth or 0):
        points, radius = chains[name]
        shade = 150 + 20 * (plan.chains[name].depth or 0)
        cv2.polylines(picture, [np.array(points)], False, (shade, 120, 60, 255), 2 * radius)
        joints |= dict(zip(plan.chains[name].joints, points, strict=True))
    return picture, picture[..., 3].copy(), Anatomy(plan, "right", 1, joints)


def drawn_crab():
    return drawn(BodyPlan.model_validate(yaml.safe_load(manuals_plan())), _CRAB)


@cache
@shared
def figure(name):
    """`dog`, `mirrored dog`, `walking dog`, `walker`, `bird`, `fish`, `crab`, or of tests.rigs."""
    stick_figures = {"bird": ("bird", _BIRD), "fish": ("fish", _FISH), "walker": ("biped", _WALKER)}
    if name in stick_figures:
        return rig(*drawn(read_plan(stick_figures[name][0]), stick_figures[name][1])).character
    if name == "crab":
        return rig(*drawn_crab()).character
    if name not in ("dog", "mirrored dog", "walking dog"):
        return character_of(name)
    movie, frame = DOG.scaled(0.5), 20 * (name == "walking dog")
    picture, mask, anatomy = movie.picture(frame), movie.mask(frame), true_anatomy(movie, frame)
    between = {"back_2": ("hip", "shoulder"), "neck_2": ("shoulder", "head")}
    joints = {key: np.mean([anatomy.joints[j] for j in ends], 0) for key, ends in between.items()}
    anatomy = replace(anatomy, joints=joints | anatomy.joints)
    if name == "mirrored dog":
        joints = {key: (mask.shape[1] - 1 - x, y) for key, (x, y) in anatomy.joints.items()}
        anatomy = replace(anatomy, facing="left", joints=joints)
        picture, mask = picture[:, ::-1].copy(), mask[:, ::-1].copy()
    return rig(picture, mask, anatomy).character
