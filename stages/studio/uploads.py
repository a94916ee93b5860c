"""Files dropped on the page: kept in archive/, and made a subject or a prop."""

import itertools
import re
from collections.abc import Container
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..decode.foreign import refuse_foreign
from ..decode.info import SourceInfo
from ..decode.listing import PICTURE_SUFFIXES
from ..decode.settings import is_art_file
from ..decode.source import describe, read_pictures
from ..decode.stills import read_still
from ..mask.choose import choose_mask
from ..plumbing.errors import InputError
from ..plumbing.paths import RESERVED_NAMES
from ..starter.choices import GAIT, Choices, frames_text
from ..starter.look import look, spread_views
from ..track.extra import has_extra
from .store import ARCHIVE

MAX_UPLOAD_BYTES = 1_000_000_000
_LONGEST_STEM = 50
_VIDEO_SUFFIX = re.compile(r"\.(mp4|m4v|mov|mkv|webm|avi|mpe?g|m?2?ts|mxf|ogv|wmv|flv|3gp)")


def too_large() -> InputError:
    return InputError(
        f"That file is past the limit of {MAX_UPLOAD_BYTES // 10**9} GB for a dropped file. "
        "Trim it, or name it as a source in pipeline.yaml"
    )


def free_name(filename: str, taken: Container[str]) -> str:
    """Return a name like the file's that is safe on any disk, and whose lower case is not taken."""
    stem = re.sub(r"\W+", "-", Path(filename.replace("\\", "/")).stem)[:_LONGEST_STEM].strip("-")
    if not stem or stem.casefold() in (*RESERVED_NAMES, "con", "nul", "prn", "aux"):
        stem = "subject"
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name.casefold() not in taken)


def archive_path(filename: str) -> Path:
    """Return a path in archive/ that nothing has."""
    ARCHIVE.mkdir(exist_ok=True)
    suffix = re.sub(r"[^\w.]", "", Path(filename).suffix.lower(), flags=re.ASCII)[:10].rstrip(".")
    stems = {path.stem.casefold() for path in ARCHIVE.iterdir()}
    return ARCHIVE / f"{free_name(filename, stems)}{suffix}"


def subject_entry(source: Path, see: bool) -> dict[str, Any]:
    """Return a new subject's settings. Raises InputError for a file that is no footage.

    If it may `see` with the models, they are what `foundrig make` would choose.
    """
    footage = _footage(source)
    if see:
        chosen = look(source, footage)
    else:
        plain = choose_mask(next(read_pictures(source, [0]))[1])
        chosen = Choices(plain.mask if plain else None, rigged=spread_views(footage))
    mask = chosen.mask
    if mask is None:
        boxes = {"prompts": [asdict(chosen.subjects[0])]} if chosen.subjects else {}
        mask = {"sam": boxes} if has_extra() else {"colour": {}}
    entry = {
        "source": source.as_posix(),
        "body": chosen.body,
        "hoofed": chosen.hoofed,
        "frames": chosen.rigged and frames_text(chosen.rigged),
        "mask": dict(mask) or None,
        "fit": chosen.gait and {GAIT: {"frames": frames_text(chosen.gait), "loop": True}},
    }
    return {key: value for key, value in entry.items() if value is not None}


def _footage(source: Path) -> SourceInfo:
    """Describe a dropped file. One that is unreadable is damaged only if it is named as footage."""
    try:
        return describe(source)
    except InputError:
        suffix = source.suffix
        if suffix in PICTURE_SUFFIXES or _VIDEO_SUFFIX.fullmatch(suffix) or is_art_file(source):
            raise
    refuse_foreign(source)
    raise InputError(
        f"{source.name} is not a picture or a video that Foundrig can read. "
        "Drop a picture, such as a PNG or a JPEG, or a video, such as an MP4"
    )


def prop_entry(image: Path, bone: str, width: float) -> dict[str, Any]:
    """Return a new prop's settings, scaled to be `width` frame pixels long."""
    scale = width / max(read_still(image).shape[:2])
    return {"image": image.as_posix(), "bone": bone, "scale": float(f"{max(scale, 0.01):.2g}")}
