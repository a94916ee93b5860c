"""Masks for the keypoint photographs, which have none: GrabCut, seeded by the labelled bones."""

import cv2
import numpy as np
from foundrig.geometry.arrays import Mask, Picture, Points

WORKING_SIDE = 220  # px
# Two points, and the body's usual radius between them. `?` stands for each side's letter.
ANIMAL = [
    *(("hip", "shoulder", 0.17), ("tail", "hip", 0.08), ("elbow", "hind_knee", 0.05)),
    *(("shoulder", "neck", 0.11), ("neck", "ear", 0.07), ("neck", "eye", 0.07)),
    *(("eye", "mouth", 0.055), ("shoulder", "elbow", 0.1), ("hip", "hind_knee", 0.13)),
    *(("elbow", "?_fore_wrist", 0.04), ("?_fore_wrist", "?_fore_foot", 0.03)),
    *(("hind_knee", "?_hind_hock", 0.05), ("?_hind_hock", "?_hind_foot", 0.03)),
]
PERSON = [
    *(("chest", "pelvis", 0.25), ("skull", "skull", 0.22), ("skull", "chest", 0.1)),
    *(("chest", "?_shoulder", 0.12), ("pelvis", "?_hip", 0.17), ("?_shoulder", "?_hip", 0.12)),
    *(("?_shoulder", "?_elbow", 0.11), ("?_elbow", "?_hand", 0.08)),
    *(("?_hip", "?_knee", 0.17), ("?_knee", "?_ankle", 0.11), ("?_shoe", "?_shoe", 0.14)),
]
BANDS = ((cv2.GC_PR_BGD, 2.1), (cv2.GC_PR_FGD, 1.0), (cv2.GC_FGD, 0.35))  # in usual radii


def animal_mask(picture: Picture, points: dict[str, Points]) -> Mask:
    hull = cv2.convexHull(np.array(list(points.values()), np.float32))
    return _cut(picture, points, ANIMAL, np.sqrt(cv2.contourArea(hull)))


def person_mask(picture: Picture, points: dict[str, Points]) -> Mask:
    chest, pelvis = ((points[f"l_{n}"] + points[f"r_{n}"]) / 2 for n in ("shoulder", "hip"))
    face = [points[name] for name in ("nose", "l_ear", "r_ear") if name in points]
    skull = np.mean(face, axis=0) if face else 1.35 * chest - 0.35 * pelvis
    points = points | {"chest": chest, "pelvis": pelvis, "skull": skull}
    for side in "lr":
        for end, last, before, share in (
            ("hand", "wrist", "elbow", 0.25),
            ("shoe", "ankle", "knee", 0.13),
        ):
            if {f"{side}_{last}", f"{side}_{before}"} <= points.keys():
                tip = points[f"{side}_{last}"]
                points[f"{side}_{end}"] = tip + share * (tip - points[f"{side}_{before}"])
    return _cut(picture, points, PERSON, float(np.linalg.norm(chest - pelvis)))


def _cut(
    picture: Picture, points: dict[str, Points], bones: list[tuple[str, str, float]], unit: float
) -> Mask:
    scale = min(1, WORKING_SIDE / max(picture.shape))
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    pixels = {name: np.round(point * scale).astype(int).tolist() for name, point in points.items()}
    sided = [
        (a.replace("?", side), b.replace("?", side), radius)
        for a, b, radius in bones
        for side in "lr"
    ]
    labels = np.full(small.shape[:2], cv2.GC_BGD, np.uint8)
    for label, reach in BANDS:
        for start, end, radius in sided:
            if {start, end} <= pixels.keys():
                width = max(1, round(2 * reach * radius * unit * scale))
                cv2.line(labels, pixels[start], pixels[end], label, width)
    core = cv2.dilate((labels == cv2.GC_FGD).astype(np.uint8), np.ones((3, 3)))
    cv2.setRNGSeed(0)
    cv2.grabCut(small, labels, None, np.zeros((1, 65)), np.zeros((1, 65)), 1, cv2.GC_INIT_WITH_MASK)
    inside = np.isin(labels, (cv2.GC_FGD, cv2.GC_PR_FGD)) | core
    soft = cv2.GaussianBlur(inside.astype(np.float32), (0, 0), 1)
    return cv2.resize(soft, picture.shape[1::-1]) > 0.45
