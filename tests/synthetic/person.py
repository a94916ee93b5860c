"""A person in a jacket, 174 cm tall and seen from behind, who sways and lifts an arm."""

from dataclasses import replace

import numpy as np

from .figure import WORLD, Figure, Part, Y, Z, ease

JACKET, TROUSERS, SHOES = (88, 112, 146), (84, 72, 62), (40, 32, 28)
SKIN, HAIR, COLLAR = (214, 160, 128), (62, 42, 30), (226, 220, 206)
SIDES = {"near": 1, "far": -1}


def pose_person(frame):
    sway = np.sin(frame / 7)
    hips = WORLD.child((1.2 * sway, 94, 0))
    chest = hips.child((0, 12, 0), pitch=1.5 * sway)
    head = chest.child((0, 46, 0), pitch=-3 * sway)
    cloth = {"thickness": 0.68, "blend": 4.0}
    parts = [
        hips.part((-5.5, -2, 1), (5.5, -2, 1), (11.5, 11.5), TROUSERS, thickness=0.9),
        chest.part((0, 23), (0, 2), (17, 15), JACKET, **cloth),
        chest.part((-14, 34), (14, 34), (6.5, 6.5), JACKET, blend=5.0),
        chest.part((-6, -11), (6, -11), (13.5, 13.5), JACKET, Y, thickness=0.55, blend=0.5),
        chest.part((0, 8), (0, -5), (15, 17), JACKET, thickness=0.76, blend=3.0),
        head.part((0, 6), (0, -4), (4.9, 5.4), SKIN, blend=0.5),
        head.part((0, -2.2), (0, -3.4), (6.8, 7.6), COLLAR, Y, thickness=0.4, blend=0.3),
        head.part((0, 11, -2), (0, 6, -3), (7.2, 5.8), SKIN, blend=1.0),
        head.part((0, 13.6), (0, 9, 1.6), (8.0, 6.4), HAIR, blend=0.4, fur=3.0),
        head.part((-7.4, 9.5, -1.5), (7.4, 9.5, -1.5), (1.7, 1.7), SKIN, blend=0.3),
    ]
    joints = {
        "pelvis": hips.origin,
        "waist": chest.origin,
        "neck": head.origin,
        "crown": head.at(0, 21.6),
    }
    pivots = {}
    for name, side in SIDES.items():
        raised = 17 + (16 * ease((frame - 6) / 16) if name == "near" else 2 * sway)
        limbs = {"leg": _leg(hips, name, side), "arm": _arm(chest, name, side, raised)}
        for kind, (limb, found) in limbs.items():
            parts += [replace(part, layer=f"{kind}_{name}") for part in limb]
            joints |= found
        pivots[f"leg_{name}_ankle"] = limbs["leg"][0][1].end
    return Figure(parts, joints, pivots=pivots)


def _leg(hips, name, side):
    top, ankle = hips.at(9 * side, -7), np.array([18.0 * side, 9, 0])
    knee = (top + ankle) / 2 - 2 * Z
    heel, toe = ankle - 5.2 * Y + 2 * Z, ankle + np.array([4 * side, -5.6, -15])
    parts = [
        Part(top, knee, (9, 6.6), TROUSERS, blend=1.0),
        Part(knee, ankle + 2 * Y, (6.7, 5.3), TROUSERS, blend=0.6),
        Part(heel, toe, (3.9, 3.6), SHOES, blend=0.3, gloss=0.3),
    ]
    return parts, {f"leg_{name}_top": top, f"leg_{name}_knee": knee, f"leg_{name}_foot": heel}


def _arm(chest, name, side, raised):
    upper = chest.child((18 * side, 33, 0), pitch=side * raised)
    lower = upper.child((0, -28, 0), pitch=side * (0.6 * raised - 15))
    parts = [
        upper.part((0, 0), (0, -28), (5.6, 4.5), JACKET, blend=1.5),
        lower.part((0, 0), (0, -22, -3), (4.5, 3.5), JACKET, blend=0.5),
        lower.part((0, -25, -3), (0, -31, -4), (2.5, 3.3), SKIN, blend=0.3),
        lower.part((0, -31, -4), (-1.2 * side, -38, -4), (3.0, 1.7), SKIN, blend=0.8),
    ]
    places = (upper.origin, lower.origin, lower.at(0, -35, -4))
    names = (f"arm_{name}_{joint}" for joint in ("top", "elbow", "hand"))
    return parts, dict(zip(names, places, strict=True))
