"""Writes a subject's source.json and its frames."""

import shutil
from pathlib import Path

from PIL import Image

from ..plumbing.errors import InputError
from ..plumbing.files import write_json, write_png
from ..plumbing.paths import View
from ..plumbing.step import Job
from .bleed import bleed_colours
from .ledger import Ledger
from .settings import DecodeSettings, ProbeSettings
from .source import describe, read_pictures


def write_source(job: Job[ProbeSettings]) -> None:
    source = job.input("source")
    info = describe(source, layered=job.settings.layered)
    if job.settings.fps:
        info = info.retimed(job.settings.fps)
    size = {"count": info.count, "width": info.width, "height": info.height}
    write_json(job.output("source"), {**size, "fps": info.fps, "times": info.times})


def write_pictures(job: Job[DecodeSettings]) -> None:
    source, subject = job.input("source"), job.settings.subject
    paths = dict(zip(job.settings.frames, job.output_list("pictures"), strict=True))
    ledger, wanted = Ledger(job.cache, source, job.settings.layered), []
    for frame, path in paths.items():
        if ledger.holds(frame, earlier := View(subject, frame).picture_path):
            shutil.copyfile(earlier, path)
        else:
            wanted.append(frame)
    for frame, picture in read_pictures(source, wanted, layered=job.settings.layered):
        write_png(paths[frame], bleed_colours(picture) if picture.shape[2] == 4 else picture)
    ledger.record(paths)
    if job.settings.needs_alpha and not any(map(_has_alpha, paths.values())):
        raise InputError(
            f'{source.as_posix()} has no alpha (transparency), and "{subject}" has no mask.\n'
            f"  In pipeline.yaml, give subjects.{subject}.mask one of sam, files, polygons, "
            "colour or drawing, such as\n"
            "    mask: {sam: {prompts: [{frame: 0, box: [left, top, right, bottom]}]}}\n"
            f"  `doit grid:{subject}` draws a frame with its pixel coordinates."
        )


def _has_alpha(path: Path) -> bool:
    with Image.open(path) as image:
        return image.mode == "RGBA"
