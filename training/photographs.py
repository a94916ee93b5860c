"""The livestock and the people of data/keypoints as examples, under this project's joint names."""

import json
import os
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from foundrig.geometry.arrays import Mask, Picture, Points

from .example import Example, by_joint, facing_chances, parts_near_bones
from .masks import animal_mask, person_mask

NEEDED = {
    "livestock": ("neck", "shoulder", "hip", "elbow", "hind_knee"),
    "people": ("l_shoulder", "r_shoulder", "l_hip", "r_hip"),
}


@dataclass(frozen=True)
class Photograph:
    picture_path: Path
    mask_path: Path
    group: str
    points: dict[str, Points]  # under the data set's own names
    occluded: list[str]

    @property
    def is_person(self) -> bool:
        return self.group.startswith("coco")

    @property
    def held_out(self) -> bool:
        return self.group.endswith("0") if self.is_person else self.group == "sheep_ap10k"

    def picture(self) -> Picture:
        return cv2.imread(str(self.picture_path), cv2.IMREAD_COLOR_RGB)

    def mask(self) -> Mask:
        """It is cut when first asked for, and renamed into place, as workers share the folder."""
        if not self.mask_path.exists():
            mask = (person_mask if self.is_person else animal_mask)(self.picture(), self.points)
            draft = self.mask_path.with_suffix(f".{os.getpid()}.png")
            cv2.imwrite(str(draft), mask.astype(np.uint8) * 255)
            draft.replace(self.mask_path)
        return cv2.imread(str(self.mask_path), cv2.IMREAD_GRAYSCALE) > 0

    def example(self) -> Example:
        return (_person if self.is_person else _animal)(self)


def list_photographs(data: Path, masks: Path) -> list[Photograph]:
    """Return those whose trunk is labelled. Their masks are kept in the folder `masks`."""
    return [
        Photograph(
            folder / item["image"],
            masks / f"{Path(item['image']).stem}.png",
            item["group"],
            {name: np.array(point) for name, point in item["joints"].items() if point},
            item["occluded"],
        )
        for folder in (data / "keypoints" / name for name in NEEDED)
        for item in json.loads((folder / "labels.json").read_bytes())["items"]
        if all(item["joints"][name] for name in NEEDED[folder.name])
    ]


def _animal(photo: Photograph) -> Example:
    points, mask = photo.points, photo.mask()
    hip, shoulder = points["hip"], points["shoulder"]
    rightward = shoulder[0] > hip[0]
    sides = {"near": "r", "far": "l"} if rightward else {"near": "l", "far": "r"}
    sources = {"nose": "mouth", "shoulder": "shoulder", "hip": "hip", "tail_base": "tail"}
    sources |= {"front_near_elbow": "elbow", "hind_near_stifle": "hind_knee"}
    for side, letter in sides.items():
        sources[f"front_{side}_knee"], sources[f"front_{side}_foot"] = (
            f"{letter}_fore_wrist",
            f"{letter}_fore_foot",
        )
        sources[f"hind_{side}_knee"], sources[f"hind_{side}_foot"] = (
            f"{letter}_hind_hock",
            f"{letter}_hind_foot",
        )
    joints = {name: points[source] for name, source in sources.items() if source in points}
    visible = {name: sources[name] not in photo.occluded for name in joints}
    _blend(joints, "head", points, ear=0.4, eye=0.35, neck=0.15, mouth=0.1)
    _blend(joints, "front_near_top", points, shoulder=0.8, elbow=0.2)
    _blend(joints, "hind_near_top", points, hip=0.85, hind_knee=0.15)
    bones = [("trunk", "hip", "shoulder", 0.13), ("head", "head", "nose", 0.1)]
    for pair, middle in (("front", "elbow"), ("hind", "stifle")):
        for leg in (f"{pair}_near", f"{pair}_far"):
            _blend(joints, f"{leg}_ankle", joints, **{f"{leg}_knee": 0.25, f"{leg}_foot": 0.75})
            bones += [
                (leg, f"{leg}_{middle}", f"{leg}_knee", 0.06),
                (leg, f"{leg}_knee", f"{leg}_foot", 0.08),
            ]
    length = np.linalg.norm(shoulder - hip) / np.sqrt(mask.sum())
    apart = _apart(joints, "front_%s_knee", "front_%s_foot", "hind_%s_knee", "hind_%s_foot")
    return _example(
        photo,
        mask,
        joints,
        visible,
        bones,
        "quadruped",
        rightward,
        (0.3 - length) / 0.12,
        length < 0.45,
        apart,
    )


def _person(photo: Photograph) -> Example:
    points, mask = photo.points, photo.mask()
    pelvis, chest = (
        (points[f"l_{name}"] + points[f"r_{name}"]) / 2 for name in ("hip", "shoulder")
    )
    trunk = np.linalg.norm(chest - pelvis)
    ears = [points[name] for name in ("l_ear", "r_ear") if name in points]
    face = [points[name] for name in ("nose", "l_eye", "r_eye") if name in points]
    rightward = _looks_right(points, ears, face, trunk)
    sides = {"near": "r", "far": "l"} if rightward else {"near": "l", "far": "r"}
    names = {"arm_%s_top": "shoulder", "arm_%s_elbow": "elbow", "arm_%s_wrist": "wrist"}
    names |= {"leg_%s_top": "hip", "leg_%s_knee": "knee", "leg_%s_ankle": "ankle"}
    sources = {name % side: f"{sides[side]}_{names[name]}" for name in names for side in sides}
    joints = {name: points[source] for name, source in sources.items() if source in points}
    visible = {name: sources[name] not in photo.occluded for name in joints}
    joints |= {
        "pelvis": pelvis,
        "waist": 0.55 * pelvis + 0.45 * chest,
        "neck": 1.1 * chest - 0.1 * pelvis,
    }
    pixels = np.argwhere(mask)[:, ::-1]
    if ears or face:
        skull = np.mean(ears + face[:1], axis=0)
        way = skull - 0.7 * chest - 0.3 * pelvis
        above = skull + 0.28 * trunk * way / np.linalg.norm(way)
        joints["crown"] = pixels[np.hypot(*(pixels - above).T).argmin()].astype(float)
    bones = [("trunk", "pelvis", "neck", 0.12), ("head", "crown", "crown", 0.22)]
    for side in sides:
        arm, leg = f"arm_{side}", f"leg_{side}"
        _blend(joints, f"{arm}_hand", joints, **{f"{arm}_wrist": 1.3, f"{arm}_elbow": -0.3})
        if visible.get(f"{leg}_ankle") and f"{leg}_knee" in joints:
            ankle, knee = joints[f"{leg}_ankle"], joints[f"{leg}_knee"]
            shoe = pixels[
                (np.hypot(*(pixels - ankle).T) < 0.4 * trunk)
                & ((pixels - ankle) @ (ankle - knee) > 0)
            ]
            if 0 < len(shoe) < 0.09 * trunk**2:  # a larger one has run into its twin
                joints[f"{leg}_foot"] = (
                    0.2 * ankle + 0.8 * shoe[np.hypot(*(shoe - ankle).T).argmax()]
                )
        for limb, chain, reach in (
            (arm, ("top", "elbow", "wrist", "hand"), 0.08),
            (leg, ("top", "knee", "ankle", "foot"), 0.13),
        ):
            bones += [(limb, f"{limb}_{a}", f"{limb}_{b}", reach) for a, b in pairwise(chain)]
    apart = _apart(joints, "arm_%s_top", "leg_%s_top")
    across = np.mean(
        [np.linalg.norm(points[f"l_{n}"] - points[f"r_{n}"]) for n in ("hip", "shoulder")]
    )
    width = across / trunk  # about 0.58 from straight ahead
    return _example(
        photo,
        mask,
        joints,
        visible,
        bones,
        "biped",
        rightward,
        (width - 0.38) / 0.14,
        width > 0.27,
        apart,
    )


def _looks_right(
    points: dict[str, Points], ears: list[Points], face: list[Points], trunk: float
) -> bool:
    """Weigh where the face is, which ear shows, and which way the knees bend."""
    odds = ("r_ear" in points) - ("l_ear" in points) + 0.0
    if ears and face:
        odds += np.clip((face[0][0] - np.mean(ears, axis=0)[0]) / trunk * 8, -1, 1)
    for letter in "lr":
        if {f"{letter}_knee", f"{letter}_ankle"} <= points.keys():
            straight = (points[f"{letter}_hip"] + points[f"{letter}_ankle"]) / 2
            odds += np.clip((points[f"{letter}_knee"] - straight)[0] / trunk * 10, -1.5, 1.5)
    return bool(odds > 0)


def _blend(
    joints: dict[str, Points], name: str, points: dict[str, Points], **shares: float
) -> None:
    if shares.keys() <= points.keys():
        joints[name] = sum(share * points[each] for each, share in shares.items())


def _apart(joints: dict[str, Points], *patterns: str) -> float:
    """Return how far right of the near joints their twins are, in all."""
    pairs = [(each % "far", each % "near") for each in patterns]
    return sum(
        joints[far][0] - joints[near][0] for far, near in pairs if {far, near} <= joints.keys()
    )


def _example(
    photo: Photograph,
    mask: Mask,
    joints: dict[str, Points],
    visible: dict[str, bool],
    bones: list[tuple[str, str, str, float]],
    body: str,
    rightward: bool,
    front: float,
    nearly_frontal: bool,
    apart: float,
) -> Example:
    shown = {name for name in joints if visible.get(name, True)}
    placed = [(part, joints[a], joints[b], reach) for part, a, b, reach in bones if {a, b} <= shown]
    return Example(
        photo.picture(),
        mask,
        by_joint(joints, 2),
        by_joint(visible),
        parts_near_bones(mask, placed),
        body,
        facing_chances(rightward, front),
        sided=front < 1,
        near_is_left=apart > 0 if nearly_frontal else None,
    )
