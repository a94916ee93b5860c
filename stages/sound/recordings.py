"""Decoding the sound of a file."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from ..geometry.arrays import Floats
from ..plumbing.errors import InputError
from .signals import RATE

BLOCK = RATE // 4  # samples


def read_sound(path: Path) -> Iterator[Floats]:
    """Blocks of (samples, 2) at RATE, from the file's first sound track."""
    advice = "Name a WAV, FLAC, MP3, Ogg or M4A file"
    try:
        with av.open(str(path.absolute())) as container:
            if not container.streams.audio:
                raise InputError(f"{path.as_posix()} has no sound. {advice}")
            resampler = av.AudioResampler("fltp", "stereo", RATE, frame_size=BLOCK)
            for frame in container.decode(audio=0):
                yield from map(_samples, resampler.resample(frame))
            yield from map(_samples, resampler.resample(None))
    except av.FFmpegError as error:
        raise InputError(
            f"{path.as_posix()} cannot be read as sound ({error.strerror}). {advice}"
        ) from None


def read_part(path: Path, start: float, seconds: float) -> Iterator[Floats]:
    """Yield blocks of (samples, 2) from `start` on: this many seconds, or to the file's end."""
    first, wanted = round(start * RATE), round(seconds * RATE)
    count, heard = 0, False
    for block in read_sound(path):
        if count + len(block) > first:
            part = block[max(first - count, 0) : first + wanted - count]
            heard = heard or bool(part.any())
            yield part
        count += len(block)
        if count >= first + wanted:
            break
    if first and count <= first:
        lasts = f"{path.as_posix()} lasts {count / RATE:.2f} s"
        raise InputError(f"{lasts}, so it cannot start at {start:g} s. Lower `start`")
    if not heard:
        raise InputError(f"{path.as_posix()} is silent for the {seconds:g} s that its cue plays")


def _samples(frame: av.AudioFrame) -> Floats:
    return np.nan_to_num(frame.to_ndarray().T.astype(float), posinf=0, neginf=0)
