"""A shot as separate pictures, or as a sprite sheet."""

import math
from itertools import islice
from pathlib import Path

import numpy as np

from ..plumbing.files import write_json, write_png
from .shot import Shot

MAX_SHEET = 4096


def write_sequence(folder: Path, shot: Shot) -> None:
    folder.mkdir(parents=True)
    for number, frame in enumerate(shot.frames()):
        write_png(folder / f"{number:04d}.png", frame)


def write_sheet(folder: Path, shot: Shot, speed: float) -> None:
    """Write sheet.json in TexturePacker's array layout, and as many pages as the frames need."""
    folder.mkdir(parents=True)
    (width, height), count = shot.size, len(shot.times)
    columns = min(math.ceil(math.sqrt(count * height / width)), MAX_SHEET // width, count)
    per_page = columns * (MAX_SHEET // height)
    frames, entries, pages = shot.frames(), [], []
    for first in range(0, count, per_page):
        name = f"sheet{f'_{first // per_page + 1}' if first else ''}.png"
        rows = math.ceil(min(per_page, count - first) / columns)
        page = np.zeros((rows * height, columns * width, 4), np.uint8)
        for index, frame in enumerate(islice(frames, per_page)):
            x, y = index % columns * width, index // columns * height
            page[y : y + height, x : x + width] = frame
            entries.append(_entry(shot, first + index, name, x, y))
        write_png(folder / name, page)
        pages.append({"image": name, "size": {"w": page.shape[1], "h": page.shape[0]}})
    meta = {**pages[0], "format": "RGBA8888", "scale": "1", "pages": pages, "loop": shot.loop}
    meta |= {
        "fps": round(1 / shot.frame_seconds, 4),
        "speed": round(speed * shot.to_pixels[0, 0], 3),
    }
    write_json(folder / "sheet.json", {"frames": entries, "meta": meta})


def _entry(shot: Shot, number: int, page: str, x: int, y: int) -> dict[str, object]:
    width, height = shot.size
    anchor_x, anchor_y = (shot.to_pixels[:, 2] / shot.size).round(6).tolist()
    return {
        "filename": f"{shot.animation}_{number:04d}",
        "image": page,
        "frame": {"x": x, "y": y, "w": width, "h": height},
        "rotated": False,
        "trimmed": False,
        "spriteSourceSize": {"x": 0, "y": 0, "w": width, "h": height},
        "sourceSize": {"w": width, "h": height},
        "pivot": {"x": anchor_x, "y": anchor_y},
        "duration": round(1000 * shot.frame_seconds),
    }
