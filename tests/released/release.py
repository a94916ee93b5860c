"""A release's projects, built as a user builds them. Nothing here imports the code under test."""

import json
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image

V1 = Path(__file__).with_name("v1")
FOOTAGE = Path(__file__).parents[2] / "archive"

LEGS = ["front_near", "front_far", "hind_near", "hind_far"]
BIPED_LEGS, ARMS = ["leg_near", "leg_far"], ["arm_near", "arm_far"]


class Folder:
    """A project with the released dodo.py, a copy of `sample`, and `inputs` in its archive."""

    def __init__(self, root, sample=None, inputs=()):
        self.root = root
        if sample:
            shutil.copytree(sample, root, dirs_exist_ok=True)
        (root / "archive").mkdir(parents=True, exist_ok=True)
        (root / "dodo.py").write_bytes(b"from foundrig.graph import load\n\nload(globals())\n")
        for path in inputs:
            shutil.copy(path, root / "archive")

    def run(self, module, *arguments, status=0):
        done = subprocess.run(
            [sys.executable, "-m", module, *arguments],
            cwd=self.root,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert done.returncode == status, done.stdout
        return done.stdout

    def doit(self, *arguments, status=0):
        return self.run("doit", *arguments, status=status)

    def json(self, path):
        return json.loads((self.root / path).read_bytes())

    def arrays(self, path):
        with np.load(self.root / path) as file:
            return dict(file)

    def picture(self, path, mode="RGB"):
        with Image.open(self.root / path) as image:
            return np.asarray(image.convert(mode)).astype(int)

    def missing(self, names):
        """Those of the paths, parted by spaces, that are not files with something in them."""
        paths = {name: self.root / name for name in names.split()}
        return [
            name for name, path in paths.items() if not (path.is_file() and path.stat().st_size)
        ]

    def files(self):
        """The bytes of each output, less the build's own records."""
        paths = [path for top in ("build", "proof") for path in (self.root / top).rglob("*")]
        names = {path.relative_to(self.root).as_posix(): path for path in paths if path.is_file()}
        return {name: path.read_bytes() for name, path in names.items() if "/." not in name}


def lacks(holder, names):
    """Those of the names, parted by spaces, that are not in `holder`."""
    return [name for name in names.split() if name not in holder]


def by_name(items):
    return {item["name"]: item for item in items}


def ancestors(items, name):
    """The names above a bone or a handle, nearest first. Later releases may put more between."""
    parent = by_name(items)[name].get("parent")
    return [parent, *ancestors(items, parent)] if parent else []


def descends(items, *line):
    """Whether each name in `line` is somewhere below the one before it."""
    return all(above in ancestors(items, below) for above, below in pairwise(line))
