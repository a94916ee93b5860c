"""Motion capture on real footage, measured on the emitted skeleton."""

import contextlib
import importlib.util
import json
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from foundrig.fit.action import write_fit
from foundrig.fit.measure import iou
from foundrig.fit.paths import view_path
from foundrig.fit.settings import FitJob, FitSettings
from foundrig.pipeline.project import source_path
from foundrig.plumbing.paths import View
from foundrig.plumbing.step import Job

from tests.captured import (
    FOOT_REACH,
    SEQUENCES,
    Played,
    feet_found,
    moved_and_scaled,
    sequence_subject,
    true_masks,
)
from tests.projects import Project

WALK_FRAMES = 32


def run(data):
    with TemporaryDirectory() as folder:
        subjects = {name: sequence_subject(data, name) for name in SEQUENCES}
        project = Project(Path(folder), {"subjects": subjects})
        project.doit("spine")
        for name in SEQUENCES:
            yield from accuracy(project, data, name)
        found = feet_found(Played(project, "davis-camel", "take"), data, "davis-camel")
        yield (
            f"davis-camel: {sum(found)} of {len(found)} labelled feet ({np.mean(found):.0%}) "
            f"within {FOOT_REACH} sqrt(area), under one assignment (target 80%)"
        )
        for name, count in ((name, len(frames)) for name, (frames, _, _) in SEQUENCES.items()):
            cost = seconds_a_frame(project, name, count)
            yield f"{name}, {count} frames: {cost:.2f} s of one core a frame (target 0.3)"
        yield walk_loop(project, data)


def accuracy(project, data, name):
    played, masks = Played(project, name, "take"), true_masks(data, name)
    report, (frames, _, target) = played.report, SEQUENCES[name]
    fitted = [played.iou(frame, mask) for frame, mask in masks.items()]
    own = masks[int(report["view"][1:])]
    rigid = [iou(moved_and_scaled(own, mask), mask) for mask in masks.values()]
    yield (
        f"{name} {frames[0]}-{frames[-1]}, rig {report['view']}: mean IoU {np.mean(fitted):.3f} "
        f"(target {target}), worst {min(fitted):.3f}, {len(report['flagged'])} flagged; "
        f"its mask only moved and scaled {np.mean(rigid):.3f}"
    )
    yield slip(played)
    yield (
        f"  {report['keys']} keys for {report['dense_keys']} samples, "
        f"within {report['key_error']:.2f} px of the dense fit (target 0.5)"
    )


def slip(played):
    low = played.slips() or [0]
    return (
        f"  planted feet slip {played.report['slip'] or 0:.1%} at worst (target 2%); feet that are "
        f"merely low, {np.median(low):.1%} in the median and {max(low):.1%} at worst"
    )


def seconds_a_frame(project, name, count):
    """The whole step: reading the frames, fitting, keying, compiling and measuring."""
    views = [View(name, frame) for frame in range(count)]
    rigged = tuple(range(0, count, 5))
    job = Job(
        FitJob(place=name, fit=FitSettings(frames=list(range(count))), rigged=rigged),
        inputs={
            "view": view_path(name, "take"),
            "source": source_path(name),
            "pictures": [view.picture_path for view in views],
            "joints": [views[frame].handles_path for frame in rigged],
            "masks": [view.mask_path for view in views],
        },
        outputs={key: Path(f"{key}.json") for key in ("report", "motion", "gait")},
        cache=Path("cache"),
    )
    with contextlib.chdir(project.root):
        start = time.process_time()
        write_fit(job)
        return (time.process_time() - start) / count


def walk_loop(project, data):
    if not importlib.util.find_spec("transformers"):
        return 'dog-side-walk: not measured, as its masks need SAM: pip install ".[sam]"'
    folder = data / "footage" / "dog-side-walk"
    box = json.loads((folder / "index.json").read_bytes())["box"]
    dog = {
        "source": str(folder / "video.mp4"),
        "frames": f"0-{WALK_FRAMES - 1}:4",
        "mask": {"sam": {"prompts": [{"frame": 0, "box": box}]}},
        "fit": {"walk": {"frames": f"0-{WALK_FRAMES - 1}", "loop": True}},
    }
    project.configure({"subjects": {"dog": dog}})
    project.doit("spine")
    played = Played(project, "dog", "walk")
    report = played.report
    seam = np.abs(played.vertices(0) - played.vertices(report["duration"])).max()
    repeated = sum("repeated" in row["flags"] for row in report["frames"])
    return (
        f"dog-side-walk 0-{WALK_FRAMES - 1}, rig {report['view']}: loop of "
        f"{report['loop']['period']} frames, seam {seam:.3f} px, mean IoU {report['mean_iou']:.3f} "
        f"against SAM's masks, {repeated} repeated frames\n{slip(played)}"
    )
