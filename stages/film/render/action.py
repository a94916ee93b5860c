"""Draw a segment and encode it, or draw one moment."""

import json
from collections.abc import Iterator
from pathlib import Path

import av
from av.video.reformatter import ColorRange, Colorspace
from PIL.Image import Image

from ...plumbing.step import Job
from ...plumbing.video import VideoWriter
from .frames import Frame, Painter
from .settings import Format, RenderSettings

# A constant quantiser needs no look-ahead, which would be most of the encoder's time and memory.
# At this one, deblocking would only smooth away grain, and is a third of the time to decode.
QUALITY = (20, "ultrafast", "qp=20:ipratio=1.7")
DRAFT_QUALITY = (26, "ultrafast", "")


def open_video(path: Path, form: Format) -> VideoWriter:
    crf, preset, tuning = DRAFT_QUALITY if form.draft else QUALITY
    return VideoWriter(path, *form.pixels, form.fps, crf, preset, tuning)


def draw_frames(job: Job[RenderSettings]) -> Iterator[Frame]:
    return Painter(job.settings, {key: job.input(key) for key in job.inputs}).frames()


def write_segment(job: Job[RenderSettings]) -> None:
    sightings = []
    with open_video(job.output("video"), job.settings.format) as video:
        for frame in draw_frames(job):
            video.write_yuv(frame.planes)
            sightings.append(frame.sightings)
    job.output("sightings").write_text(json.dumps(sightings), encoding="utf-8")


def write_still(job: Job[RenderSettings]) -> None:
    drawn_still(job).save(job.output("still"), compress_level=3)


def drawn_still(job: Job[RenderSettings]) -> Image:
    frame = av.VideoFrame.from_ndarray(next(draw_frames(job)).planes, format="yuv420p")
    frame.colorspace, frame.color_range = Colorspace.ITU709, ColorRange.MPEG
    return frame.to_image()
