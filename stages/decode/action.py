"""Writes a subject's source.json and its frames."""

from ..plumbing.errors import InputError
from ..plumbing.files import write_json, write_png
from ..plumbing.step import Job
from .bleed import bleed_colours
from .settings import DecodeSettings, ProbeSettings
from .source import describe, read_pictures


def write_source(job: Job[ProbeSettings]) -> None:
    source = job.input("source")
    info = describe(source, layered=job.settings.layered)
    if job.settings.fps:
        info = info.retimed(job.settings.fps)
    if info.high_dynamic_range:
        job.warn(f"{source.as_posix()} is HDR and will look pale. Export it as SDR for true colour")
    size = {"count": info.count, "width": info.width, "height": info.height}
    write_json(job.output("source"), {**size, "fps": info.fps, "times": info.times})


def write_pictures(job: Job[DecodeSettings]) -> None:
    source, subject = job.input("source"), job.settings.subject
    paths = dict(zip(job.settings.frames, job.output_list("pictures"), strict=True))
    has_alpha = False
    for frame, picture in read_pictures(source, paths, layered=job.settings.layered):
        transparent = picture.shape[2] == 4
        has_alpha |= transparent
        write_png(paths[frame], bleed_colours(picture) if transparent else picture)
    if job.settings.needs_alpha and not has_alpha:
        raise InputError(
            f'{source.as_posix()} has no alpha (transparency), and "{subject}" has no mask.\n'
            f"  In pipeline.yaml, give subjects.{subject}.mask one of sam, files, polygons or "
            "colour, such as\n"
            "    mask: {sam: {prompts: [{frame: 0, box: [left, top, right, bottom]}]}}\n"
            f"  `doit grid:{subject}` draws a frame with its pixel coordinates."
        )
