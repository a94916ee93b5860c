"""The porch film's time against re-encoding it, and its proof with two casts.

Run it on an idle machine. `film_limits` has the memory.
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

import av

from tests.porch import demo_porch, figures, real_porch

ROUNDS = 3


def run(data):
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with tempfile.TemporaryDirectory() as name:
        demo = demo_porch(Path(name, "demo"))
        yield from speed(demo, Path(name, "again.mp4"))
        real = real_porch(Path(name, "real"), data, size="640x360")
        real.doit("film")
        for label, project in (("demo", demo), ("davis-dog and davis-hike", real)):
            measured = "; ".join(f"{key} {value}" for key, value in figures(project).items())
            yield f"{label}: {measured}"


def speed(project, scratch):
    """Time `doit film`, from a build that has only what `doit perform` makes."""
    project.environment["FOUNDRIG_WORKERS"] = "2"
    project.doit("perform")
    performed = outputs(project)
    project.doit("film")  # compiles the kernels, as happens once after installing
    ratios = []
    for _ in range(ROUNDS):
        for path in outputs(project) - performed:
            path.unlink()
        film, film_cpu = timed(lambda: project.doit("film"))
        again, again_cpu = reencoding(project.root / "build/film.mp4", scratch, beforehand=True)
        whole, _ = reencoding(project.root / "build/film.mp4", scratch, beforehand=False)
        ratios.append((film / again, film / whole))
        yield (
            f"doit film {film:.1f} s ({film_cpu:.1f} CPU s); "
            f"re-encoding {again:.1f} s ({again_cpu:.1f} CPU s), or {whole:.1f} s with its decoding"
        )
    alone, with_decoding = map(statistics.median, zip(*ratios, strict=True))
    yield f"against re-encoding, by the clock: {alone:.2f}x (target 2.5x)"
    yield f"against decoding and re-encoding: {with_decoding:.2f}x"


def outputs(project):
    files = (path for top in ("build", "proof") for path in (project.root / top).rglob("*"))
    return {path for path in files if path.is_file() and ".foundrig" not in path.parts}


def reencoding(film, out, beforehand):
    """Time x264 `veryfast` at CRF 20 on both cores, with the frames decoded beforehand or not."""
    with av.open(str(film)) as source:
        video = source.streams.video[0]
        video.thread_type = "FRAME"
        frames = list(source.decode(video)) if beforehand else source.decode(video)
        return timed(lambda: encode(frames, video, out))


def encode(frames, like, out):
    with av.open(str(out), "w") as container:
        options = {"crf": "20", "preset": "veryfast"}
        stream = container.add_stream("libx264", like.average_rate, options)
        stream.width, stream.height = like.width, like.height
        stream.thread_type, stream.thread_count = "FRAME", 3  # x264's own choice for 2 cores
        for frame in frames:
            frame.pict_type = av.video.frame.PictureType.NONE  # or the old choice would bind
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def timed(work):
    """Seconds by the clock, and of the processor in this process and its children."""
    start, before = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - start, sum(os.times()[:4]) - before
