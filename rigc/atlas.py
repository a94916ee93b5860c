"""Reading a Spine atlas: which rectangle of which page holds each image."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from .errors import RigcError, show
from .files import read_text

MAX_LINES = 1_000_000
LINE_END = re.compile(r"\r\n|\r|\n")
WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,9}(?![0-9])")
# The fields that each region key sets. All but `bounds` and `offsets` date from before 4.0.
REGION_KEYS = {
    "bounds": ("x", "y", "width", "height"),
    "offsets": ("offset_x", "offset_y", "original_width", "original_height"),
    "xy": ("x", "y"),
    "size": ("width", "height"),
    "offset": ("offset_x", "offset_y"),
    "orig": ("original_width", "original_height"),
    "rotate": ("degrees",),
}
ROTATE_WORDS = {"true": 90, "false": 0}


@dataclass
class Region:
    """An image on a page, in pixels. Sizes are those before the packer turned it."""

    name: str
    page: str
    x: int = 0  # from the page's top left
    y: int = 0
    width: int = 0
    height: int = 0
    degrees: int = 0  # anticlockwise
    offset_x: int = 0  # trimmed from the left
    offset_y: int = 0  # trimmed from the bottom
    original_width: int = 0
    original_height: int = 0


@dataclass
class Page:
    name: str
    width: int = 0
    height: int = 0
    pma: bool = False
    regions: list[Region] = field(default_factory=list)
    nearest: bool = False  # its filter, when enlarged


@dataclass
class Atlas:
    pages: list[Page]

    @cached_property
    def regions(self) -> dict[str, Region]:
        """The regions by name. Of two with one name, Spine uses the first."""
        found: dict[str, Region] = {}
        for page in self.pages:
            for region in page.regions:
                found.setdefault(region.name, region)
        return found


def read_atlas(path: Path) -> Atlas:
    return parse_atlas(read_text(path), str(path))


def parse_atlas(text: str, source: str) -> Atlas:
    """Parse an atlas as leniently as Spine does: unknown keys are skipped, missing sizes are 0.

    >>> parse_atlas("a.png\\nsize: 8, 4\\nfin\\nbounds: 1, 0, 3, 2", "a.atlas").regions["fin"].width
    3
    """
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise RigcError(f"{source}: an atlas may have at most {MAX_LINES:,} lines. Split it.")
    pages: list[Page] = []
    current: Page | Region | None = None
    for number, line in enumerate(LINE_END.split(text), 1):
        key, colon, value = line.partition(":")
        if not line.strip():
            current = None
        elif current is None:
            if pages or not colon:  # Keys above the first page are a header that nothing reads.
                current = Page(line.strip())
                pages.append(current)
        elif colon:
            _set(current, key.strip(), value.strip(), f"{source}: line {number}")
        else:
            current = Region(line, pages[-1].name)
            pages[-1].regions.append(current)
    for page in pages:
        for region in page.regions:
            if not (region.original_width or region.original_height):
                region.original_width, region.original_height = region.width, region.height
    return Atlas(pages)


def _set(item: Page | Region, key: str, value: str, place: str) -> None:
    if isinstance(item, Page):
        if key == "size":
            item.width, item.height = _whole_numbers(key, value, 2, place)
        elif key == "filter":
            item.nearest = value.rpartition(",")[2].strip().lower() == "nearest"
        elif key == "pma":
            item.pma = value == "true"
    elif key == "rotate" and value in ROTATE_WORDS:
        item.degrees = ROTATE_WORDS[value]
    elif key in REGION_KEYS:
        names = REGION_KEYS[key]
        for name, number in zip(names, _whole_numbers(key, value, len(names), place), strict=True):
            setattr(item, name, number)


def _whole_numbers(key: str, value: str, count: int, place: str) -> list[int]:
    matches = [WHOLE_NUMBER.match(word.strip()) for word in value.split(",", count)[:count]]
    numbers = [int(match[0]) for match in matches if match]
    if len(numbers) < count:
        raise RigcError(
            f"{place}: {key} is {show(value)}; it needs {count} whole number(s), separated by "
            "commas. Correct the line, or export the atlas again."
        )
    return numbers
