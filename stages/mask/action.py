"""Writes one frame's clean mask."""

from pathlib import Path

import numpy as np

from ..plumbing.errors import InputError, Refusal
from ..plumbing.files import read_png
from ..plumbing.step import Job
from .clean import clean_mask
from .colour import key_colour
from .pictures import read_mask_picture
from .settings import FrameMaskSettings, Kind
from .stored import Coverage, write_mask, write_refused_mask

FIXES: dict[Kind, str] = {
    "alpha": "Make only the background transparent, or name another kind of mask under {key}",
    "files": "Paint the subject white on black; if it is black on white, set {key}.invert: true",
    "polygons": "Outline the subject in this frame, or give a mask under {key}.replace",
    "colour": "Change the colours or the tolerance under {key}.colour",
    "sam": "If the subject is in this frame, add a box around it under {key}.sam.prompts",
}


def write_clean_mask(job: Job[FrameMaskSettings]) -> None:
    settings, path = job.settings, job.input("picture")
    try:
        mask, notes = clean_mask(_coverage(path, settings), settings.clean)
    except Refusal as refusal:
        origin = path.as_posix() if settings.kind == "files" else settings.origin
        fix = FIXES[settings.kind].format(key=f"subjects.{settings.subject}.mask")
        reason = f"{origin}: {refusal.reason}. {fix}."
        if settings.still:
            raise InputError(reason) from None
        job.refusal = Refusal("mask", reason)
        write_refused_mask(job.output("mask"), (settings.height, settings.width), job.refusal)
        return
    for note in notes:
        job.warn(note)
    write_mask(job.output("mask"), mask)


def _coverage(path: Path, settings: FrameMaskSettings) -> Coverage:
    if settings.kind == "files":
        coverage = read_mask_picture(path, (settings.height, settings.width), settings.object)
        return 255 - coverage if settings.invert else coverage
    if settings.kind in ("sam", "polygons"):
        return read_png(path, "L")
    picture = read_png(path, "RGBA")
    if settings.colour:
        return np.minimum(key_colour(picture[..., :3], settings.colour), picture[..., 3])
    return np.ascontiguousarray(picture[..., 3])
