"""Any frame of a source, quickly enough to scrub, whether or not the build decodes it."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from ..decode.source import read_pictures
from ..geometry.arrays import Picture
from ..pipeline.settings import SubjectSettings
from ..plumbing.errors import InputError
from ..plumbing.paths import View
from .describe import stamp

KEPT_BYTES = 300_000_000
NEAR = 30  # frames: decoding through so many is cheaper than starting again
_AHEAD = 3000  # frames that one pass may reach
_reading = threading.Lock()


def frame_picture(view: View, settings: SubjectSettings) -> Picture:
    """Return the frame, which the caller must not change."""
    with _reading:
        source = settings.source
        return _scrubber(source, bool(settings.layered), stamp(source)).picture(view.frame)


class _Scrubber:
    """Video decodes only forwards from its start, so the decoder stays open and frames are kept."""

    def __init__(self, source: Path, layered: bool) -> None:
        self._source, self._layered = source, layered
        self._kept: OrderedDict[int, Picture] = OrderedDict()
        self._pass: Iterator[tuple[int, Picture]] = iter(())
        self._ahead = range(0)

    def picture(self, frame: int) -> Picture:
        if frame not in self._kept:
            try:
                self._read_to(frame)
            except (StopIteration, IndexError, EOFError):
                raise InputError(f"{self._source.as_posix()} has no frame {frame}") from None
        self._kept.move_to_end(frame)
        return self._kept[frame]

    def _read_to(self, frame: int) -> None:
        ahead, self._ahead = self._ahead, range(0)  # a failure ends the pass
        near = 1 if self._source.is_dir() else NEAR
        if frame not in ahead[:near]:
            going_back = frame < ahead.start
            ahead = range(max(frame - (near - 1) * going_back, 0), frame + _AHEAD)
            self._pass = read_pictures(self._source, ahead, layered=self._layered)
        for _ in range(ahead.start, frame + 1):
            index, picture = next(self._pass)
            self._kept[index] = picture
            self._kept.move_to_end(index)
            while len(self._kept) > max(KEPT_BYTES // picture.nbytes, 1):
                self._kept.popitem(last=False)
        self._ahead = range(frame + 1, ahead.stop)


@lru_cache(maxsize=1)
def _scrubber(source: Path, layered: bool, stamp: str) -> _Scrubber:
    return _Scrubber(source, layered)
