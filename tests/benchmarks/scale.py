"""The build's own costs: at 100 and 1,000 frames, with nothing to do, and on two workers."""

import contextlib
import shutil
import tempfile
import time
from pathlib import Path

import psutil
from foundrig.cli import main as foundrig

from tests.kennel import SOURCE_FRAMES, kennel_settings, make_kennel, moved_nose
from tests.projects import Project
from tests.synthetic import DOG

SMALL, LARGE = 100, 1000


def archive(root, count):
    """The small synthetic dog's frames, repeated, with default settings and every frame rigged."""
    project = make_kennel(root)
    for folder in ("frames", "masks"):
        for frame in range(len(SOURCE_FRAMES), count):
            earlier = root / "archive" / folder / f"{frame % len(SOURCE_FRAMES)}.png"
            shutil.copy(earlier, earlier.with_stem(str(frame)))
    project.configure(kennel_settings(mesh={}))
    return project


def timed(project, *arguments):
    start = time.perf_counter()
    project.doit(*arguments)
    return time.perf_counter() - start


def watched(project, *arguments):
    """Seconds, and the peak resident MB of doit itself and of its largest worker."""
    start = time.perf_counter()
    own = worker = 0
    with tempfile.TemporaryFile() as log, project.start(*arguments, stdout=log) as process:
        parent = psutil.Process(process.pid)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                own = max(own, parent.memory_info().rss)
                worker = max([worker, *(child.memory_info().rss for child in parent.children())])
            time.sleep(0.2)
    assert process.returncode == 0
    return time.perf_counter() - start, own / 1e6, worker / 1e6


def demo_lines(root):
    foundrig(["init", str(root), "--demo"])
    demo = Project(root)
    yield f"demo: built in {timed(demo):.0f} s"
    yield f"demo, nothing to do: {min(timed(demo) for _ in range(3)):.2f} s"
    x, y = DOG.joints(0)["nose"]
    subject = {"source": "archive/dog.mp4", "frames": 0, "mask": {"polygons": "archive/dog.json"}}
    seconds = []
    for shift in range(4, 8):
        moved = {"overrides": {0: {"joints": {"nose": [round(x) - shift, round(y)]}}}}
        demo.configure({"subjects": {"dog": subject | moved}})
        seconds.append(timed(demo, "heat:dog:f000"))
    yield f"demo, one joint moved to its heat map: {min(seconds[1:]):.2f} s"


def run(data):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        yield from demo_lines(folder / "demo")
        one = timed(archive(folder / "one", SMALL), "-n", "1")
        small = watched(archive(folder / "two", SMALL), "-n", "2")
        yield f"{SMALL} frames: one worker {one:.0f} s, two {small[0]:.0f} s: {one / small[0]:.2f}x"
        project = archive(folder / "large", LARGE)
        large = watched(project, "-n", "2")
        for name, a, b in zip(("seconds", "doit's MB", "worker's MB"), small, large, strict=True):
            yield f"{name}: {a:.0f} at {SMALL} frames, {b:.0f} at {LARGE}: {b / a:.2f}x"
        yield f"{LARGE} frames, nothing to do: {min(timed(project) for _ in range(3)):.2f} s"
        project.configure(kennel_settings(mesh={}, overrides=moved_nose(0)))
        seconds = timed(project, "heat:dog:f000")
        yield f"{LARGE} frames, one joint moved to its heat map: {seconds:.2f} s"
