"""One animation as frames, drawn from the emitted skeleton by rigc's runtime and rasteriser."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

import numpy as np

from rigc.raster import Textures, draw, to_rgba
from rigc.render.viewport import bounds
from rigc.runtime import Draw, Skeleton

from ..geometry.arrays import Floats, Picture

_MARGIN = 4  # px
_MAX_SIDE = 4096
_RUN_IN = 0.8  # s
_MOST_KEPT = 250  # frames of a clip that is posed once, for its framing and all its formats
_DEFAULT_SIDES = (320, 640)  # the subject keeps its own size, within these


@dataclass(frozen=True, eq=False)
class Shot:
    """Frames are drawn as they are asked for, so memory does not grow with a clip's length."""

    skeleton: Skeleton
    textures: Textures
    animation: str
    loop: bool
    follow: bool  # the camera travels with the `place` bone
    fps: float
    scale: float  # px a unit, unless that would make too large a picture

    @cached_property
    def times(self) -> Floats:
        """A loop leaves out its last moment, which is its first."""
        duration = self.skeleton.durations[self.animation]
        steps = max(round(duration * self.fps), 1)
        return np.linspace(0, duration, steps + 1)[: -1 if self.loop else None]

    @property
    def frame_seconds(self) -> float:
        """Near 1 / fps, and such that the clip takes exactly its time."""
        spacing = float(np.diff(self.times[:2]).sum())
        return spacing if spacing > 0.5 / self.fps else 1 / self.fps

    @property
    def size(self) -> tuple[int, int]:
        """Width and height, both even, as video needs."""
        return self._framing[0]

    @property
    def to_pixels(self) -> Floats:
        return self._framing[1]

    def frames(self, every: int = 1) -> Iterator[Picture]:
        """Yield straight RGBA."""
        width, height = self.size
        for index, draws in enumerate(self._draws()):
            if index % every == 0:
                canvas = np.zeros((height, width, 4), np.float32)
                draw(canvas, draws, self.textures, self.to_pixels)
                yield to_rgba(canvas)

    def _draws(self) -> Iterable[list[Draw]]:
        return self._kept_draws if len(self.times) <= _MOST_KEPT else self._play()

    @cached_property
    def _kept_draws(self) -> list[list[Draw]]:
        return list(self._play())

    def _play(self) -> Iterator[list[Draw]]:
        # Physics starts at rest, so a loop is run in, or it would jump where it comes round.
        duration = self.skeleton.durations[self.animation]
        cycles = math.ceil(_RUN_IN / duration) if self.loop and duration else 0
        run_in = np.add.outer(duration * np.arange(-cycles, 0), self.times).ravel()
        run_in = run_in[run_in >= -_RUN_IN]
        poses = self.skeleton.play(self.animation, [*run_in, *self.times], loop=self.loop)
        for pose in islice(poses, len(run_in), None):
            back = np.column_stack([np.eye(2), -pose.bone("place")[:, 2] * self.follow])
            yield [each.transformed(back) for each in pose.draws()]

    @cached_property
    def _framing(self) -> tuple[tuple[int, int], Floats]:
        """Hold every frame, and keep the ground anchor on a whole pixel."""
        low, high = np.reshape(bounds(chain([self.skeleton.pose().draws()], self._draws())), (2, 2))
        scale = min(self.scale, (_MAX_SIDE - 4 * _MARGIN) / (high - low).max())
        low, high = np.floor(low * scale) - _MARGIN, np.ceil(high * scale) + _MARGIN
        width, height = (2 * np.ceil((high - low) / 2)).astype(int).tolist()
        return (width, height), np.array([[scale, 0, -low[0]], [0, -scale, high[1]]])


def scale_for(skeleton: Skeleton, long_side: int | None, *, whole: bool = False) -> float:
    """One scale for all of a subject's clips, so that sprites match from clip to clip.

    A `whole` scale keeps pixel art's pixels all one size.
    """
    low, high = np.reshape(bounds([skeleton.pose().draws()]), (2, 2))
    own = float((high - low).max())
    scale = (long_side or float(np.clip(own, *_DEFAULT_SIDES))) / own
    return round(scale) if whole and scale >= 1 else scale
