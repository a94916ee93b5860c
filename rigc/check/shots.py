"""A set of reference frames, paired with the candidate's animation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from ..pictures import Pixels
from ..raster import Textures
from ..render.frames import picture
from ..render.sets import frame_times
from ..render.viewport import Viewport
from ..runtime import Draw, Skeleton
from .reference import FrameSet, Reference

VISIBLE = 8  # A pixel is drawn, or has changed, when a channel differs by more than this.


def contrast(one: Pixels, other: Pixels | Sequence[int]) -> NDArray[np.uint8]:
    """Return each pixel's largest difference in any channel: (height, width)."""
    other = other if isinstance(other, np.ndarray) else np.full(one.shape, other, np.uint8)
    red, green, blue = cv2.split(cv2.absdiff(one, other))
    return np.maximum(np.maximum(red, green), blue)


def error(one: Pixels, other: Pixels) -> NDArray[np.float64]:
    """Return each pixel's mean difference over the channels: (height, width)."""
    red, green, blue = cv2.split(cv2.absdiff(one, other))
    return (red.astype(np.float64) + green + blue) / 3


def union_mae(ours: Pixels, theirs: Pixels, background: Sequence[int]) -> float:
    union = (contrast(ours, background) > VISIBLE) | (contrast(theirs, background) > VISIBLE)
    return float(error(ours, theirs)[union].sum() / max(union.sum(), 1))


@dataclass(frozen=True, eq=False)
class Shot:
    reference: Reference
    frames: FrameSet
    skeleton: Skeleton
    textures: Textures
    animation: str | None

    @cached_property
    def times(self) -> list[float]:
        return frame_times(self.skeleton, self.animation, self.frames.fps)

    @cached_property
    def shared(self) -> list[int]:
        """The frames that both sides have."""
        return [index for index in self.frames.files if index < len(self.times)]

    def play(self, wanted: Sequence[int]) -> Iterator[tuple[int, list[Draw]]]:
        """Yield these frames' draw lists. Physics needs the frames between them stepped too."""
        chosen = set(wanted)
        poses = self.skeleton.play(self.animation, self.times[: max(chosen, default=-1) + 1])
        return ((index, pose.draws()) for index, pose in enumerate(poses) if index in chosen)

    def ours(self, draws: Sequence[Draw], viewport: Viewport) -> Pixels:
        return picture(draws, self.textures, viewport, self.reference.background)

    def theirs(self, index: int) -> Pixels:
        return self.reference.read(self.frames.files[index])
