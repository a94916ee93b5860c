"""Fit the backdrop to the film and cut it into segments, in one pass over its source."""

from itertools import islice

import numpy as np
from PIL import Image, ImageOps

from ...decode.info import SourceInfo
from ...decode.source import describe
from ...geometry.arrays import Picture
from ...plumbing.files import write_png
from ...plumbing.step import Job
from ...plumbing.video import VideoWriter
from .backdrop import MOVING, STILL
from .playback import CRF, played
from .settings import BackdropSettings

STILL_ZOOM, MOVING_ZOOM = 3, 1.5  # as far as a backdrop that follows keeps its detail


def write_backdrop(job: Job[BackdropSettings]) -> None:
    source, form = job.input("source"), job.settings.format
    info = describe(source)
    size = _whole_size(info, form.pixels) if job.settings.whole else form.pixels
    if job.settings.warning:
        job.warn(job.settings.warning)

    def fitted(picture: Picture) -> Picture:
        image = Image.fromarray(picture[..., :3])
        return np.asarray(image.resize(size) if job.settings.whole else ImageOps.fit(image, size))

    pictures = played(source, info, job.settings, fitted)
    still = next(pictures) if info.count == 1 else None
    for folder, length in zip(job.output_list("segments"), job.settings.segments, strict=True):
        folder.mkdir(exist_ok=True)
        if still is not None:
            write_png(folder / STILL, still)
            continue
        with VideoWriter(folder / MOVING, *size, form.fps, CRF, "ultrafast") as video:
            for picture in islice(pictures, length):
                video.write(picture)


def _whole_size(info: SourceInfo, film: tuple[int, int]) -> tuple[int, int]:
    """Return the source's size, less what no zoom would show. A video's sides are even."""
    zoom, unit = (STILL_ZOOM, 1) if info.count == 1 else (MOVING_ZOOM, 2)
    filling = max(film[0] / info.width, film[1] / info.height)
    scale = min(zoom * filling, max(filling, 4096 / max(info.width, info.height)), 1)
    width, height = (
        max(round(side * scale / unit), 1) * unit for side in (info.width, info.height)
    )
    return width, height
