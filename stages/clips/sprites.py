"""A shot as separate pictures, or as a sprite sheet."""

import math
from itertools import islice
from pathlib import Path

import numpy as np

from ..plumbing.files import write_json, write_png
from ..spine.rig import Spec
from .sheet_index import Cell, frame_entry, hash_layout, page_meta, page_name, phaser_pages
from .shot import Shot

# Engines read one picture for one JSON file, so a page grows as far as most GPUs allow.
MAX_SHEET = 8192


def write_sequence(folder: Path, shot: Shot) -> None:
    folder.mkdir(parents=True)
    for number, frame in enumerate(shot.frames()):
        write_png(folder / f"{number:04d}.png", frame)


def write_sheet(folder: Path, shot: Shot, speed: float) -> int:
    """Write a grid of whole frames, and return how many pages it took.

    sheet.json has TexturePacker's array layout, and pixi.json its hash layout.
    """
    folder.mkdir(parents=True)
    sizes, entries = _write_pages(folder, shot)
    first, name = page_name(0), shot.animation
    clip = {
        "loop": shot.loop,
        "fps": round(1 / shot.frame_seconds, 4),
        "speed": round(speed * shot.to_pixels[0, 0], 3),
    }
    pages = [{"image": page, "size": {"w": w, "h": h}} for page, (w, h) in sizes.items()]
    index = {"frames": entries, "meta": page_meta(first, sizes[first]) | {"pages": pages} | clip}
    if len(sizes) == 1:
        index["animations"] = {name: list(range(len(entries)))}
    else:
        index["textures"] = phaser_pages(entries, sizes)
    write_json(folder / "sheet.json", index)
    files = [Path(page.replace("sheet", "pixi")).with_suffix(".json").name for page in sizes]
    for page, file in zip(sizes, files, strict=True):
        own = hash_layout([entry for entry in entries if entry["image"] == page], page, sizes[page])
        if page == first:
            own["meta"] |= clip | {"related_multi_packs": files[1:]}
            own["animations"] = {name: [entry["filename"] for entry in entries]}
        write_json(folder / file, own)
    return len(sizes)


def _write_pages(folder: Path, shot: Shot) -> tuple[dict[str, tuple[int, int]], list[Spec]]:
    (width, height), count = shot.size, len(shot.times)
    most_rows = MAX_SHEET // height
    columns = max(math.ceil(math.sqrt(count * height / width)), math.ceil(count / most_rows))
    columns = min(columns, MAX_SHEET // width, count)
    per_page, anchor = columns * most_rows, shot.to_pixels[:, 2].tolist()
    frames, sizes, entries = shot.frames(), {}, []
    for number, first in enumerate(range(0, count, per_page)):
        name, rows = page_name(number), math.ceil(min(per_page, count - first) / columns)
        page = np.zeros((rows * height, columns * width, 4), np.uint8)
        for index, frame in enumerate(islice(frames, per_page)):
            x, y = index % columns * width, index // columns * height
            page[y : y + height, x : x + width] = frame
            cell, label = Cell(name, x, y, width, height), f"{shot.animation}_{first + index:04d}"
            entry = frame_entry(label, cell, (0, 0), shot.size, anchor)
            entries.append(entry | {"duration": round(1000 * shot.frame_seconds)})
        write_png(folder / name, page)
        sizes[name] = (columns * width, rows * height)
    return sizes, entries
