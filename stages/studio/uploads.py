"""Files dropped on the page: kept in archive/, and made a subject or a prop."""

import importlib.util
import itertools
import math
import re
from collections.abc import Container
from pathlib import Path
from typing import Any

from ..bodies import DEFAULT
from ..decode.source import describe, read_pictures
from ..decode.stills import read_still
from ..geometry.arrays import Picture
from ..handles.find import MIN_AREA
from ..landmarks.detect import detect
from ..landmarks.source import fetch_backbone
from ..mask.choose import MaskChoice, choose_mask, cut
from ..plumbing.errors import InputError, Refusal
from ..plumbing.paths import RESERVED_NAMES
from .store import ARCHIVE

MAX_UPLOAD_BYTES = 1_000_000_000
STARTING_VIEWS = 12
_LONGEST_STEM = 50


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


def subject_entry(source: Path, *, see: bool) -> dict[str, Any]:
    """Return a new subject's settings. Raises InputError for a file that is no footage."""
    footage = describe(source)
    _, picture = next(read_pictures(source, [0]))
    choice = choose_mask(picture)
    body = _seen_body(picture, choice) if see and choice else DEFAULT
    entry: dict[str, Any] = {"source": source.as_posix(), "body": body}
    if (stride := math.ceil(footage.count / STARTING_VIEWS)) > 1:
        entry["frames"] = f"0-{footage.count - 1}:{stride}"
    if mask := choice.mask if choice else {"sam" if has_sam() else "colour": {}}:
        entry["mask"] = mask
    return entry


def _seen_body(picture: Picture, choice: MaskChoice) -> str:
    try:
        mask = cut(picture, choice) >= 128
    except Refusal:
        return DEFAULT
    big_enough = mask.sum() >= MIN_AREA
    return detect(picture[..., :3], mask, fetch_backbone()).body if big_enough else DEFAULT


def prop_entry(image: Path, bone: str, width: float) -> dict[str, Any]:
    """Return a new prop's settings, scaled to be `width` frame pixels long."""
    scale = width / max(read_still(image).shape[:2])
    return {"image": image.as_posix(), "bone": bone, "scale": float(f"{max(scale, 0.01):.2g}")}


def has_sam() -> bool:
    return importlib.util.find_spec("transformers") is not None
