"""A frame's prompts as points, and the edits that make a mask agree with them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ..geometry.arrays import Mask, Points
from ..mask.prompts import Prompt

# SAM's labels.
EXCLUDE, INCLUDE, BOX_START, BOX_END = 0, 1, 2, 3
# A click edits a part, never the whole: at most this share of the mask's area.
MAX_PART = 0.6
# Two masks of one part differ along its edge, and subtracting would leave a rind.
RIND = np.ones((5, 5), np.uint8)


@dataclass(frozen=True)
class Clicks:
    points: Points  # (k, 2) in px of the frame
    labels: tuple[int, ...]

    @property
    def boxed(self) -> bool:
        return BOX_START in self.labels

    def unmet(self, mask: Mask) -> list[int]:
        """Return the indices of the points that are on the wrong side of the mask."""
        return [
            index
            for index, label in enumerate(self.labels)
            if label in (EXCLUDE, INCLUDE) and mask[self._pixel(mask, index)] != (label == INCLUDE)
        ]

    def edit(self, mask: Mask, index: int, parts: Sequence[Mask]) -> Mask:
        """Add or remove the first of the parts that meets this point and undoes no other."""
        others = set(self.unmet(mask)) - {index}
        for part in parts:
            piece = self._piece_under(part, index)
            if self.labels[index] == INCLUDE:
                edited = mask | piece
            else:
                edited = mask & (cv2.dilate(piece.view(np.uint8), RIND) == 0)
            if set(self.unmet(edited)) <= others and (edited ^ mask).sum() <= MAX_PART * mask.sum():
                return edited
        return mask

    def _piece_under(self, part: Mask, index: int) -> Mask:
        """Leave out the stray flecks and look-alikes that come with a part."""
        _, pieces = cv2.connectedComponents(cv2.medianBlur(part.view(np.uint8), len(RIND)))
        return (pieces == pieces[self._pixel(part, index)]) & (pieces > 0)

    def _pixel(self, mask: Mask, index: int) -> tuple[int, int]:
        x, y = self.points[index]
        return min(round(y), mask.shape[0] - 1), min(round(x), mask.shape[1] - 1)


def told(prompts: Sequence[Prompt]) -> str:
    """Return one frame's prompts as text that differs when they do."""
    return "".join(prompt.model_dump_json(exclude={"frame"}) for prompt in prompts)


def merge_prompts(prompts: Sequence[Prompt]) -> Clicks | None:
    """Return one frame's prompts as points. SAM wants the box first."""
    boxes = [prompt.box for prompt in prompts if prompt.box]
    pairs = [pair for box in boxes for pair in ((box[:2], BOX_START), (box[2:], BOX_END))]
    pairs += [(point, INCLUDE) for prompt in prompts for point in prompt.include]
    pairs += [(point, EXCLUDE) for prompt in prompts for point in prompt.exclude]
    if not pairs:
        return None
    points, labels = zip(*pairs, strict=True)
    return Clicks(np.array(points, float), labels)
