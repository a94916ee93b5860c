"""Join the segments and the sound, then measure the film that came out."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from ...plumbing.files import read_json, write_json
from ...plumbing.step import Job
from ...plumbing.video import join_segments
from ...sound.levels import measure_sound
from ..cue import Moment, read_moments
from .assets import list_assets
from .onsets import Changes, onsets
from .presence import Presence
from .settings import TraceSettings


def write_film(job: Job[TraceSettings]) -> None:
    settings, film = job.settings, job.output("film")
    sound = job.input("sound") if settings.sounds else None
    join_segments(job.input_list("videos"), film, settings.format.fps, sound)
    trace = measure_picture(film, job.input_list("cues"), job.input_list("sightings"), settings)
    trace["sound"] = measure_sound(film, job.input("sound cues")) if sound else None
    write_json(job.output("trace"), trace)
    write_json(job.output("assets"), list_assets(settings, job.input_list("roles")))
    for gap in trace["absent"]:
        first, last = (gap[end] / settings.format.fps for end in ("first", "last"))
        job.warn(f"{gap['actor']} is absent from {first:.2f} s to {last:.2f} s: {gap['reason']}")


def measure_picture(
    film: Path, cues: Sequence[Path], sightings: Sequence[Path], settings: TraceSettings
) -> dict[str, Any]:
    form = settings.format
    changes, presence, times = Changes(form.size, form.fps), Presence(), []
    drawn = (frame for paths in zip(cues, sightings, strict=True) for frame in _drawn(*paths))
    for (moment, seen), (time, luma) in zip(drawn, _decoded(film), strict=True):
        changes.add(moment)
        presence.add(moment, seen, luma, time)
        times.append(time)
    return {
        "frames": len(times),
        "fps": form.fps,
        "duration": round(times[-1] + 1 / form.fps, 4),
        "size": list(form.pixels),
        "onsets": list(onsets(settings.beats, changes, times, form.fps)),
        "swaps": presence.swaps,
        "absent": presence.absent,
    }


def _drawn(cue: Path, sightings: Path) -> Iterator[tuple[Moment, Any]]:
    return zip(read_moments(cue), read_json(sightings), strict=True)


def _decoded(film: Path) -> Iterator[tuple[float, NDArray[np.uint8]]]:
    with av.open(str(film)) as container:
        for frame in container.decode(video=0):
            yield frame.time, frame.to_ndarray().astype(np.uint8, copy=False)  # luma comes first
