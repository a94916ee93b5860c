"""The porch film's cost against encoding alone, its proof with two casts, and memory by length."""

import contextlib
import tempfile
import time
from collections import Counter
from pathlib import Path

import yaml
from foundrig.film.render.action import draw_frames, open_video
from foundrig.graph.execute import Order, execute
from foundrig.graph.planning import read_pipeline, read_project
from foundrig.plumbing.step import Job
from foundrig.steps.film import steps

from tests.benchmarks.scale import watched
from tests.kennel import make_kennel
from tests.porch import demo_porch, figures, real_porch

DRAWING = ("scenery", "card", "perform", "cue", "render")
LENGTHS = (10, 80)  # seconds


def run(data):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        demo = demo_porch(folder / "demo")
        real = real_porch(folder / "real", data, size="640x360")
        for label, project in (("demo", demo), ("davis-dog and davis-hike", real)):
            project.doit("film")
            yield f"{label}: " + "; ".join(
                f"{key} {value}" for key, value in figures(project).items()
            )
        with contextlib.chdir(demo.root):
            yield from speed(folder / "again")
        yield from memory(make_kennel(folder / "long"))


def speed(scratch):
    """Run each step again in this process, and encode the frames of each segment by themselves."""
    project, _ = read_project(*read_pipeline(), (), lambda probe: Path())
    drawing = [step for step in steps(project) if step.name.partition(":")[0] in DRAWING]
    for step in drawing[:5]:  # imports and kernels load once in a worker's life
        execute(Order(step, scratch, scratch))
    seconds, ratios = Counter(), []
    for step in drawing:
        start = time.process_time()
        assert not execute(Order(step, scratch, scratch)).failure
        spent = time.process_time() - start
        seconds[step.name.partition(":")[0]] += spent
        if step.name.startswith("render:"):
            encoding = encode_only(step, scratch)
            seconds["encoding alone"] += encoding
            ratios.append(spent / encoding)
    encoding = seconds.pop("encoding alone")
    parts = ", ".join(f"{stage} {spent:.1f}" for stage, spent in seconds.items())
    yield f"CPU seconds: {parts}; encoding the same frames alone {encoding:.1f}"
    ratio = seconds["render"] / encoding
    yield f"render against encoding: {ratio:.2f}x; worst segment {max(ratios):.2f}x"
    drawn = (seconds.total() - seconds["perform"]) / encoding
    yield f"with scenery, card and cue: {drawn:.2f}x"
    yield f"with perform too: {seconds.total() / encoding:.2f}x (target 2.5x)"


def encode_only(step, scratch):
    frames = [
        frame.planes.copy() for frame in draw_frames(Job(step.settings, step.inputs, {}, scratch))
    ]
    start = time.process_time()
    with open_video(scratch / "alone.mp4", step.settings.format) as video:
        for planes in frames:
            video.write_yuv(planes)
    return time.process_time() - start


def memory(project):
    project.environment["FOUNDRIG_WORKERS"] = "1"
    project.doit("film")
    for length in LENGTHS:
        beats = [
            {
                "name": f"lap {at}",
                "actor": "dog",
                "at": at,
                "until": at + 4,
                "path": [(-1) ** at, 0],
            }
            for at in range(0, length, 5)
        ]
        score = {"size": "640x360", "duration": length, "cast": {"dog": {}}, "beats": beats}
        score["sound"] = [{"kind": "room"}, {"kind": "paws"}]
        (project.root / "archive/score.yaml").write_text(yaml.safe_dump(score), encoding="utf-8")
        _, own, worker = watched(project, "film")
        yield f"a film of {length} s: peak {own:.0f} MB in doit, {worker:.0f} MB in its worker"
