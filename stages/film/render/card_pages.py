"""The end card as it is stored: a folder of pages, and the times at which they turn."""

from bisect import bisect_right
from functools import lru_cache
from pathlib import Path

from ...geometry.arrays import Picture
from ...plumbing.files import read_json, read_png

TURNS = "turns.json"


def page_path(folder: Path, number: int) -> Path:
    return folder / f"{number:03d}.png"


class CardPages:
    def __init__(self, folder: Path) -> None:
        self._turns = read_json(folder / TURNS)
        self._page = lru_cache(1)(lambda number: read_png(page_path(folder, number), "RGBA"))

    def at(self, time: float) -> Picture:
        """Return the page that shows at this time of the film, as RGBA."""
        return self._page(bisect_right(self._turns, time))
