"""Where the film's files are, relative to the project."""

from collections.abc import Mapping
from pathlib import Path

from ..plumbing.paths import BUILD

FILM_PATH = BUILD / "film.mp4"
ALPHA_FILM_PATH = BUILD / "film.mov"
TRACE_PATH = BUILD / "trace.json"
ASSETS_PATH = BUILD / "assets.json"
STILLS = BUILD / "stills"

WORK = BUILD / "film"
LETTERING_PATH = WORK / "missing_letters.json"
CARD_PATH = WORK / "card"
FOOTFALLS_PATH = WORK / "footfalls.json"
WALKS_PATH = WORK / "walks.json"
ROLE_FACTS = "role.json"  # in a role's folder
BLOCKING = "blocking.json"  # beside a segment's skeletons
RESOLVED = "resolved"  # the key of an input that stands in for a step's settings
ANIMATION = "performance"
SCREEN = "screen/"  # before a piece's name, among an excerpt's files


def role_path(actor: str) -> Path:
    return WORK / "cast" / actor


def segment_path(number: int) -> Path:
    return WORK / f"{number:03d}"


def alpha_frame_path(frame: int) -> Path:
    return WORK / "frames" / f"{frame:06d}.png"


def timeline_paths(number: int) -> tuple[Path, Path]:
    """Return where `place` writes a segment's timelines: for `perform`, and for `cue`."""
    return segment_path(number) / "performed.json", segment_path(number) / "cued.json"


def shot_folder(shot: str | None) -> Path:
    """Return where a shot's own scenery and backdrop are, or with None the top level's."""
    return WORK if shot is None else WORK / "shots" / shot


def excerpt_folder(segment: Path, index: int) -> Path:
    """Return where a segment's skeletons or its cue keep those of its first shot, or a later."""
    return segment / str(index) if index else segment


def excerpt_key(name: str, index: int) -> str:
    """Return the key of one excerpt's file among a step's inputs."""
    return f"{index}/{name}"


def excerpt_files(inputs: Mapping[str, Path], index: int) -> dict[str, Path]:
    """Return one excerpt's files by their names, and its part of the cue."""
    prefix = excerpt_key("", index)
    own = {key.removeprefix(prefix): path for key, path in inputs.items() if key.startswith(prefix)}
    return own | {"cue": excerpt_folder(inputs["cue"], index)}
