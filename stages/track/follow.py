"""Follows a subject from frame to frame, in a window that moves with it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Mask, Picture
from .glimpse import (
    BOX_END,
    BOX_START,
    EXCLUDE,
    INCLUDE,
    NATIVE_SIDE,
    Clicks,
    Effort,
    Memory,
    Recall,
    Segmenter,
)
from .settings import Prompt
from .window import Box, Framing, Window, bounds, enclosing

RECENT_POINTERS = 15  # as many as SAM was trained with
MAX_LOOKS = 3
# SAM reads a box best with the scene around it, as it was trained. A share of the box's long side.
PROMPT_MARGIN = 0.6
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
        clicks = _clicks(prompts)
        box = bounds(self.last.mask) if self.last else None
        if clicks and not box:
            return self._introduce(segmenter, picture, clicks)
        better = self.framing.whole
        if self.last and box:
            better = self.framing.following(self.last.window, _with_clicks(box, clicks))
        recall = self._recall()
        for _ in range(MAX_LOOKS):
            window = better
            features = segmenter.look(window.crop(picture, self.side))
            glimpse = segmenter.segment(features, recall, None, None)
            if clicks and not glimpse.present:
                return self._introduce(segmenter, picture, clicks)
            if clicks:
                # A correction refines what tracking alone would have found.
                glimpse = segmenter.segment(features, recall, _placed(clicks, window), glimpse)
            mask = window.uncrop(glimpse.logits, self.framing.shape)
            better = self._better_window(window, mask, clicks)
            if better == window:
                break
        return Sighting(mask, window, segmenter.remember(features, glimpse, bool(clicks)))

    def _introduce(self, segmenter: Segmenter, picture: Picture, clicks: Clicks) -> Sighting:
        """Segment from a prompt alone, at SAM's native size whatever the effort.

        Every later frame copies this mask's faults: a paw missed here stays missed.
        """
        wide = self.framing.whole
        if BOX_START in clicks.labels:
            wide = self.framing.around(enclosing(clicks.points), PROMPT_MARGIN)
        features = segmenter.look(wide.crop(picture, NATIVE_SIDE))
        glimpse = segmenter.segment(features, Recall(), _placed(clicks, wide), None)
        mask = wide.uncrop(glimpse.logits, self.framing.shape)
        box = bounds(mask)
        window = self.framing.around(box) if box else wide
        if (window, self.side) != (wide, NATIVE_SIDE):
            features = segmenter.look(window.crop(picture, self.side))
            levels = window.crop(mask * np.uint8(255), self.side // 4)
            glimpse = replace(glimpse, logits=levels - np.float32(127.5))
        return Sighting(mask, window, segmenter.remember(features, glimpse, True))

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

    def _recall(self) -> Recall:
        return Recall(
            prompted=[(self.steps - step, memory) for step, memory in self.prompted],
            recent=[(self.steps - step, memory) for step, memory in self.recent],
        )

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


def _placed(clicks: Clicks, window: Window) -> Clicks:
    return Clicks(window.place(clicks.points), clicks.labels)


def _with_clicks(box: Box, clicks: Clicks | None) -> Box:
    return enclosing(np.vstack([np.reshape(box, (2, 2)), clicks.points])) if clicks else box
