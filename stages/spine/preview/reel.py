"""An emitted skeleton's clips as player.js takes them: a kit of meshes, and a reel each."""

import math
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from rigc.atlas import read_atlas
from rigc.runtime import Draw, load_skeleton

from ...geometry.arrays import Floats
from ...plumbing.files import read_json
from ..paths import ATLAS, INDEX

PLAYER = Path(__file__).parent / "player.js"
SAMPLE_RATE = 24
MAX_SAMPLES = 480  # in a clip; the player blends between them

Json = dict[str, Any]


def emitted_reels(folder: Path, clips: Iterable[str] | None = None) -> tuple[Json, dict[str, Json]]:
    """Pose these clips, or all, with rigc's runtime. Those that the skeleton lacks are left out."""
    skeleton, listing = load_skeleton(folder), read_json(folder / INDEX)
    index = listing["clips"]
    pages = read_atlas(folder / ATLAS).pages
    names = [page.name for page in pages]
    numbers: dict[tuple[str, str], int] = {}
    meshes: list[Json] = []

    def posed(draw: Draw) -> Json:
        number = numbers.setdefault((draw.slot, draw.attachment), len(meshes))
        if number == len(meshes):
            image, triangles = names.index(draw.page), draw.triangles.ravel().tolist()
            meshes.append({"image": image, "uvs": flat(draw.uvs, 5), "triangles": triangles})
        return {"mesh": number, "xy": flat(draw.vertices), "colour": flat(np.array(draw.colour), 3)}

    reels = {}
    for name in index if clips is None else (clip for clip in clips if clip in index):
        duration = index[name]["duration"]
        times = np.linspace(0, duration, min(math.ceil(duration * SAMPLE_RATE) + 1, MAX_SAMPLES))
        frames = []
        for time, pose in zip(times, skeleton.play(name, times), strict=True):
            draws = pose.draws()
            floor = any(draw.clip for draw in draws)
            frames.append({"time": round(time, 4), "floor": floor, "draws": [*map(posed, draws)]})
        speed = 0 if index[name]["root_motion"] else index[name]["speed"]
        speed *= -1 if listing["views"][index[name]["view"]]["facing"] == "left" else 1
        reels[name] = {"duration": duration, "speed": speed, "frames": frames}
    images = [data_uri((folder / name).read_bytes()) for name in names]
    kit = {"stamp": "", "meshes": meshes, "images": images, "premultiplied": pages[0].pma}
    return kit, reels


def flat(values: Floats, decimals: int = 1) -> list[float]:
    return (np.round(values, decimals).ravel() + 0.0).tolist()


def data_uri(png: bytes) -> str:
    return f"data:image/png;base64,{b64encode(png).decode('ascii')}"
