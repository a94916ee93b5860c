"""Write the soundtrack, and when each cue sounds in it."""

import tempfile
import wave
from typing import IO, Any

import numpy as np

from ..plumbing.errors import InputError
from ..plumbing.files import read_json, write_json
from ..plumbing.step import Job
from .mix import Placed, limit, mix, place
from .settings import SoundCue, Soundtrack
from .signals import RATE

AUDIBLY_LIMITED = 1.2  # of full scale


def write_sound(job: Job[Soundtrack]) -> None:
    with tempfile.TemporaryFile(dir=job.output("sound").parent) as tape:
        _mix_down(job, tape)


def _mix_down(job: Job[Soundtrack], tape: IO[bytes]) -> None:
    cues, duration = job.settings.cues, job.settings.duration
    footfalls: dict[str, list[float]] = next(map(read_json, job.input_list("footfalls")), {})
    placed = []
    for index, cue in enumerate(cues):
        try:
            placed.append(place(cue, duration, footfalls, tape))
        except InputError as error:
            raise InputError(f"{job.settings.starts.get(index, '')} {error}".lstrip()) from None
    peaks = []
    with wave.open(str(job.output("sound")), "wb") as file:
        file.setparams((2, 2, RATE, 0, "NONE", ""))
        for block in mix([sound for sounds in placed for sound in sounds], duration):
            peaks.append(np.abs(block).max())
            file.writeframes(np.round(limit(block) * 32767).astype("<i2").tobytes())
    if max(peaks, default=0) > AUDIBLY_LIMITED:
        job.warn(f"the mix is too loud near {np.argmax(peaks)} s and was limited. Lower a level")
    rows = list(map(_describe, cues, placed))
    for row in rows:
        if not row["spans"]:
            job.warn(f'"{row["name"]}" is never heard: it has no moment, or no step, in the film')
    write_json(job.output("cues"), rows)


def _describe(cue: SoundCue, sounds: list[Placed]) -> dict[str, Any]:
    spans = [[sound.start / RATE, sound.end / RATE] for sound in sounds]
    return {
        "name": cue.name or cue.kind,
        "kind": cue.kind,
        "voice": cue.voice if cue.kind == "voice" else None,
        "at": cue.at,
        "until": spans[-1][1] if spans else cue.at,
        "scored": cue.scored_level,
        "spans": spans,
    }
