"""A user's video at the film's rate, from its start point and looping back to it."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from ...decode.info import SourceInfo
from ...decode.source import read_pictures
from ...geometry.arrays import Picture
from ...plumbing.errors import InputError
from ..score.tracks import EARLY
from .settings import BackdropSettings

CRF = 10  # of what is kept for each segment: it is encoded once more in the film


def played(
    source: Path, info: SourceInfo, settings: BackdropSettings, fit: Callable[[Picture], Picture]
) -> Iterator[Picture]:
    """Yield a picture for each frame of the film, without end. `fit` sees each only once."""
    start, fps, shown = settings.start, settings.format.fps, settings.played
    ends = [*info.times[1:], info.times[-1] + 1 / info.fps]
    if start + EARLY >= ends[-1]:
        lasts = "is one picture" if info.count == 1 else f"lasts {ends[-1]:.2f} s"
        fix = "Remove `start`" if info.count == 1 else "Lower `start`"
        problem = f"{source.as_posix()} {lasts}, so it cannot start at {start:g} s. {fix}"
        raise InputError(f"{settings.where} {problem}")
    length = ends[-1] - start
    for lap in count(int((shown / fps + EARLY) / length)):
        offset = start - lap * length + EARLY  # from the film's time to the source's
        wanted = range(bisect_right(ends, shown / fps + offset), info.count)
        for frame, picture in read_pictures(source, wanted) if wanted else ():
            fitted = None
            while shown / fps + offset < ends[frame]:
                fitted = fit(picture) if fitted is None else fitted
                yield fitted
                shown += 1
