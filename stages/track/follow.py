"""Follows a subject from frame to frame, in a window that moves with it."""

from collections import deque
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..geometry.arrays import Mask, Picture
from .clicks import INCLUDE, Clicks
from .glimpse import NATIVE_SIDE, Effort, Glimpse, Memory, Recall, Segmenter
from .window import Box, Framing, Window, bounds, enclosing

RECENT_POINTERS = 15  # as many as SAM was trained with
MAX_LOOKS = 3
# SAM reads a box best with the scene around it, as it was trained. A share of the box's long side.
PROMPT_MARGIN = 0.6


@dataclass(frozen=True)
class Glance:
    mask: Mask
    window: Window
    memory: Memory


class Follower:
    """The state of one walk through the frames, in either direction. Its size is bounded."""

    def __init__(self, shape: tuple[int, int], effort: Effort) -> None:
        self.side = effort.side
        self.framing = Framing(shape, effort.least_window)
        self.window = self.framing.whole
        self.prompted: Memory | None = None
        self.age = 0  # of the prompted frame, when the next is segmented
        self.recent: deque[Memory] = deque(maxlen=RECENT_POINTERS)

    def find(self, segmenter: Segmenter, picture: Picture, clicks: Clicks | None) -> Glance:
        """Segment the next frame. The state is unchanged until the sighting is accepted."""
        if clicks:
            return self._find_prompted(segmenter, picture, clicks)
        mask, window, features, glimpse = self._track(segmenter, picture)
        return Glance(mask, window, segmenter.remember(features, glimpse, prompted=False))

    def accept(self, sighting: Glance, prompted: bool) -> None:
        if prompted:
            # What came before a correction holds the mistake, and would bring it back.
            self.prompted, self.age = sighting.memory, 0
            self.recent.clear()
        else:
            self.recent.appendleft(sighting.memory)
        self.age += 1
        box = bounds(sighting.mask)
        self.window = self.framing.following(sighting.window, box) if box else self.framing.whole

    def _track(self, segmenter: Segmenter, picture: Picture) -> tuple[Mask, Window, Any, Glimpse]:
        """Look where the subject was, and again if it has left the window or is small in it."""
        assert self.prompted
        recall, better = Recall(self.prompted, self.age, list(self.recent)), self.window
        for _ in range(MAX_LOOKS):
            window = better
            features = segmenter.look(window.crop(picture, self.side))
            glimpse = segmenter.follow(features, recall)
            mask = window.uncrop(glimpse.logits, self.framing.shape)
            better = self.framing.corrected(window, bounds(mask))
            if better == window:
                break
        return mask, window, features, glimpse

    def _find_prompted(self, segmenter: Segmenter, picture: Picture, clicks: Clicks) -> Glance:
        """Work at SAM's native size whatever the effort: later frames copy this mask's faults."""
        tracked = box = None
        if self.prompted:
            tracked, _, _, glimpse = self._track(segmenter, picture)
            box = bounds(tracked)
        wide = prompted_window(self.framing, box, clicks)
        features = segmenter.look(wide.crop(picture, NATIVE_SIDE))
        start = tracked if box else None
        mask, proposed = prompted_mask(segmenter, features, wide, self.framing.shape, clicks, start)
        glimpse = proposed or glimpse
        box = bounds(mask)
        window = self.framing.around(box) if box else wide
        if (window, self.side) != (wide, NATIVE_SIDE):
            features = segmenter.look(window.crop(picture, self.side))
        levels = window.crop(mask * np.uint8(255), self.side)
        glimpse = replace(glimpse, logits=levels - np.float32(127.5))
        return Glance(mask, window, segmenter.remember(features, glimpse, prompted=True))


def prompted_window(framing: Framing, tracked: Box | None, clicks: Clicks | None) -> Window:
    """Return the window in which a frame's prompts are read, round its box or its tracked mask.

    Only a point outside it changes it, so that one embedding serves click after click.
    """
    points = clicks.points if clicks else np.empty((0, 2))
    corners = np.vstack(
        [points[: 2 * bool(clicks and clicks.boxed)], np.reshape(tracked or (), (-1, 2))]
    )
    if not len(corners):
        return framing.whole
    window = framing.around(enclosing(corners), PROMPT_MARGIN)
    if (np.abs(window.place(points) - 0.5) < 0.5).all():
        return window
    return framing.around(enclosing(np.vstack([points, corners])), PROMPT_MARGIN)


def prompted_mask(
    segmenter: Segmenter,
    features: Any,
    window: Window,
    shape: tuple[int, int],
    clicks: Clicks,
    tracked: Mask | None,
) -> tuple[Mask, Glimpse | None]:
    """Return the tracked mask corrected by the clicks, or with none, a new one and its glimpse."""
    mask, glimpse = np.zeros(shape, bool) if tracked is None else tracked, None
    # Exclusions alone cannot say where a lost subject is.
    if tracked is None and any(clicks.labels):
        glimpse = segmenter.propose(features, window.place(clicks.points), clicks.labels)[0]
        mask = window.uncrop(glimpse.logits, shape)
    # SAM's memory, or a box, outweighs a click. So the part under it is found by itself.
    for index in clicks.unmet(mask):
        if index in clicks.unmet(mask):
            parts = segmenter.propose(features, window.place(clicks.points[[index]]), [INCLUDE])
            mask = clicks.edit(mask, index, [window.uncrop(part.logits, shape) for part in parts])
    return mask, glimpse
