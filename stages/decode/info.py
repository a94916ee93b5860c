"""What a source holds, and how much it may hold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..plumbing.errors import InputError
from ..settings.model import MAX_FRAMES

MAX_PIXELS = 80_000_000
MAX_SIDE = 16_384
DEFAULT_FPS = 24.0


@dataclass(frozen=True)
class SourceInfo:
    """A source, upright and in square pixels. `alpha` is whether frame 0 has transparency."""

    width: int
    height: int
    alpha: bool
    fps: float
    times: tuple[float, ...]  # seconds from the first frame

    @property
    def count(self) -> int:
        return len(self.times)

    def retimed(self, fps: float) -> "SourceInfo":
        return replace(self, fps=fps, times=even_times(self.count, fps))


def even_times(count: int, fps: float) -> tuple[float, ...]:
    return tuple(round(frame / fps, 6) for frame in range(count))


def mean_rate(times: Sequence[float]) -> float:
    return round((len(times) - 1) / times[-1], 3) if times[-1] > 0 else DEFAULT_FPS


def too_large(path: Path) -> InputError:
    return InputError(
        f"{path.as_posix()} is past the limit of {MAX_PIXELS:,} pixels a frame and "
        f"{MAX_SIDE:,} a side. Scale it down."
    )


def check_size(path: Path, width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise too_large(path)


def check_count(path: Path, count: int) -> None:
    if count > MAX_FRAMES:
        raise InputError(f"{path.as_posix()} is past the limit of {MAX_FRAMES:,} frames. Trim it.")
