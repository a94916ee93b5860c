"""Specs that use every feature, with art drawn for them, for tests to edit and build."""

import json
from pathlib import Path

import numpy as np
from PIL import Image

import rigc

SPECS = Path(__file__).with_name("fish_specs")
SIZES = {
    "body": (60, 30),
    "fin": (30, 18),
    "mouth": (20, 20),
    "tail": (8, 24),
    "open": (10, 10),
    "shut": (10, 10),
}
GONE = object()


def paint(folder, sizes):
    """Draw a soft-edged, shaded ellipse for each name."""
    folder.mkdir(parents=True, exist_ok=True)
    for index, (name, (width, height)) in enumerate(sizes.items()):
        y, x = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
        alpha = np.clip(4 * (1 - np.hypot(x, y)), 0, 1)
        rgb = np.roll([(x + 1) / 2, (y + 1) / 4, np.full_like(x, index % 2)], index, axis=0)
        pixels = (np.dstack([*rgb, alpha]) * 255).astype(np.uint8)
        Image.fromarray(pixels).save(folder / f"{name}.png", compress_level=1)


def load(path):
    return json.loads(Path(path).read_bytes())


def save(path, value):
    path.write_text(json.dumps(value), encoding="utf-8")
    return path


def at(document, path):
    for step in path.split(".") if path else ():
        document = document[int(step) if isinstance(document, list) else step]
    return document


def edit(document, changes):
    """Apply {"bones.1.x": value}. GONE deletes, and an index past the end appends."""
    for path, value in changes.items():
        head, _, last = path.rpartition(".")
        owner = at(document, head)
        step = int(last) if isinstance(owner, list) else last
        if value is GONE:
            del owner[step]
        elif step == len(owner):
            owner.append(value)
        else:
            owner[step] = value
    return document


class Fish:
    def __init__(self, folder, *, cut=False):
        self.folder, self.out = folder, folder / "out"
        paint(folder / "art", SIZES)
        names = ("rig", "motion", "manifest") if cut else ("rig", "motion")
        self.specs = {name: load(SPECS / f"{'cut.' * cut}{name}.json") for name in names}

    def write(self, changes=None):
        """Save the specs, edited as in {"rig.bones.1.x": 3}, and return their paths."""
        edit(self.specs, changes or {})
        return {name: save(self.folder / f"{name}.json", v) for name, v in self.specs.items()}

    def flags(self, changes=None):
        paths = self.write(changes) | {"out": self.out}
        return [f"--{name}={path}" for name, path in paths.items()]

    def build(self, changes=None, **options):
        self.report = rigc.build(**self.write(changes), out=self.out, **options)
        return load(self.out / "skeleton.json")

    @property
    def atlas(self):
        return (self.out / "skeleton.atlas").read_text(encoding="utf-8")

    def spoil(self, changes):
        """Edit the built skeleton."""
        path = self.out / "skeleton.json"
        save(path, edit(load(path), changes))
