"""Flat cartoons whose every part has its own colour, so that a layer's contents can be read."""

import cv2
import numpy as np
from foundrig.model.anatomy import Anatomy
from foundrig.settings.plans import read_plan

COAT, NEAR, FAR, HEAD = (176, 116, 60), (230, 200, 90), (90, 60, 150), (60, 160, 200)
TAIL, DRESS, SKIN, INK = (200, 60, 60), (40, 130, 90), (240, 190, 160), (15, 15, 15)


class Cartoon:
    """An RGBA cut-out and its joints, drawn from back to front."""

    def __init__(self, body, facing="right"):
        self.picture = np.full((300, 400, 4), (*COAT, 0), np.uint8)
        self.body, self.facing, self.joints, self.roles = body, facing, {}, {}
        self.ink = 0

    @property
    def mask(self):
        return self.picture[..., 3].copy()

    @property
    def anatomy(self):
        return Anatomy(read_plan(self.body), self.facing, 1.0, self.joints, roles=self.roles)

    def stroke(self, points, width, colour):
        for wider, paint in ((2 * self.ink, INK), (0, colour)):
            cv2.polylines(self.picture, [np.int32(points)], False, (*paint, 255), width + wider)

    def polygon(self, points, colour):
        cv2.fillPoly(self.picture, [np.int32(points)], (*colour, 255))

    def limb(self, name, points, width, colour):
        """Draw a chain through its first joint, its middle one and its tip."""
        self.stroke(points, width, colour)
        joints = read_plan(self.body).chains[name].joints
        names = joints[0], joints[len(joints) // 2], joints[-1]
        self.joints |= dict(zip(names, map(tuple, np.float64(points).tolist()), strict=True))


def leg(top_x, foot_x):
    return [(top_x, 140), ((top_x + foot_x) / 2, 215), (foot_x, 275)]


def beast(front_far=(260, 235), ink=0):
    """A quadruped with a raised head. `front_far` is that leg's top and foot x, or None."""
    drawn = Cartoon("quadruped")
    drawn.ink = ink
    drawn.limb("hind_far", leg(125, 150), 18, FAR)
    if front_far:
        drawn.limb("front_far", leg(*front_far), 18, FAR)
    drawn.stroke([(265, 115), (315, 60), (365, 65)], 36, COAT)
    drawn.stroke([(120, 130), (260, 130)], 84, COAT)
    drawn.joints |= {
        "hip": (120, 130),
        "shoulder": (260, 130),
        "head": (315, 60),
        "nose": (378, 66),
    }
    drawn.limb("hind_near", leg(115, 90), 18, NEAR)
    drawn.limb("front_near", leg(268, 285), 18, NEAR)
    return drawn


def woman():
    """Seen from the side in a dress, with her near arm hanging across it."""
    drawn = Cartoon("biped")
    drawn.limb("leg_far", [(197, 150), (187, 215), (178, 285)], 13, FAR)
    drawn.limb("leg_near", [(203, 150), (215, 215), (220, 285)], 13, NEAR)
    drawn.stroke([(200, 60), (200, 35)], 14, SKIN)
    drawn.stroke([(200, 30), (200, 28)], 34, SKIN)
    drawn.polygon([(176, 58), (224, 58), (222, 130), (250, 232), (150, 232), (178, 130)], DRESS)
    drawn.joints |= {
        "pelvis": (200, 145),
        "waist": (200, 115),
        "neck": (200, 55),
        "crown": (200, 13),
    }
    drawn.limb("arm_near", [(200, 72), (196, 120), (212, 175)], 13, SKIN)
    return drawn


def share_of(layer, colour, rows=slice(None)):
    """The share of a layer's opaque pixels, in some rows of the frame, that are of a colour."""
    frame_rows = np.arange(len(layer.image)) + layer.corner[1]
    pixels = layer.image[np.isin(frame_rows, np.arange(1000)[rows])]
    opaque = pixels[pixels[..., 3] >= 128][:, :3].astype(int)
    return float(np.mean(np.abs(opaque - colour).max(axis=1) < 25)) if len(opaque) else 0.0
