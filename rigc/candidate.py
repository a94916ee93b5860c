"""Finding the skeleton and the atlas that a command is pointed at."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import RigcError, UsageError, show, unknown
from .files import is_file, read_text
from .spine import other_version, stated_version
from .strict_json import parse_json

SKELETON_NAME = "skeleton.json"
ATLAS_NAME = "skeleton.atlas"
NOT_JSON = (".skel", ".skel.bytes", ".spine", ".atlas")


@dataclass(frozen=True)
class Candidate:
    skeleton: Path
    atlas: Path


def find_candidate(path: str | Path, atlas: str | Path | None = None) -> Candidate:
    """Resolve a built directory, or a skeleton's .json with its atlas beside it."""
    skeleton = find_skeleton(path)
    if atlas is not None:
        found = Path(atlas)
    elif skeleton != Path(path):
        found = skeleton.with_name(ATLAS_NAME)
    else:
        found = _only_atlas_beside(skeleton)
    if not is_file(found):
        raise UsageError(f"{found}: no such atlas. Name the right one with --atlas.")
    return Candidate(skeleton, found)


def find_skeleton(path: str | Path) -> Path:
    for skeleton in (Path(path), Path(path) / SKELETON_NAME):
        if is_file(skeleton):
            if skeleton.name.lower().endswith(NOT_JSON):
                raise UsageError(
                    f"{skeleton}: rigc reads only JSON skeletons. Name the .json file; in the "
                    "Spine editor, export as JSON."
                )
            return skeleton
    raise UsageError(
        f"{path}: no skeleton here. Give a directory that holds {SKELETON_NAME} and "
        f"{ATLAS_NAME}, or a skeleton's .json file."
    )


def read_skeleton(path: Path) -> Any:
    """Read a skeleton as Spine's runtimes do: unlike a spec, it can only be UTF-8."""
    document = parse_json(read_text(path), str(path))
    spec = document.get("spec") if isinstance(document, dict) else None
    if isinstance(spec, str) and spec.startswith("rigc-"):
        raise RigcError(
            f"{path}: this is a {show(spec)} file, not a skeleton. Name the {SKELETON_NAME} that "
            "`rigc build` writes."
        )
    return document


def read_current_skeleton(path: Path) -> Any:
    """Refuse another version of Spine too, whose keys would be misread in silence."""
    document = read_skeleton(path)
    if fault := other_version(stated_version(document)):
        raise RigcError(f"{path}: {fault}.")
    return document


def _only_atlas_beside(skeleton: Path) -> Path:
    # macOS leaves "._name" companions on foreign disks.
    found = sorted(p for p in skeleton.parent.glob("*.atlas") if not p.name.startswith("._"))
    if len(found) != 1:
        names = ", ".join(p.name for p in found) or "none"
        raise UsageError(
            f"{skeleton}: needs one .atlas file beside it; found {names}. Name one with --atlas."
        )
    return found[0]


def require_animation(name: str, animations: Collection[str], skeleton: Path) -> None:
    if name not in animations:
        raise UsageError(f"{skeleton}: {unknown('animation', name, animations)}")
