"""The photographs of data/keypoints: their files, and which are held out."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from foundrig.geometry.arrays import Mask, Picture, Points

from .example import Example
from .masks import animal_mask, person_mask
from .relabel import animal, person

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
        return (person if self.is_person else animal)(
            self.picture(), self.mask(), self.points, self.occluded
        )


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
