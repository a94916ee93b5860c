"""Frames that deserve a look: a scene cut, a lost subject, a jump in area, an unmet click."""

from dataclasses import dataclass
from statistics import median
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Mask, Picture

THUMBNAIL = (32, 24)
# A cut changes the thumbnail by this many levels, and several times more than the frames around
# it do; a fast pan changes them all.
CUT_CHANGE, CUT_CONTRAST, CUT_NEIGHBOURS = 12.0, 2.0, 8
REPEAT_SHARE = 0.1  # of a change: a frame that changes less may be a repeat, so sets no standard
AREA_JUMP = 1.4


@dataclass(frozen=True)
class Flag:
    frame: int
    kind: Literal["cut", "lost", "jump", "unmet"]


class Watch:
    """Notes a few numbers of each frame as it is tracked."""

    def __init__(self) -> None:
        self.areas: dict[int, int] = {}
        self.unmet: set[int] = set()  # frames whose mask goes against a click
        self._ratios: dict[int, float] = {}  # of the area to that of the frame tracked before
        self._changes: dict[tuple[int, int], float] = {}  # of the picture, between near frames
        self._recent: list[tuple[int, NDArray[np.float32]]] = []

    def note(self, frame: int, picture: Picture, mask: Mask, *, first: bool) -> None:
        """`first` marks a walk's first frame, which follows from no other."""
        small = cv2.resize(picture, THUMBNAIL, interpolation=cv2.INTER_AREA).astype(np.float32)
        area = self.areas[frame] = int(mask.sum())
        recent = [] if first else self._recent
        for before, earlier in recent:
            self._changes[min(frame, before), max(frame, before)] = _change(small, earlier)
        if recent and area and (area_before := self.areas[recent[-1][0]]):
            self._ratios[frame] = area / area_before
        self._recent = [*recent[-1:], (frame, small)]

    def flags(self) -> list[Flag]:
        flags = []
        for frame, area in sorted(self.areas.items()):
            if self._is_cut(frame):
                flags.append(Flag(frame, "cut"))
            if not area:
                flags.append(Flag(frame, "lost"))
            elif not 1 / AREA_JUMP < self._ratios.get(frame, 1) < AREA_JUMP:
                flags.append(Flag(frame, "jump"))
            if frame in self.unmet:
                flags.append(Flag(frame, "unmet"))
        return flags

    def _is_cut(self, frame: int) -> bool:
        # After a flash or a spoilt frame the same picture comes back; after a cut it does not.
        across = [(frame - 2, frame), (frame - 1, frame + 1)]
        step = self._changes.get((frame - 1, frame), 0)
        change = min(step, *(self._changes.get(pair, step) for pair in across))
        near = range(frame - CUT_NEIGHBOURS, frame + CUT_NEIGHBOURS + 1)
        others = [self._changes.get((n - 1, n), 0) for n in near if n != frame]
        moving = [other for other in others if other > REPEAT_SHARE * change]
        usual = median(moving) if len(moving) > 1 else 0
        return change > max(CUT_CHANGE, CUT_CONTRAST * usual)


def _change(one: NDArray[np.float32], other: NDArray[np.float32]) -> float:
    """Return the mean difference in levels that no change of lighting explains."""
    return max(_unexplained(one, other), _unexplained(other, one))


def _unexplained(source: NDArray[np.float32], target: NDArray[np.float32]) -> float:
    """Old film flickers unevenly: fit a tone curve, with a gain that varies over the picture."""
    y, x, _ = np.meshgrid(*(np.linspace(-1, 1, n) for n in source.shape), indexing="ij")
    tone = source / 255
    gains = [tone * term for term in (1, x, y, x * x, x * y, y * y, tone)]
    terms = np.stack([np.ones_like(x), *gains], axis=-1).reshape(target.size, -1)
    fitted = terms @ np.linalg.lstsq(terms, target.ravel())[0]
    return float(np.abs(fitted - target.ravel()).mean())
