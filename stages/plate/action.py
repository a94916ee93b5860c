"""Writes a frame's clean plate, and the survey of its place."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from ..decode.source import read_pictures
from ..geometry.arrays import Mask, Picture
from ..mask.pictures import read_mask_picture
from ..mask.stored import read_mask
from ..plumbing.errors import InputError, Refusal
from ..plumbing.files import write_json, write_png
from ..plumbing.step import Job
from .make import make_plate
from .settings import PlateSettings
from .survey import survey

FAINT = 32  # a mask's level from which a pixel holds some of the subject
MUCH_INVENTED = 0.25


def write_plate(job: Job[PlateSettings]) -> None:
    settings, source = job.settings, job.input("source")
    built = dict(zip(settings.masked, job.input_list("masks"), strict=True))
    drawn = dict(zip(settings.drawn, job.input_list("drawn"), strict=True))

    def read(frames: Sequence[int]) -> Iterator[tuple[int, Picture]]:
        for frame, picture in read_pictures(source, frames, layered=settings.layered):
            yield frame, picture[..., :3].copy()

    def mask_of(frame: int) -> Mask | None:
        try:
            if frame in built:
                return read_mask(built[frame]) >= FAINT
            if frame in drawn:
                path, shape = drawn[frame], settings.shape
                return (
                    read_mask_picture(path, shape, settings.object, invert=settings.invert) >= FAINT
                )
        except Refusal:
            return None
        return None

    own = mask_of(settings.frame)
    if own is None or not 0 < own.mean() < 0.9:
        raise InputError(
            f'frame {settings.frame} of "{settings.subject}" has no mask that parts the subject '
            "from its place, so it can have no plate.\n"
            f"  Use another frame, or mend subjects.{settings.subject}.mask in pipeline.yaml."
        )
    plate = make_plate(settings.frame, settings.frames, read, mask_of)
    write_png(job.output("plate"), plate.picture)
    write_json(job.output("survey"), asdict(survey(plate)))
    if plate.invented > MUCH_INVENTED and len(settings.frames) > 1:
        fix = "Try a frame in which it is further from where it ends up"
        if len(built) + len(drawn) < len(settings.frames):
            fix = f"Mask more of the clip, under subjects.{settings.subject}.frames"
        job.warn(
            f"no frame shows {plate.invented:.0%} of what the subject hides, so that part is "
            f"made up from its surroundings. {fix}"
        )
