"""The staged film with straight alpha: its actors, their shadows and its set, and no backdrop."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import cv2
import numpy as np

from ...clips.alpha_video import encode_alpha
from ...geometry.arrays import Picture
from ...plumbing.files import write_png
from ...plumbing.step import Job
from ...plumbing.video import join_segments
from ..layout import ALPHA_FILM_PATH, alpha_frame_path
from .frames import Mixer, dissolved
from .grade import Grader
from .settings import Format, RenderSettings


def write_frames(job: Job[RenderSettings]) -> None:
    for path, picture in zip(job.output_list("frames"), _frames(job), strict=True):
        write_png(path, picture)
    if not job.settings.frames[0]:
        job.conclude(f"The frames with alpha are in {alpha_frame_path(0).parent.as_posix()}/")


def write_prores(job: Job[RenderSettings]) -> None:
    form = job.settings.format
    encode_alpha(job.output("video"), _frames(job), form.pixels, form.fps)


def join_prores(job: Job[Format]) -> None:
    sound = job.input("sound") if "sound" in job.inputs else None
    join_segments(job.input_list("videos"), job.output("film"), job.settings.fps, sound)
    job.conclude(f"The film with alpha is {ALPHA_FILM_PATH.as_posix()}")


def matte(on_black: Picture, on_white: Picture) -> Picture:
    """Return straight RGBA from one scene over black and over white: triangulation matting.

    Whatever lets the backdrop through, a soft edge or a shadow, differs by what it lets through.
    """
    # A channel that was bright enough to clip over white understates it.
    red, green, blue, _ = cv2.split(cv2.subtract(on_white, on_black))
    alpha = 255 - np.maximum(np.maximum(red, green), blue)
    channels = (cv2.divide(each, alpha, scale=255) for each in cv2.split(on_black)[:3])
    return np.dstack([*channels, alpha]).astype(np.uint8)


def _frames(job: Job[RenderSettings]) -> Iterator[Picture]:
    files = {key: job.input(key) for key in job.inputs}
    mixers, grader = (
        [_over(job.settings, files, level) for level in (0, 255)],
        Grader(job.settings.grade),
    )
    for frame in job.settings.frames:
        on_black, on_white = (
            dissolved([(painter.pixels, share) for painter, share in mixer.draw(frame)])
            for mixer in mixers
        )
        yield grader.colour(grader.tone(matte(on_black, on_white)))


def _over(settings: RenderSettings, files: Mapping[str, Path], level: int) -> Mixer:
    flat = {"backdrop": ((level, level, level),)}
    excerpts = tuple(excerpt.model_copy(update=flat) for excerpt in settings.excerpts)
    return Mixer(settings.model_copy(update={"excerpts": excerpts}), files)
