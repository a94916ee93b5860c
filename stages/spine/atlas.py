"""Pack pictures onto atlas pages."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from ..geometry.arrays import Picture
from ..plumbing.files import write_png

MAX_PAGE = 2048
PADDING = 2  # px around each region, filled by repeating its edge

Places = dict[str, tuple[int, int]]


def write_atlas(
    path: Path, images: Mapping[str, Picture], *, premultiplied: bool, crisp: bool = False
) -> None:
    """Write the atlas, and its pages beside it. `images` are straight RGBA, by region name."""
    padded = {
        name: (image.shape[1] + 2 * PADDING, image.shape[0] + 2 * PADDING)
        for name, image in images.items()
    }
    blocks, how = [], "Nearest" if crisp else "Linear"
    for number, places in enumerate(pack(padded), 1):
        name = f"{path.stem}{f'_{number}' if number > 1 else ''}.png"
        page = paint(images, places)
        if premultiplied:
            page[..., :3] = (page[..., :3] * page[..., 3:].astype(np.uint16) + 127) // 255
        write_png(path.with_name(name), page)
        lines = [name, f"size: {page.shape[1]}, {page.shape[0]}", f"filter: {how}, {how}"]
        lines.append(f"pma: {str(premultiplied).lower()}")
        for region, (x, y) in sorted(places.items()):
            height, width = images[region].shape[:2]
            lines += [region, f"bounds: {x + PADDING}, {y + PADDING}, {width}, {height}"]
        blocks.append("\n".join(lines) + "\n")
    path.write_text("\n".join(blocks), encoding="utf-8", newline="\n")


def pack(sizes: Mapping[str, tuple[int, int]], limit: int = MAX_PAGE) -> Iterator[Places]:
    """Yield the top left corners on each page: on shelves, tallest first, as square as may be."""
    waiting = sorted(sizes, key=lambda name: (-sizes[name][1], name))
    while waiting:
        area = sum(math.prod(sizes[name]) for name in waiting)
        widest = max(sizes[name][0] for name in waiting)
        page_width = max(widest, min(round(1.2 * math.sqrt(area)), limit))
        places: Places = {}
        shelves: list[list[int]] = []  # the top of each, and how much of its width is used
        bottom = 0
        for name in waiting:
            width, height = sizes[name]
            shelf = next((s for s in shelves if s[1] + width <= page_width), None)
            if shelf is None and (bottom + height <= limit or not shelves):
                shelves.append(shelf := [bottom, 0])
                bottom += height
            if shelf is not None:
                places[name] = (shelf[1], shelf[0])
                shelf[1] += width
        yield places
        waiting = [name for name in waiting if name not in places]


def paint(images: Mapping[str, Picture], places: Places) -> Picture:
    """Return one page, with each picture padded and at its place."""
    far = np.max([np.add(places[name], images[name].shape[1::-1]) for name in places], axis=0)
    width, height = -(-(far + 2 * PADDING) // 4) * 4  # block compression needs fours
    page = np.zeros((height, width, 4), np.uint8)
    for name, (x, y) in places.items():
        padded = np.pad(images[name], ((PADDING, PADDING), (PADDING, PADDING), (0, 0)), "edge")
        page[y : y + padded.shape[0], x : x + padded.shape[1]] = padded
    return page
