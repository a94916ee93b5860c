"""Join the segments and the sound, then measure the film that came out."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from ...plumbing.files import read_json, write_json
from ...plumbing.step import Job
from ...plumbing.video import join_segments
from ...sound.levels import measure_sound
from ..cue import Moment, read_segment
from .assets import list_assets
from .onsets import Changes, onsets
from .presence import Presence
from .settings import TraceSettings

DECODERS = 3


def write_film(job: Job[TraceSettings]) -> None:
    settings, film = job.settings, job.output("film")
    sound = job.input("sound") if settings.sounds else None
    join_segments(job.input_list("videos"), film, settings.format.fps, sound)
    with ThreadPoolExecutor(1) as pool:
        heard = pool.submit(measure_sound, film, job.input("sound cues")) if sound else None
        trace = measure_picture(film, job.input_list("cues"), job.input_list("sightings"), settings)
        trace["sound"] = heard.result() if heard else None
    write_json(job.output("trace"), trace)
    write_json(job.output("assets"), list_assets(settings, job.input_list("roles")))
    for gap in trace["absent"]:
        first, last = (gap[end] / settings.format.fps for end in ("first", "last"))
        warning = f"{gap['actor']} is absent from {first:.2f} s to {last:.2f} s: {gap['reason']}"
        advice = f'. If that is meant, leave it out of the `cast` of the shot "{gap["shot"]}"'
        job.warn(warning + advice * (len(trace["shots"]) > 1))


def measure_picture(
    film: Path, cues: Sequence[Path], sightings: Sequence[Path], settings: TraceSettings
) -> dict[str, Any]:
    form = settings.format
    changes, presence, times = Changes(form.size, form.fps), Presence(), []
    shots: dict[str, dict[str, Any]] = {}
    drawn = (frame for paths in zip(cues, sightings, strict=True) for frame in _drawn(*paths))
    for (moments, seen), (time, luma) in zip(drawn, _decoded(film), strict=True):
        changes.add(moments[-1])  # a shot that is dissolving away takes no new beats
        for moment in moments:
            presence.add(moment, None if seen is None else seen[moment.shot], luma, time)
            row = shots.setdefault(moment.shot, {"shot": moment.shot, "first": moment.frame})
            row["last"] = moment.frame
        times.append(time)
    return {
        "frames": len(times),
        "fps": form.fps,
        "duration": round(times[-1] + 1 / form.fps, 4),
        "size": list(form.pixels),
        "shots": list(shots.values()),
        "onsets": list(onsets(settings.beats, changes, times, form.fps)),
        "swaps": presence.swaps,
        "absent": presence.absent,
    }


def _drawn(cue: Path, sightings: Path) -> Iterator[tuple[list[Moment], Any]]:
    return zip(read_segment(cue), read_json(sightings), strict=True)


def _decoded(film: Path) -> Iterator[tuple[float, NDArray[np.uint8]]]:
    with av.open(str(film)) as container:
        # No other step is running by now, and decoding gives the same pixels on any threads.
        stream = container.streams.video[0]
        stream.thread_type, stream.thread_count = "FRAME", DECODERS
        for frame in container.decode(stream):
            luma: Any = frame.planes[0]
            yield frame.time, np.frombuffer(luma, np.uint8).reshape(-1, luma.line_size)
