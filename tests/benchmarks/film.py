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
        again, again_cpu = reencoding(project.root / "build/film.mp4", scratch)
        ratios.append(film / again)
        yield (
            f"doit film {film:.1f} s ({film_cpu:.1f} CPU s); "
            f"re-encoding {again:.1f} s ({again_cpu:.1f} CPU s): {ratios[-1]:.2f}x"
        )
    yield f"the median, by the clock: {statistics.median(ratios):.2f}x (target 2.5x)"


def outputs(project):
    files = (path for top in ("build", "proof") for path in (project.root / top).rglob("*"))
    return {path for path in files if path.is_file() and ".foundrig" not in path.parts}


def reencoding(film, out):
    """Time x264 `veryfast` at CRF 20, on both cores. The frames are decoded beforehand."""
    with av.open(str(film)) as container:
        rate, frames = container.streams.video[0].average_rate, list(container.decode(video=0))

    def encode():
        with av.open(str(out), "w") as container:
            stream = container.add_stream("libx264", rate, {"crf": "20", "preset": "veryfast"})
            stream.width, stream.height = frames[0].width, frames[0].height
            stream.thread_type, stream.thread_count = "FRAME", 3  # x264's own choice for 2 cores
            for frame in frames:
                frame.pict_type = av.video.frame.PictureType.NONE  # or the old choice would bind
                container.mux(stream.encode(frame))
            container.mux(stream.encode())

    return timed(encode)


def timed(work):
    """Seconds by the clock, and of the processor in this process and its children."""
    start, before = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - start, sum(os.times()[:4]) - before
