"""How soon the studio answers. Times are wall-clock at its HTTP interface, so run this alone."""

import os
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil
from PIL import Image

from tests.projects import Project
from tests.studios import RunningStudio
from tests.synthetic import DOG

ROUNDS = 5
PARTS = ([497, 222], [145, 280], [172, 384])  # the dog's tail, head and foreleg
RESTING = 0.05  # of a core


def run(data):
    yield f"load average {psutil.getloadavg()[0]:.1f} on {os.cpu_count()} cores"
    with tempfile.TemporaryDirectory() as scratch:
        yield from _drags(Path(scratch, "drag"), data)
        yield from _clicks(Path(scratch, "click"), data)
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

        times = [_timed(studio, partial(drag, step)) for step in range(1, ROUNDS + 2)]
        yield f"from letting go of a joint to its walk: {_median(times[1:])}; aim 1.5 s"


def _clicks(folder, data):
    """Each takes a part away, and is timed from its edit to the picture of its mask."""
    source = data.resolve() / "footage/dog-side-walk/video.mp4"
    prompts = [{"frame": 0, "box": [123, 189, 521, 420]}]
    dog = {"source": str(source), "frames": "0,3", "mask": {"sam": {"prompts": prompts}}}
    Project(folder, {"subjects": {"dog": dog}})
    place = ["subjects", "dog", "mask", "sam", "prompts"]
    with RunningStudio(folder) as studio:

        def shown(frame):
            return studio.send(f"/api/picture/mask?subject=dog&frame={frame}")[1]

        def click(frame, point):
            before = shown(frame)
            prompts.append({"frame": frame, "exclude": [point]})
            revision = studio.state()["revision"]

            def work():
                studio.ask("edit", subject="dog", revision=revision, changes=[[place, prompts]])
                studio.ask("segment", subject="dog", frame=frame)
                assert shown(frame) != before

            spent = _timed(studio, work)
            studio.ask("stop")  # the track that follows would be counted in the next click
            return spent

        studio.ask("focus", subject="dog")
        _rigged(studio)
        studio.ask("stop")
        studio.ask("segment", subject="dog", frame=3)
        while _timed(studio, partial(time.sleep, 1))[1] > RESTING:
            pass
        times = [click(3, point) for point in PARTS]
        yield f"a SAM click on an open frame: {_median(times)}; aim 1 s"
        studio.ask("segment", subject="dog", frame=2)
        yield f"a SAM click on a frame that has only just opened: {_median([click(2, PARTS[0])])}"


def _median(times):
    wall, cpu = map(statistics.median, zip(*times, strict=True))
    return f"{wall:.2f} s ({cpu:.2f} CPU s)"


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
