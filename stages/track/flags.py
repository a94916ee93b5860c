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
CUT_CHANGE, CUT_CONTRAST, CUT_NEIGHBOURS = 15.0, 3.0, 3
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
        self._changes: dict[int, float] = {}  # of the picture from the frame numbered one less
        self._last: tuple[int, NDArray[np.float32]] | None = None

    def note(self, frame: int, picture: Picture, mask: Mask, *, first: bool) -> None:
        """`first` marks a walk's first frame, which follows from no other."""
        small = cv2.resize(picture, THUMBNAIL, interpolation=cv2.INTER_AREA).astype(np.float32)
        area = self.areas[frame] = int(mask.sum())
        if self._last and not first:
            before, small_before = self._last
            self._changes[max(frame, before)] = _change(small, small_before)
            if area and self.areas[before]:
                self._ratios[frame] = area / self.areas[before]
        self._last = frame, small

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
        near = range(frame - CUT_NEIGHBOURS, frame + CUT_NEIGHBOURS + 1)
        others = [self._changes[n] for n in near if n in self._changes and n != frame]
        return self._changes.get(frame, 0) > max(CUT_CHANGE, CUT_CONTRAST * median(others or [0]))


def _change(one: NDArray[np.float32], other: NDArray[np.float32]) -> float:
    """Mean difference in levels, with the overall brightness matched, as old film flickers."""
    level = (one.mean() + other.mean()) / 2
    return float(np.abs(one / (one.mean() + 1) - other / (other.mean() + 1)).mean() * level)
