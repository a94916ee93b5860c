"""How soon the studio answers. Times are wall-clock at its HTTP interface, so run this alone."""

import os
import statistics
import tempfile
import time
from pathlib import Path

import psutil
from PIL import Image

from tests.projects import Project
from tests.studios import RunningStudio
from tests.synthetic import DOG

ROUNDS = 3


def run(data):
    yield f"load average {psutil.getloadavg()[0]:.1f} on {os.cpu_count()} cores"
    with tempfile.TemporaryDirectory() as scratch:
        yield from _drags(Path(scratch, "drag"), data)
        yield _opening(Path(scratch, "long"))


def _cpu(studio):
    server = psutil.Process(studio.process.pid)
    return sum(sum(each.cpu_times()[:4]) for each in (server, *server.children()))


def _timed(studio, work):
    wall, cpu = time.perf_counter(), _cpu(studio)
    work()
    return time.perf_counter() - wall, _cpu(studio) - cpu


def _rigged(studio):
    state = studio.wait(lambda state: state["build"]["phase"] != "frame")
    assert not state["build"]["failures"], state["build"]
    return state


def _drags(folder, data):
    source = data.resolve() / "silhouettes/tuxpaint-animals/images/lion-2.png"
    Project(folder, {"subjects": {"lion": {"source": str(source)}}})
    with RunningStudio(folder) as studio:
        studio.ask("focus", subject="lion")
        x, y = _rigged(studio)["subject"]["rig"]["joints"]["front_near_knee"]
        place = ["subjects", "lion", "overrides", "f000", "joints", "front_near_knee"]

        def drag(step):
            change = [place, [round(x), round(y) - step]]
            studio.ask("edit", revision=studio.state()["revision"], changes=[change])
            _rigged(studio)
            studio.ask("clip", subject="lion", name="walk")

        times = [_timed(studio, lambda step=step: drag(step)) for step in range(1, ROUNDS + 2)]
        wall, cpu = map(statistics.median, zip(*times[1:], strict=True))
        yield f"from letting go of a joint to its walk: {wall:.2f} s ({cpu:.2f} CPU s); aim 1.5 s"


def _opening(folder):
    mask = {"colour": {"backdrop": "auto"}}
    Project(folder, {"subjects": {"dog": {"source": "archive", "mask": mask}}})
    first = folder / "archive/0000.png"
    Image.fromarray(DOG.scaled(0.3).picture(0)).save(first)
    for frame in range(1, 1000):
        (folder / f"archive/{frame:04d}.png").write_bytes(first.read_bytes())
    start = time.perf_counter()
    with RunningStudio(folder) as studio:
        assert studio.state()["subject"]["name"] == "dog"
        assert studio.send("/api/picture/frame?subject=dog&frame=500")[0] == 200
        wall, cpu = time.perf_counter() - start, _cpu(studio)
    return f"from the command to a frame of 1,000: {wall:.2f} s ({cpu:.2f} CPU s); aim 3 s"
