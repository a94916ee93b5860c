"""A cue: all that is needed to draw one segment, frame by frame.

Its folder holds cue.json and, for each actor who appears, a folder with the actor's draw lists
and atlas. A segment with several shots has such a cue for each, at `layout.excerpt_folder`.
Pixels are those of the score's full size, x right and y down.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import Path

from ..plumbing.files import read_json
from .layout import excerpt_folder

DRAWS = "draws.npz"
ATLAS = "skeleton.atlas"


@dataclass(frozen=True)
class Mark:
    """Where an actor is, and as what."""

    view: str  # "f010" or "f010 mirrored"
    spot: list[float]  # x, y, z of the ground contact
    axis: list[float]  # the direction along the floor that the cut-out lies in
    place: list[list[float]]  # as played: from actor heights to the world of the draw lists
    bones: dict[str, list[float]]  # as played: a point on each skinned bone, in actor heights
    height: float  # metres
    silhouette: float
    shadow: float
    opacity: float = 1
    props: Sequence[str] = ()  # as played


@dataclass(frozen=True)
class Moment:
    frame: int
    camera: list[float]
    pieces: dict[str, list[float]]
    lights: dict[str, float]
    on_stage: list[str]  # as the score has it
    actors: dict[str, Mark]  # those of them who are in front of the camera
    shot: str = ""


def actor_folder(cue: Path, actor: str) -> Path:
    return cue / "actors" / actor


def write_moments(cue: Path, moments: list[Moment]) -> None:
    (cue / "cue.json").write_text(json.dumps(moments, default=vars), encoding="utf-8")


def read_moments(cue: Path) -> list[Moment]:
    return [
        Moment(**{**data, "actors": {name: Mark(**mark) for name, mark in data["actors"].items()}})
        for data in read_json(cue / "cue.json")
    ]


def read_segment(cue: Path) -> Iterator[list[Moment]]:
    """Yield each frame's moments: one, or in a dissolve the outgoing shot's and the incoming."""
    folders = takewhile(Path.exists, (excerpt_folder(cue, index) for index in count()))
    frames: dict[int, list[Moment]] = {}
    for folder in folders:
        for moment in read_moments(folder):
            frames.setdefault(moment.frame, []).append(moment)
    yield from frames.values()
