"""Fit the backdrop to the film and cut it into segments, in one pass over its source."""

from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from ...decode.source import describe, read_pictures
from ...geometry.arrays import Picture
from ...plumbing.files import write_png
from ...plumbing.step import Job
from ...plumbing.video import VideoWriter
from ..score.tracks import EARLY
from .backdrop import MOVING, STILL
from .settings import BackdropSettings, Format

CRF = 10  # it is encoded once more in the film


def write_backdrop(job: Job[BackdropSettings]) -> None:
    source, form = job.input("source"), job.settings.format
    info = describe(source)
    pictures = _looped(source, [*info.times, info.times[-1] + 1 / info.fps], form)
    still = next(pictures) if info.count == 1 else None
    for folder, length in zip(job.output_list("segments"), job.settings.segments, strict=True):
        folder.mkdir(exist_ok=True)
        if still is not None:
            write_png(folder / STILL, still)
            continue
        with VideoWriter(folder / MOVING, *form.pixels, form.fps, CRF, "ultrafast") as video:
            for picture in islice(pictures, length):
                video.write(picture)


def _looped(source: Path, times: list[float], form: Format) -> Iterator[Picture]:
    """The source at the film's rate, cropped to fill it. `times` ends with the source's length."""
    shown = 0
    for lap in count():
        for frame, picture in read_pictures(source):
            fitted = None
            while shown / form.fps + EARLY < lap * times[-1] + times[frame + 1]:
                if fitted is None:
                    image = Image.fromarray(picture).convert("RGB")
                    fitted = np.asarray(ImageOps.fit(image, form.pixels))
                yield fitted
                shown += 1
