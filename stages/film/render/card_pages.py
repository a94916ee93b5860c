"""The end card as it is stored: a folder of pages, and the times at which they turn."""

from bisect import bisect_right
from pathlib import Path

import cv2
import numpy as np

from ...geometry.arrays import Picture
from ...plumbing.files import read_json

TURNS = "turns.json"
MOST_KEPT = 30_000_000  # bytes: a larger page is read again for each frame


def page_path(folder: Path, number: int) -> Path:
    return folder / f"{number:03d}.png"


class CardPages:
    def __init__(self, folder: Path) -> None:
        self._turns = read_json(folder / TURNS)
        self._folder = folder
        self._kept: dict[int, Picture] = {}

    def at(self, time: float) -> Picture:
        """Return the page that shows at this time of the film, as RGBA that may be drawn on."""
        number = bisect_right(self._turns, time)
        if (page := self._kept.get(number)) is None:
            page = cv2.imdecode(
                np.fromfile(page_path(self._folder, number), np.uint8), cv2.IMREAD_COLOR
            )
            self._kept = {number: page} if page.nbytes <= MOST_KEPT else {}
        return cv2.cvtColor(page, cv2.COLOR_BGR2RGBA)
