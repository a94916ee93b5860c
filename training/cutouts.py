"""The birds and fish of data/creatures, and the figures of data/drawings, as examples."""

import json
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import yaml
from foundrig.landmarks.names import PAIRS

from .example import Example, by_joint, facing_chances, parts_near_bones

LABELS = Path(__file__).with_name("creatures.yaml")
DRAWINGS = ("strongman", "candy")
AXIAL_BONES = {
    "bird": [
        ("head", "nose", "head", 0.1),
        ("trunk", "shoulder", "hip", 0.25),
        ("tail", "tail_base", "tail_tip", 0.1),
    ],
    "fish": [
        ("head", "nose", "nose", 0.25),
        ("trunk", "shoulder", "hip", 0.2),
        ("tail", "tail_tip", "tail_tip", 0.3),
    ],
}


def creatures(data: Path) -> list[Example]:
    folder, labels = data / "creatures", yaml.safe_load(LABELS.read_bytes())
    return [
        _creature(folder / item["image"], item["body"], item["facing"], labels[name])
        for item in json.loads((folder / "index.json").read_bytes())["items"]
        if (name := Path(item["image"]).stem) in labels
    ]


def _creature(path: Path, body: str, facing: str, labels: dict) -> Example:
    image = cv2.cvtColor(cv2.imread(str(path), cv2.IMREAD_UNCHANGED), cv2.COLOR_BGRA2RGBA)
    mask, joints, visible, bones = image[..., 3] > 127, {}, {}, list(AXIAL_BONES[body])
    for name, value in labels.items():
        if value and not isinstance(value[0], list):
            joints[name] = value
            continue
        chain = [f"{name}_{each}" for each in PAIRS.get(name.split("_")[0], ("base", "tip"))]
        joints |= {joint: point for joint, point in zip(chain, value, strict=False) if point}
        visible |= dict.fromkeys(chain, bool(value))
        bones += [(name, a, b, 0.07) for a, b in pairwise(chain[name.startswith("leg") :])]
    points = {name: np.array(point) * max(mask.shape) / 100 for name, point in joints.items()}
    placed = [
        (part, points[a], points[b], reach)
        for part, a, b, reach in bones
        if {a, b} <= points.keys()
    ]
    return Example(
        image[..., :3].copy(),
        mask,
        by_joint(points, 2),
        by_joint(dict.fromkeys(points, True) | visible),
        parts_near_bones(mask, placed),
        body,
        facing_chances(facing == "right", 0),
        sided=True,
        near_is_left=None,
    )


def drawings(data: Path) -> list[Example]:
    folder = data / "drawings"
    labels = json.loads((folder / "joints.json").read_bytes())
    names = {"arm_%s_top": "shoulder", "arm_%s_elbow": "elbow", "arm_%s_hand": "hand"}
    names |= {"leg_%s_top": "hip", "leg_%s_knee": "knee", "leg_%s_foot": "foot"}
    examples = []
    for name in DRAWINGS:
        joints = {"pelvis": labels[name]["hip"]} | {
            pattern % side: labels[name][f"{own}_{source}"]
            for pattern, source in names.items()
            for side, own in (("near", "right"), ("far", "left"))
        }
        mask = cv2.imread(str(folder / f"{name}_mask.png"), cv2.IMREAD_GRAYSCALE) > 127
        examples.append(
            Example(
                cv2.imread(str(folder / f"{name}.png"), cv2.IMREAD_COLOR_RGB),
                mask,
                by_joint(joints, 2),
                by_joint(dict.fromkeys(joints, True)),
                parts_near_bones(mask, []),
                "biped",
                facing_chances(True, 1),
                sided=False,
                near_is_left=True,
            )
        )
    return examples
