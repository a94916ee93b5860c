"""One labelled picture, from any source."""

from dataclasses import dataclass

import numpy as np
from foundrig.geometry.arrays import Floats, Mask, Picture, Points
from foundrig.landmarks.names import JOINTS, PARTS
from numpy.typing import NDArray

UNLABELLED = 255


@dataclass(frozen=True)
class Example:
    """Sides are named as from the side: `near` is towards the camera. Unknown labels are NaN."""

    picture: Picture
    mask: Mask
    joints: Points  # (JOINTS, 2)
    visible: Floats  # (JOINTS,) 0 or 1
    parts: NDArray[np.uint8]  # (height, width) index into PARTS, or UNLABELLED
    body: str
    facing: Floats  # chances of left, right and front
    sided: bool  # whether one side is clearly nearer than the other
    near_is_left: bool | None  # in the picture; None in a view too far from the front or back


def by_joint(values: dict, *shape: int) -> Floats:
    """Return the values in the order of JOINTS, with NaN for the rest."""
    result = np.full((len(JOINTS), *shape), np.nan)
    for name, value in values.items():
        result[JOINTS.index(name)] = value
    return result


def facing_chances(rightward: bool, front: float) -> Floats:
    front = float(np.clip(front, 0, 1))
    return np.array([(1 - front) * (not rightward), (1 - front) * rightward, front])


def parts_near_bones(
    mask: Mask, bones: list[tuple[str, Points, Points, float]]
) -> NDArray[np.uint8]:
    """Label the pixels that are within reach of one part's bones only.

    A bone is a part, two ends and a reach, in units of the square root of the mask's area.
    """
    step = 3
    rows, columns = np.nonzero(mask[1::step, 1::step])
    pixels = np.column_stack([columns, rows]) * step + 1
    gaps = np.full((len(PARTS), len(pixels)), np.inf)
    for part, start, end, reach in bones:
        along = end - start
        share = np.clip((pixels - start) @ along / (along @ along + 1e-9), 0, 1)
        gap = np.hypot(*(pixels - start - share[:, None] * along).T) / reach
        gaps[PARTS.index(part)] = np.minimum(gaps[PARTS.index(part)], gap)
    nearest, second = np.sort(gaps, axis=0)[:2] / np.sqrt(mask.sum())
    sure = (nearest < 1) & (second > np.maximum(1.5 * nearest, 0.5))
    parts = np.full(np.array(mask.shape) // step + 1, UNLABELLED, np.uint8)
    parts[rows[sure], columns[sure]] = gaps.argmin(axis=0)[sure]
    return parts.repeat(step, 0).repeat(step, 1)[: mask.shape[0], : mask.shape[1]]
