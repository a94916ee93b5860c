"""Where a subject's skeleton is, relative to the project."""

from pathlib import Path

from ..plumbing.paths import BUILD

ATLAS = "skeleton.atlas"
INDEX = "clips.json"  # in a skeleton's folder: its views and clips


def skeleton_folder(subject: str) -> Path:
    return BUILD / subject / "spine"
