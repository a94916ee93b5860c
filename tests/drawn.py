"""A dog and a person drawn from strokes, with the places of their joints."""

from itertools import pairwise

import cv2
import numpy as np
from foundrig.landmarks.crop import MAP_SIDE, Crop
from foundrig.landmarks.names import BODIES, FACINGS, JOINTS
from foundrig.landmarks.sighting import Maps, Sighting

NOSE, TAIL_TIP = (372, 92), (28, 70)
# From the trunk to the toe.
LEGS = {
    "hind_far": [(112, 135), (135, 185), (118, 220), (138, 262)],
    "front_far": [(248, 140), (228, 215), (216, 260), (226, 262)],
    "hind_near": [(105, 135), (100, 185), (66, 220), (68, 266), (78, 268)],
    "front_near": [(255, 140), (272, 215), (284, 266), (294, 268)],
}
COAT, SHADED = (200, 150, 90), (110, 80, 50)
HANDS, FEET = [(32, 215), (208, 215)], [(88, 392), (152, 392)]


def stroke(picture, points, first, last, colour=COAT):
    """Draw a line that tapers from one radius to another."""
    line = np.vstack([np.linspace(a, b, 40) for a, b in pairwise(points)])
    for centre, radius in zip(line, np.geomspace(first, last, len(line)), strict=True):
        cv2.circle(picture, np.rint(centre).astype(int).tolist(), round(radius), colour, -1)


def dog(legs=LEGS, tail=True, nose=NOSE):
    """Return the mask and the picture of a dog facing right. Its far legs are in shade."""
    picture = np.zeros((290, 400, 3), np.uint8)
    for name, points in legs.items():
        stroke(picture, points, 22 if "hind" in name else 15, 6, SHADED if "far" in name else COAT)
    stroke(picture, [(110, 125), (245, 128)], 34, 42)
    skull = (nose[0] - 52, nose[1] - 18) if nose[1] < 150 else (nose[0] - 14, nose[1] - 52)
    stroke(picture, [(255, 120), skull], 30, 22)
    stroke(picture, [skull, nose], 24, 9)
    if tail:
        stroke(picture, [(85, 108), (50, 98), TAIL_TIP], 9, 4)
    return picture.any(axis=2), picture


def person():
    """Return the mask of a person seen from behind, with arms and legs apart."""
    picture = np.zeros((410, 240, 3), np.uint8)
    stroke(picture, [(120, 32), (120, 42)], 21, 20)
    stroke(picture, [(120, 50), (120, 90)], 11, 11)
    stroke(picture, [(120, 108), (120, 195)], 36, 33)
    for side, hand, foot in zip((-1, 1), HANDS, FEET, strict=True):
        stroke(picture, [(120 + 35 * side, 92), (120 + 66 * side, 155), hand], 14, 8)
        stroke(picture, [(120 + 17 * side, 205), foot], 18, 9)
    return picture.any(axis=2)


def check_valid(anatomy, mask):
    """Assert what every later stage relies on."""
    seen = []
    for handle in anatomy.handles:
        assert handle.name not in seen
        assert handle.parent in seen if seen else handle.parent is None
        seen.append(handle.name)
        if handle.kind != "cage":
            points = [anatomy.joints[joint] for joint in handle.joints]
            assert all(mask[round(y), round(x)] for x, y in points), handle.name
            assert len(set(points)) == len(points)
    assert 0 <= anatomy.facing_confidence <= 1


CRAB_FEET = {
    "aft_far": (40, 228), "aft_near": (85, 240), "mid_far": (160, 228),
    "mid_near": (205, 240), "fore_far": (280, 228), "fore_near": (325, 240),
}  # fmt: skip
CLAW = (350, 25)


def crab():
    """Return the mask of a six-legged animal that faces right, with one raised claw."""
    picture = np.zeros((260, 380, 3), np.uint8)
    stroke(picture, [(110, 100), (250, 100)], 42, 42)
    for x, y in CRAB_FEET.values():
        top = (180 + 0.6 * (x - 180), 115)
        stroke(picture, [top, (x + 14, 170), (x, y)], 8, 4)
    stroke(picture, [(265, 85), (325, 70), CLAW], 10, 9)
    return picture.any(axis=2)


def sighting_of(mask, joints, body="quadruped", facing="right", hidden=()):
    """Return what a model would see that has each joint at one point, or evenly at several."""
    left, top, width, height = cv2.boundingRect(np.uint8(mask))
    crop = Crop((left + width / 2, top + height / 2), max(width, height) / 100)
    cells = np.stack(np.meshgrid(*[np.arange(MAP_SIDE)] * 2), axis=-1)
    heat = dict.fromkeys(JOINTS, np.full((MAP_SIDE, MAP_SIDE), MAP_SIDE**-2, np.float32))
    for name in joints.keys() & heat.keys():
        places = crop.to_map(np.reshape(joints[name], (-1, 1, 1, 2)))
        blobs = np.exp(-((cells - places) ** 2).sum(axis=-1) / 2).sum(axis=0)
        heat[name] = np.float32(blobs / blobs.sum())
    visible = {n: 0.99 if n in joints and not n.startswith(tuple(hidden)) else 0.01 for n in JOINTS}
    maps = Maps(heat, {}, visible)
    bodies, facings = (
        {b: float(b == body) for b in BODIES},
        {f: float(f == facing) for f in FACINGS},
    )
    return Sighting(bodies, facings, maps, maps, crop)
