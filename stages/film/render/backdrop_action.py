"""Fit the backdrop to the film and cut it into segments, in one pass over its source."""

from itertools import islice

import numpy as np
from PIL import Image, ImageOps

from ...decode.source import describe
from ...geometry.arrays import Picture
from ...plumbing.files import write_png
from ...plumbing.step import Job
from ...plumbing.video import VideoWriter
from .backdrop import MOVING, STILL
from .playback import CRF, played
from .settings import BackdropSettings


def write_backdrop(job: Job[BackdropSettings]) -> None:
    source, form = job.input("source"), job.settings.format
    info = describe(source)

    def fitted(picture: Picture) -> Picture:
        return np.asarray(ImageOps.fit(Image.fromarray(picture).convert("RGB"), form.pixels))

    pictures = played(source, info, job.settings, fitted)
    still = next(pictures) if info.count == 1 else None
    for folder, length in zip(job.output_list("segments"), job.settings.segments, strict=True):
        folder.mkdir(exist_ok=True)
        if still is not None:
            write_png(folder / STILL, still)
            continue
        with VideoWriter(folder / MOVING, *form.pixels, form.fps, CRF, "ultrafast") as video:
            for picture in islice(pictures, length):
                video.write(picture)
