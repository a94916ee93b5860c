"""A small skeleton on disk, for the commands that draw: a body with an arm, and a ball apart."""

import copy

import cv2
import numpy as np
from PIL import Image

from tests.rigc.fish import edit, save

SIZES = {"body": (40, 60), "arm": (36, 12), "ball": (14, 14)}
SKELETON = {
    "bones": [
        {"name": "root"},
        {"name": "body", "parent": "root"},
        {"name": "arm", "parent": "body", "x": 20, "y": 10},
        {"name": "ball", "parent": "root", "x": 73},
    ],
    "slots": [{"name": name, "bone": name, "attachment": name} for name in SIZES],
    "skins": [
        {
            "name": "default",
            "attachments": {
                name: {name: {"width": w, "height": h}} for name, (w, h) in SIZES.items()
            },
        }
    ],
    "animations": {
        "wave": {"bones": {"arm": {"rotate": [{"value": -30}, {"time": 0.4, "value": 30}]}}},
        "drop": {"bones": {"ball": {"translatey": [{"value": 20}, {"time": 1, "value": -20}]}}},
    },
}


def write_puppet(folder, changes=None):
    folder.mkdir(parents=True, exist_ok=True)
    rng, pages = np.random.default_rng(0), []
    for name, (width, height) in SIZES.items():
        blotches = rng.integers(0, 180, (height // 4, width // 4, 3), dtype=np.uint8)
        inner = Image.fromarray(cv2.resize(blotches, (width - 2, height - 2)))
        image = Image.new("RGBA", (width, height))
        image.paste(inner, (1, 1))
        image.save(folder / f"{name}.png")
        pages.append(f"{name}.png\nsize:{width},{height}\n{name}\nbounds:0,0,{width},{height}\n")
    (folder / "skeleton.atlas").write_text("\n".join(pages), encoding="utf-8")
    save(folder / "skeleton.json", edit(copy.deepcopy(SKELETON), changes or {}))
    return folder
