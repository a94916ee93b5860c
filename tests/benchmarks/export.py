"""Export every side-view still that has a picture, and measure what a runtime plays."""

import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from foundrig.plumbing.errors import Refusal
from foundrig.plumbing.files import read_png

from rigc.runtime import load_skeleton
from rigc.validation import validate
from tests import exported
from tests.oracle.spine_core import largest_gap
from tests.projects import Project
from tests.rigs import rig
from tests.silhouettes import still, stills

GAITS = ("walk", "trot")
WHOLE_BUILDS = ("n02087394_10591", "horse109", "camel")


def measure(still, folder):
    picture = read_png(still.picture_path, "RGBA")
    mask = picture[..., 3] if picture[..., 3].min() < 255 else still.mask
    rigged = rig(picture, mask)
    assert rigged.solution
    started = time.process_time()
    puppet = rigged.character
    built = time.process_time()
    clips = exported.export(folder, puppet)
    emitted = time.process_time()
    skeleton = load_skeleton(folder)
    return {
        "valid": validate(folder).ok,
        "vertices": puppet.vertex_count,
        "influences": puppet.max_influences,
        "error": 100 * puppet.error,
        "slip": 100 * exported.foot_slip(skeleton, puppet, clips["walk"]["speed"]),
        "flips": 100 * max(exported.worst_flips(skeleton, puppet, clip) for clip in GAITS),
        "psnr": exported.setup_psnr(folder, skeleton, puppet, rigged.picture, rigged.mask),
        "gap": largest_gap(folder, fps=10) if shutil.which("node") else np.nan,
        "puppet": built - started,
        "skeleton": emitted - built,
        "kilobytes": (folder / "skeleton.json").stat().st_size / 1000,
    }


def whole_build(still, folder):
    """Return the CPU time of `doit spine` on one still, with start-up, in a new project."""
    subject = {"source": str(still.picture_path), "mask": {"files": str(still.mask_path)}}
    project = Project(folder, {"subjects": {"still": subject}})
    project.environment = {"FOUNDRIG_WORKERS": "1"}
    started = sum(os.times()[:4])
    project.doit("spine")
    return sum(os.times()[:4]) - started


def run(data: Path) -> Iterator[str]:
    rows = {}
    for each in (each for each in stills(data, "side") if each.picture_path):
        with TemporaryDirectory() as folder:
            try:
                rows[each.name] = measure(each, Path(folder))
            except Refusal as refusal:
                yield f"{each.name}: refused by {refusal.stage}"
    with TemporaryDirectory() as folder:
        seconds = [whole_build(still(data, name), Path(folder, name)) for name in WHOLE_BUILDS]
    yield "CPU seconds from a still to its skeleton: " + ", ".join(f"{s:.1f}" for s in seconds)
    names = list(rows)
    of = {key: np.array([row[key] for row in rows.values()]) for key in rows[names[0]]}
    yield f"{len(rows)} exported, {of['valid'].sum()} valid"
    yield f"at most {of['vertices'].max()} vertices and {of['influences'].max()} influences"
    yield f"furthest from spine-core: {of['gap'].max():.4f} px"
    yield f"setup pose: {of['psnr'].min():.1f} dB at worst"
    for key, what, limit in (
        ("error", "reduction error, % of height", 1),
        ("slip", "slip of a planted foot in walk, % of height", 1),
        ("flips", "flipped area in the worst frame of walk or trot, %", 0.5),
        ("puppet", "CPU seconds a puppet", None),
        ("skeleton", "CPU seconds a skeleton with its built-in clips", None),
        ("kilobytes", "skeleton.json, kB", None),
    ):
        values = of[key]
        under = f"; under {limit} on {(values < limit).sum()} of {len(rows)}" if limit else ""
        worst = f"{values.max():.2f} ({names[values.argmax()]})"
        yield f"{what}: median {np.median(values):.2f}, worst {worst}{under}"
