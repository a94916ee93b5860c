"""Turns the data sets' labels into this project's joints, parts and facing."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from foundrig.geometry.arrays import Mask, Picture, Points
from foundrig.landmarks.names import PAIRS, twin

from .example import Example, by_joint, facing_chances, parts_near_bones

Named = dict[str, Points]
# This project's names and the data sets'. `?` stands for a side, and for that side's letter.
ANIMAL = {
    "nose": "mouth",
    "shoulder": "shoulder",
    "hip": "hip",
    "tail_base": "tail",
    "front_near_elbow": "elbow",
    "hind_near_stifle": "hind_knee",
    "front_?_knee": "?_fore_wrist",
    "front_?_foot": "?_fore_foot",
    "hind_?_knee": "?_hind_hock",
    "hind_?_foot": "?_hind_foot",
}
PERSON = {
    "arm_?_top": "?_shoulder",
    "arm_?_elbow": "?_elbow",
    "arm_?_wrist": "?_wrist",
    "leg_?_top": "?_hip",
    "leg_?_knee": "?_knee",
    "leg_?_ankle": "?_ankle",
}


@dataclass
class Draft:
    """An example's labels, while they are gathered."""

    rightward: bool
    joints: Named = field(default_factory=dict)
    visible: dict[str, bool] = field(default_factory=dict)
    bones: list[tuple[str, str, str, float]] = field(default_factory=list)

    def rename(self, names: dict[str, str], points: Named, occluded: Collection[str]) -> None:
        """A subject that faces right shows its right side."""
        for side, letter in zip(("near", "far"), "rl" if self.rightward else "lr", strict=True):
            for pattern, source in names.items():
                name, own = pattern.replace("?", side), source.replace("?", letter)
                if own in points:
                    self.joints[name], self.visible[name] = points[own], own not in occluded

    def blend(self, name: str, points: Named, shares: dict[str, float]) -> None:
        if shares.keys() <= points.keys():
            self.joints[name] = sum(share * points[each] for each, share in shares.items())

    def near_is_left(self, *names: str) -> bool:
        placed = [name for name in names if {name, twin(name)} <= self.joints.keys()]
        return sum(self.joints[twin(name)][0] - self.joints[name][0] for name in placed) > 0

    def example(
        self, picture: Picture, mask: Mask, body: str, front: float, left: bool | None
    ) -> Example:
        shown = {name: at for name, at in self.joints.items() if self.visible.get(name, True)}
        bones = [
            (part, shown[a], shown[b], reach)
            for part, a, b, reach in self.bones
            if {a, b} <= shown.keys()
        ]
        return Example(
            picture,
            mask,
            by_joint(self.joints, 2),
            by_joint(self.visible),
            parts_near_bones(mask, bones),
            body,
            facing_chances(self.rightward, front),
            sided=front < 1,
            near_is_left=left,
        )


def animal(picture: Picture, mask: Mask, points: Named, occluded: Collection[str]) -> Example:
    trunk = points["shoulder"] - points["hip"]
    draft = Draft(rightward=trunk[0] > 0)
    draft.rename(ANIMAL, points, occluded)
    draft.blend("head", points, {"ear": 0.4, "eye": 0.35, "neck": 0.15, "mouth": 0.1})
    draft.blend("front_near_top", points, {"shoulder": 0.8, "elbow": 0.2})
    draft.blend("hind_near_top", points, {"hip": 0.85, "hind_knee": 0.15})
    draft.bones += [("trunk", "hip", "shoulder", 0.13), ("head", "head", "nose", 0.1)]
    for pair in ("front", "hind"):
        for leg in (f"{pair}_near", f"{pair}_far"):
            _, middle, knee, ankle, foot = (f"{leg}_{each}" for each in PAIRS[pair])
            draft.blend(ankle, draft.joints, {knee: 0.25, foot: 0.75})
            draft.bones += [(leg, middle, knee, 0.06), (leg, knee, foot, 0.08)]
    length = np.linalg.norm(trunk) / np.sqrt(mask.sum())  # short when seen end on
    left = draft.near_is_left(
        "front_near_knee", "front_near_foot", "hind_near_knee", "hind_near_foot"
    )
    front = (0.3 - length) / 0.12
    return draft.example(picture, mask, "quadruped", front, left if length < 0.45 else None)


def person(picture: Picture, mask: Mask, points: Named, occluded: Collection[str]) -> Example:
    pairs = np.array([[points[f"{side}_{name}"] for side in "lr"] for name in ("hip", "shoulder")])
    pelvis, chest = pairs.mean(axis=1)
    trunk = float(np.linalg.norm(chest - pelvis))
    ears = [points[name] for name in ("l_ear", "r_ear") if name in points]
    face = [points[name] for name in ("nose", "l_eye", "r_eye") if name in points]
    draft = Draft(_looks_right(points, ears, face, trunk))
    draft.rename(PERSON, points, occluded)
    joints, pixels = draft.joints, np.argwhere(mask)[:, ::-1].astype(float)
    for name, share in (("pelvis", 0), ("waist", 0.45), ("neck", 1.1)):
        joints[name] = pelvis + share * (chest - pelvis)
    if ears or face:
        skull = np.mean(ears + face[:1], axis=0)
        way = skull - 0.7 * chest - 0.3 * pelvis
        above = skull + 0.28 * trunk * way / np.linalg.norm(way)
        joints["crown"] = pixels[np.hypot(*(pixels - above).T).argmin()]
    draft.bones += [("trunk", "pelvis", "neck", 0.12), ("head", "crown", "crown", 0.22)]
    for side in ("near", "far"):
        arm, leg = f"arm_{side}", f"leg_{side}"
        draft.blend(f"{arm}_hand", joints, {f"{arm}_wrist": 1.3, f"{arm}_elbow": -0.3})
        _add_toe(draft, leg, pixels, trunk)
        for limb, names, reach in ((arm, PAIRS["arm"], 0.08), (leg, PAIRS["leg"], 0.13)):
            draft.bones += [(limb, f"{limb}_{a}", f"{limb}_{b}", reach) for a, b in pairwise(names)]
    width = np.hypot(*(pairs[:, 0] - pairs[:, 1]).T).mean() / trunk  # about 0.58 from the front
    left = draft.near_is_left("arm_near_top", "leg_near_top") if width > 0.27 else None
    return draft.example(picture, mask, "biped", (width - 0.38) / 0.14, left)


def _add_toe(draft: Draft, leg: str, pixels: Points, trunk: float) -> None:
    """Place the foot near the mask's farthest pixel beyond the ankle."""
    if not draft.visible.get(f"{leg}_ankle") or f"{leg}_knee" not in draft.joints:
        return
    ankle, knee = draft.joints[f"{leg}_ankle"], draft.joints[f"{leg}_knee"]
    offsets = pixels - ankle
    shoe = offsets[(np.hypot(*offsets.T) < 0.4 * trunk) & (offsets @ (ankle - knee) > 0)]
    if 0 < len(shoe) < 0.09 * trunk**2:  # a larger one has run into its twin
        draft.joints[f"{leg}_foot"] = ankle + 0.8 * shoe[np.hypot(*shoe.T).argmax()]


def _looks_right(points: Named, ears: list[Points], face: list[Points], trunk: float) -> bool:
    """Weigh where the face is, which ear shows, and which way the knees bend."""
    odds = ("r_ear" in points) - ("l_ear" in points) + 0.0
    if ears and face:
        odds += np.clip((face[0][0] - np.mean(ears, axis=0)[0]) / trunk * 8, -1, 1)
    for letter in "lr":
        if {f"{letter}_knee", f"{letter}_ankle"} <= points.keys():
            straight = (points[f"{letter}_hip"] + points[f"{letter}_ankle"]) / 2
            odds += np.clip((points[f"{letter}_knee"] - straight)[0] / trunk * 10, -1.5, 1.5)
    return bool(odds > 0)
