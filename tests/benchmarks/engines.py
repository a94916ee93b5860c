"""Export real stills for every target, and play each in its own runtime."""

import json
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from foundrig.export.emitted import Emitted
from foundrig.export.settings import TargetSettings
from foundrig.export.targets import write_target
from scipy.spatial import KDTree

from rigc.runtime import load_skeleton
from rigc.validation import validate
from tests.oracle import engines
from tests.still_project import specimens, still_project

STILLS = ("n02087394_10591", "camel", "strongman")
VERSIONS = ("4.2", "4.1", "4.0", "3.8")


def timed(action, *arguments):
    started = time.process_time()
    action(*arguments)
    return time.process_time() - started


def in_blender(glb, frames, unit):
    """Return how many actions Blender finds, and how far its `walk` is from Spine's, in px."""
    times = json.dumps([moment for moment, _ in frames])
    script = engines.HERE / "import_in_blender.py"
    command = ["blender", "--background", "--python", script, "--", glb, times]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    result = json.loads(output.partition("\nRESULT ")[2].splitlines()[0])
    gaps = [
        KDTree(np.divide(points, unit)).query(np.concatenate([d.vertices for d in draws]))[0].max()
        for points, (_, draws) in zip(result["poses"], frames, strict=True)
    ]
    return result["actions"], max(gaps)


def measure(folder):
    name, emitted, skeleton = (
        folder.name,
        Emitted(folder / "spine"),
        load_skeleton(folder / "spine"),
    )
    clips, out = emitted.index["clips"], folder / "export"
    played = {n: engines.as_played(skeleton, n, clip["loop"]) for n, clip in clips.items()}
    height = emitted.index["views"][emitted.index["view"]]["height"]
    size = (folder / "spine/skeleton.json").stat().st_size / 1e6
    yield f"{name}: {height:.0f} px tall, {len(clips)} clips, skeleton.json {size:.2f} MB"
    validating, baking = timed(validate, emitted.folder), timed(lambda: emitted.baked)
    yield f"  validating {validating:.2f} s; baking physics {baking:.1f} s"
    for target in (*(f"spine-{version}" for version in VERSIONS), "gltf", "sheet"):
        settings = TargetSettings(subject=name, targets=(target,))
        seconds = timed(write_target, out / target, target, emitted, settings)
        files = sorted((out / target).iterdir())
        line = f"  {target}: {seconds:.1f} s, {sum(f.stat().st_size for f in files) / 1e6:.2f} MB"
        if target.startswith("spine"):
            paths = (out / target / f"skeleton.{kind}" for kind in ("json", "atlas"))
            gaps = engines.vertex_gaps(engines.play_older(target[-3:], *paths, played), played)
            line += f", within {max(gaps.values()):.2f} px ({max(gaps, key=gaps.get)})"
        elif target == "gltf":
            line += f", {engines.node('validate_gltf.js', files[0])['numErrors']} errors"
            if shutil.which("blender"):
                actions, gap = in_blender(files[0], played["walk"][1], 1 / height)
                line += f"; Blender has {actions} actions, and walks within {gap:.2f} px"
        else:
            line += f", {len(files) // 2} page(s)"
        yield line


def at_another_rate(folder):
    """Physics depends on the frame rate, in each version in its own way, and baked keys do not."""
    skeleton, clips = load_skeleton(folder / "spine"), Emitted(folder / "spine").index["clips"]
    played = {n: engines.as_played(skeleton, n, each["loop"], 3, 45) for n, each in clips.items()}
    for version in VERSIONS[:2]:
        paths = (folder / f"export/spine-{version}/skeleton.{kind}" for kind in ("json", "atlas"))
        gaps = engines.vertex_gaps(engines.play_older(version, *paths, played), played)
        yield f"  spine-{version} at 45 frames a second: within {max(gaps.values()):.2f} px"


def run(data: Path) -> Iterator[str]:
    with TemporaryDirectory() as scratch:
        still_project(Path(scratch), [s for s in specimens(data) if s.name in STILLS]).doit("spine")
        for name in STILLS:
            yield from measure(Path(scratch, "build", name))
            yield from at_another_rate(Path(scratch, "build", name))
