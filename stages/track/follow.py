"""Follows a subject from frame to frame, in a window that moves with it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Mask, Picture
from .glimpse import (
    BOX_END,
    BOX_START,
    EXCLUDE,
    INCLUDE,
    Clicks,
    Effort,
    Glimpse,
    Memory,
    Recall,
    Segmenter,
)
from .settings import Prompt
from .window import Box, Framing, Window, bounds, enclosing

RECENT_POINTERS = 15  # as many as SAM was trained with
MAX_LOOKS = 3
# A mask this near the window's edge, in px, may go on past it.
EDGE = 2
# A subject found in a window this many times too large is looked at again, closer.
MAX_WASTE = 2.5


@dataclass(frozen=True)
class Sighting:
    mask: Mask
    window: Window
    memory: Memory


class Follower:
    """The state of one walk through the frames, in either direction. Its size is bounded."""

    def __init__(self, shape: tuple[int, int], effort: Effort) -> None:
        self.side = effort.side
        self.framing = Framing(shape, effort.least_window)
        self.last: Sighting | None = None
        self.steps = 0
        self.prompted: list[tuple[int, Memory]] = []
        self.recent: deque[tuple[int, Memory]] = deque(maxlen=RECENT_POINTERS)

    def find(self, segmenter: Segmenter, picture: Picture, prompts: Sequence[Prompt]) -> Sighting:
        """Segment the next frame. The state is unchanged until the sighting is accepted."""
        clicks, recall = _clicks(prompts), self._recall()
        better = self._first_window(clicks)
        for _ in range(MAX_LOOKS):
            window = better
            features = segmenter.look(window.crop(picture, self.side))
            # A correction refines what tracking alone would have found.
            tracked = segmenter.segment(features, recall, None, None) if self.last else None
            if clicks:
                placed = Clicks(window.place(clicks.points, self.side), clicks.labels)
                glimpse = self._obey(segmenter, features, recall, placed, tracked)
            elif tracked:
                glimpse = tracked
            mask = window.uncrop(glimpse.logits, self.framing.shape)
            better = self._better_window(window, mask, clicks)
            if better == window:
                break
        return Sighting(mask, window, segmenter.remember(features, glimpse, bool(clicks)))

    def accept(self, sighting: Sighting, prompted: bool) -> None:
        entry = (self.steps, sighting.memory)
        if prompted:
            # The first prompt says what the subject is. What came between it and a correction
            # holds the mistake, and would bring it back.
            self.prompted = [*self.prompted[:1], entry]
            self.recent.clear()
        else:
            self.recent.appendleft(entry)
        self.last, self.steps = sighting, self.steps + 1

    @staticmethod
    def _obey(
        segmenter: Segmenter,
        features: object,
        recall: Recall,
        clicks: Clicks,
        tracked: Glimpse | None,
    ) -> Glimpse:
        if tracked and tracked.present:
            return segmenter.segment(features, recall, clicks, tracked)
        # Memory has nothing to refine, and after a loss it insists that the subject is absent.
        return segmenter.segment(features, Recall(), clicks, None)

    def _recall(self) -> Recall:
        return Recall(
            prompted=[(self.steps - step, memory) for step, memory in self.prompted],
            recent=[(self.steps - step, memory) for step, memory in self.recent],
        )

    def _first_window(self, clicks: Clicks | None) -> Window:
        if clicks and BOX_START in clicks.labels:
            return self.framing.around(enclosing(clicks.points))
        box = self.last and bounds(self.last.mask)
        if not (self.last and box):
            return self.framing.whole
        return self.framing.following(self.last.window, _with_clicks(box, clicks))

    def _better_window(self, window: Window, mask: Mask, clicks: Clicks | None) -> Window:
        box = bounds(mask)
        if box is None:
            return self.framing.whole
        box = _with_clicks(box, clicks)
        wanted = self.framing.around(box)
        if self.framing.holds(window, box, EDGE) and window.area <= MAX_WASTE * wanted.area:
            return window
        return wanted


def _clicks(prompts: Sequence[Prompt]) -> Clicks | None:
    """Merge one frame's prompts. SAM wants the box first."""
    pairs = [
        pair for p in prompts if p.box for pair in ((p.box[:2], BOX_START), (p.box[2:], BOX_END))
    ]
    pairs += [(point, INCLUDE) for prompt in prompts for point in prompt.include]
    pairs += [(point, EXCLUDE) for prompt in prompts for point in prompt.exclude]
    if not pairs:
        return None
    points, labels = zip(*pairs, strict=True)
    return Clicks(np.array(points, float), labels)


def _with_clicks(box: Box, clicks: Clicks | None) -> Box:
    return enclosing(np.vstack([np.reshape(box, (2, 2)), clicks.points])) if clicks else box
