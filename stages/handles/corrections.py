"""Checking the points and names that a user gave for one frame."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field

import cv2
import numpy as np

from ..geometry.arrays import Mask
from ..plumbing.errors import Refusal
from ..settings.model import Point
from ..settings.wording import suggest
from .figure import nearest, points_of

SNAP = 0.08  # of the square root of the mask's area: how far outside a point may be
SNAP_AT_LEAST = 5.0  # px


@dataclass
class Corrector:
    """One frame's mask, and the warnings that its override has raised."""

    mask: Mask
    place: str  # where this frame's override goes in pipeline.yaml
    warnings: list[str] = field(default_factory=list)

    def refuse(self, reason: str, key: str = "") -> Refusal:
        """The reason ends in a fix, to which the place in pipeline.yaml is added."""
        return Refusal("handles", f"{reason} in pipeline.yaml under {self.place}{key}.")

    def snapped(self, what: str, point: Point, key: str) -> Point:
        """Return a given point, moved onto the mask if it is just outside."""
        inside = onto_mask(self.mask, point)
        gap = math.dist(point, inside)
        where = f"{what} at [{point[0]:g}, {point[1]:g}] is {gap:.3g} px outside the mask"
        if gap > max(SNAP * math.sqrt(np.count_nonzero(self.mask)), SNAP_AT_LEAST):
            raise self.refuse(
                f"{where}, whose nearest pixel is [{inside[0]:g}, {inside[1]:g}]. Move it", key
            )
        if gap:
            self.warnings.append(f"{where}; snapped to [{inside[0]:g}, {inside[1]:g}].")
        return inside

    def check_names(self, names: Collection[str], known: Collection[str], key: str) -> None:
        for name in names:
            if name not in known:
                raise self.refuse(
                    f'There is no "{name}" here. {suggest(name, known)} Correct it', key
                )


def onto_mask(mask: Mask, point: Point) -> Point:
    """Return the point if it is on the mask, and else the mask's nearest pixel."""
    column, row = round(point[0]), round(point[1])
    if 0 <= row < mask.shape[0] and 0 <= column < mask.shape[1] and mask[row, column]:
        return point
    solid = mask.astype(np.uint8)
    rim = points_of(solid > cv2.erode(solid, None, borderType=cv2.BORDER_CONSTANT, borderValue=0))
    x, y = rim[nearest(rim, np.clip(point, -1e9, 1e9))]
    return float(x), float(y)
