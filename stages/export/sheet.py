"""Every clip's frames, trimmed and packed into one atlas."""

import math
from collections.abc import Mapping
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import numpy as np

from rigc.raster import Textures
from rigc.runtime import load_skeleton

from ..clips.sheet_index import Cell, frame_entry, hash_layout, page_name, phaser_pages
from ..clips.shot import Shot, scale_for
from ..geometry.arrays import Picture
from ..plumbing.errors import InputError
from ..plumbing.files import write_json, write_png
from ..spine.atlas import PADDING, pack, paint
from ..spine.paths import ATLAS
from ..spine.rig import Spec
from .emitted import Emitted, lost

PAGE = 4096
MAX_PAGES = 16
_PACKED_SHARE = 0.95  # of a page that frames may fill before they are trimmed
_SMALLEST = 96  # px along the subject; below this, a second page is better

Corner = tuple[int, int]  # of a trimmed frame, in px right and down from the ground anchor


def write_atlas_of_clips(
    folder: Path, emitted: Emitted, subject: str, size: int | None, fps: float
) -> list[str]:
    """Write sheet.json and its pages, and return what they cannot hold.

    Without a `size`, the sprites are as large as fits on one page, up to the clips' default.
    """
    clips, shots = emitted.index["clips"], _shots(emitted, subject, size, fps)
    pictures: dict[str, Picture] = {}  # by digest, so that a held pose is stored once
    frames: dict[str, tuple[str, Corner]] = {}
    animations: dict[str, list[str]] = {name: [] for name in shots}
    for name, shot in shots.items():
        for number, frame in enumerate(shot.frames()):
            picture, corner = _trimmed(frame, np.rint(shot.to_pixels[:, 2]).astype(int).tolist())
            digest = f"{picture.shape}{sha256(picture.data).hexdigest()}"
            pictures[digest] = picture
            animations[name].append(f"{subject}/{name}/{number:04d}")
            frames[animations[name][-1]] = digest, corner
    sizes, entries = _write_pages(folder, pictures, frames)
    described = {name: _describe(shot, clips[name], emitted) for name, shot in shots.items()}
    files = [Path(page).with_suffix(".json").name for page in sizes]
    for number, (page, file) in enumerate(zip(sizes, files, strict=True)):
        own = hash_layout([entry for entry in entries if entry["image"] == page], page, sizes[page])
        if number == 0:
            own["meta"] |= {"related_multi_packs": files[1:], "clips": described}
            own["animations"] = animations
            own["textures"] = phaser_pages(entries, sizes)
            own["anims"] = [_phaser_clip(subject, n, animations[n], described[n]) for n in shots]
        write_json(folder / file, own)
    skins = [skin["name"] for skin in emitted.document["skins"][1:]]
    return lost("the skins", skins, "It shows the default one.")


def _shots(emitted: Emitted, subject: str, size: int | None, fps: float) -> dict[str, Shot]:
    skeleton, textures = load_skeleton(emitted.folder), Textures(emitted.folder / ATLAS)
    scale = scale_for(skeleton, size)
    shots = {
        name: Shot(skeleton, textures, name, clip["loop"], clip["root_motion"], fps, scale)
        for name, clip in emitted.index["clips"].items()
    }
    if size is None and (pages := _pages_filled(shots)) > 1:
        scale = max(scale / math.sqrt(pages), scale_for(skeleton, _SMALLEST))
        shots = {name: replace(shot, scale=scale) for name, shot in shots.items()}
    if (pages := _pages_filled(shots)) > MAX_PAGES:
        raise InputError(
            f"pipeline.yaml: subjects.{subject}.outputs: the target sheet would fill about "
            f"{pages:.0f} pages of {PAGE} px, and the limit is {MAX_PAGES}. Lower size or fps"
        )
    return shots


def _pages_filled(shots: Mapping[str, Shot]) -> float:
    area = sum(math.prod(shot.size) * len(shot.times) for shot in shots.values())
    return area / (_PACKED_SHARE * PAGE**2)


def _trimmed(frame: Picture, anchor: list[int]) -> tuple[Picture, Corner]:
    """One transparent pixel is left all round, for a filtered edge to fade into."""
    rows, columns = (np.flatnonzero(frame[..., 3].any(axis=axis)) for axis in (1, 0))
    if not len(rows):
        return np.zeros((1, 1, 4), np.uint8), (0, 0)
    top, left = max(int(rows[0]) - 1, 0), max(int(columns[0]) - 1, 0)
    picture = frame[top : rows[-1] + 2, left : columns[-1] + 2].copy()
    return picture, (left - anchor[0], top - anchor[1])


def _write_pages(
    folder: Path, pictures: Mapping[str, Picture], frames: Mapping[str, tuple[str, Corner]]
) -> tuple[dict[str, tuple[int, int]], list[Spec]]:
    """Return each page's size, and each frame's entry. All frames share one box, and its anchor."""
    sizes = {key: (each.shape[1], each.shape[0]) for key, each in pictures.items()}
    padded = {key: (w + 2 * PADDING, h + 2 * PADDING) for key, (w, h) in sizes.items()}
    pages = {}
    cells: dict[str, Cell] = {}
    for number, places in enumerate(pack(padded, PAGE)):
        name, page = page_name(number), paint(pictures, places)
        write_png(folder / name, page)
        pages[name] = (page.shape[1], page.shape[0])
        cells |= {
            key: Cell(name, x + PADDING, y + PADDING, *sizes[key]) for key, (x, y) in places.items()
        }
    low = np.min([corner for _, corner in frames.values()], axis=0)
    box = np.max([np.add(corner, sizes[key]) for key, corner in frames.values()], axis=0) - low
    return pages, [
        frame_entry(name, cells[key], (corner - low).tolist(), box.tolist(), (-low).tolist())
        for name, (key, corner) in frames.items()
    ]


def _describe(shot: Shot, clip: Spec, emitted: Emitted) -> Spec:
    last, keys = len(shot.times) - 1, emitted.document["animations"][shot.animation]
    return {
        "fps": round(1 / shot.frame_seconds, 4),
        "loop": shot.loop,
        "facing": emitted.index["views"][clip["view"]]["facing"],
        "speed": round(clip["speed"] * shot.to_pixels[0, 0], 3),
        "events": [
            key | {"frame": min(round(key["time"] / shot.frame_seconds), last)}
            for key in keys.get("events", ())
        ],
    }


def _phaser_clip(subject: str, name: str, frames: list[str], described: Spec) -> Spec:
    return {
        "key": f"{subject}/{name}",
        "frames": [{"key": subject, "frame": frame} for frame in frames],
        "frameRate": described["fps"],
        "repeat": -1 if described["loop"] else 0,
    }
