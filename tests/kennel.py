"""A small whole project: three frames of the synthetic dog, its masks and a short film."""

import shutil
from functools import cache

import numpy as np
import yaml
from PIL import Image

from tests.projects import Project
from tests.synthetic import DOG

SMALL_DOG = DOG.scaled(0.3)
SOURCE_FRAMES = (0, 12, 14)


@cache
def _drawn(frame):
    return SMALL_DOG.picture(SOURCE_FRAMES[frame]), SMALL_DOG.mask(SOURCE_FRAMES[frame])


def kennel_settings(**dog):
    subject = {
        "source": "archive/frames",
        "facing": "right",
        "mask": {"files": "archive/masks"},
        "mesh": {"vertices": 500},
    }
    return {"subjects": {"dog": subject | dog}, "film": {"score": "archive/score.yaml"}}


def make_kennel(root):
    project = Project(root, kennel_settings())
    for folder in ("frames", "masks"):
        (root / "archive" / folder).mkdir()
    for frame in range(len(SOURCE_FRAMES)):
        Image.fromarray(_drawn(frame)[0]).save(root / f"archive/frames/{frame}.png")
        write_mask(project, frame)
    write_score(project)
    return project


def copy_project(project, root):
    shutil.copytree(project.root, root)
    return Project(root)


def write_mask(project, frame, shift=0, compress_level=0):
    """Uncompressed by default, so that every version of a mask has the same size."""
    path = project.root / f"archive/masks/{frame}.png"
    mask = np.roll(_drawn(frame)[1], shift, axis=1)
    Image.fromarray(mask.astype(np.uint8) * 255).save(path, compress_level=compress_level)
    return path


def write_score(project, start=0.0):
    score = {
        "size": [160, 90],
        "fps": 8,
        "cast": {"dog": {"subject": "dog"}},
        "beats": [{"name": "walk", "actor": "dog", "at": start, "until": 1, "path": "across"}],
    }
    (project.root / "archive/score.yaml").write_text(yaml.safe_dump(score), encoding="utf-8")


def moved_nose(frame):
    x, y = SMALL_DOG.joints(SOURCE_FRAMES[frame])["nose"]
    return {frame: {"joints": {"nose": [round(x) - 4, round(y)]}}}
