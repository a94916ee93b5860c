"""SAM's answer to one frame's prompts at once, from an embedding that this process keeps."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import lru_cache, partial
from typing import Any

from ..geometry.arrays import Mask, Picture
from ..mask.prompts import SamSettings
from .clicks import Clicks
from .follow import prompted_mask, prompted_window
from .glimpse import EFFORTS, NATIVE_SIDE, Segmenter
from .window import Framing, Window, bounds

ROUGH = EFFORTS["fast"]


class QuickSegmenter:
    """Embeds the last window that it was shown at SAM's native size, in the background.

    From then on a click costs only the decoder, and gets the answer that the track will give.
    Until then it gets that of a smaller view.
    """

    def __init__(self, segmenter: Segmenter) -> None:
        self._segmenter = segmenter
        self._thread = ThreadPoolExecutor(1)
        self._answering, self._own = threading.Lock(), threading.local()
        self._shown: tuple[Window, int] | None = None
        self._native: Future[Any] = Future()
        self._rough: Callable[[], Any] = lambda: None

    def answer(self, picture: Picture, clicks: Clicks | None, tracked: Mask | None) -> Mask | None:
        """Return an RGB frame's mask. With no clicks, only get ready for some, and return None.

        `tracked` is the mask that points correct. A box starts afresh.
        """
        with self._answering:
            return self._answer(picture, clicks, tracked)

    def give_way(self) -> None:
        """In the background, wait while a click is answered, and give up a window that is gone."""
        if shown := getattr(self._own, "shown", None):
            with self._answering:
                if shown is not self._shown:
                    raise CancelledError

    def _answer(self, picture: Picture, clicks: Clicks | None, tracked: Mask | None) -> Mask | None:
        shape = (picture.shape[0], picture.shape[1])
        if clicks and clicks.boxed:
            tracked = None
        box = None if tracked is None else bounds(tracked)
        window = prompted_window(Framing(shape, ROUGH.least_window), box, clicks)
        if (shown := (window, hash(picture.tobytes()))) != self._shown:
            self._shown = shown
            self._native = self._thread.submit(self._embed, picture, shown)
            self._rough = lru_cache(1)(partial(self._look, picture, window, ROUGH.side))
        features = self._native.result() if self._native.done() else self._rough()
        if not clicks:
            return None
        start = tracked if box else None
        return prompted_mask(self._segmenter, features, window, shape, clicks, start)[0]

    def _embed(self, picture: Picture, shown: tuple[Window, int]) -> Any:
        self._own.shown = shown
        self.give_way()
        return self._look(picture, shown[0], NATIVE_SIDE)

    def _look(self, picture: Picture, window: Window, side: int) -> Any:
        return self._segmenter.look(window.crop(picture, side))


def answer_quickly(
    sam: SamSettings, picture: Picture, clicks: Clicks | None, tracked: Mask | None
) -> Mask | None:
    """As `QuickSegmenter.answer`, with a model that is loaded once in a process."""
    return _loaded(sam.model_copy(update={"prompts": ()})).answer(picture, clicks, tracked)


@lru_cache(maxsize=1)
def _loaded(sam: SamSettings) -> QuickSegmenter:
    from .loading import load_network  # torch is slow to import

    network = load_network(sam)
    quick = QuickSegmenter(network)
    network.between_blocks(quick.give_way)
    return quick
