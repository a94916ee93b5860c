"""Writes one frame's clean mask."""

from pathlib import Path

from ..plumbing.errors import InputError, Refusal
from ..plumbing.files import read_png
from ..plumbing.step import Job
from .clean import clean_mask
from .coverage import picture_coverage
from .pictures import read_mask_picture
from .settings import FrameMaskSettings, Kind
from .stored import CleaningNote, Coverage, write_mask, write_refused_mask

FIXES: dict[Kind, str] = {
    "alpha": "Make only the background transparent, or name another kind of mask under {key}",
    "files": "Paint the subject white on black; if it is black on white, set {key}.invert: true",
    "polygons": "Outline the subject in this frame, or give a mask under {key}.replace",
    "colour": "Change the colours or the tolerance under {key}.colour",
    "drawing": "Photograph one drawing on plain paper, or name another kind of mask under {key}",
    "sam": "If the subject is in this frame, add a box around it under {key}.sam.prompts",
}


def write_clean_mask(job: Job[FrameMaskSettings]) -> None:
    settings, path = job.settings, job.input("picture")
    try:
        coverage, found = _coverage(path, settings)
        occluded = settings.kind in ("files", "polygons", "sam")
        mask, notes = clean_mask(coverage, settings.clean, occluded=occluded)
    except Refusal as refusal:
        origin = path.as_posix() if settings.kind == "files" else settings.origin
        fix = FIXES[settings.kind].format(key=f"subjects.{settings.subject}.mask")
        reason = f"{origin}: {refusal.reason}. {fix}."
        if settings.still:
            raise InputError(reason) from None
        job.refusal = Refusal("mask", reason)
        write_refused_mask(job.output("mask"), (settings.height, settings.width), job.refusal)
        return
    for note in found + notes:
        if not note.routine:
            job.warn(note.text)
    write_mask(job.output("mask"), mask, found + notes)


def _coverage(path: Path, settings: FrameMaskSettings) -> tuple[Coverage, list[CleaningNote]]:
    if settings.kind == "files":
        shape = (settings.height, settings.width)
        return read_mask_picture(path, shape, settings.object, invert=settings.invert), []
    if settings.kind in ("sam", "polygons"):
        return read_png(path, "L"), []
    return picture_coverage(read_png(path, "RGBA"), settings.kind, settings.colour)
