"""Leak against the synthetic generator's true layers, and the proof's figures on real footage."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.projects import Project
from tests.rigs import rig
from tests.synthetic import DOG
from tests.true_layers import true_anatomy
from tests.true_leak import true_leak, with_a_pair_swapped

WALK = range(14, 34, 4)
SEQUENCES = {"davis-camel": "quadruped", "davis-hike": "biped", "davis-dog": "quadruped"}
FRAMES = "0-5"


def leaks():
    movie, rows = DOG.scaled(0.5), {"true": [], "found": [], "true, one pair swapped": []}
    for frame in WALK:
        true, truth = true_anatomy(movie, frame), movie.layers(frame)
        for row, anatomy in zip(
            rows.values(), (true, None, with_a_pair_swapped(true)), strict=True
        ):
            character = rig(movie.picture(frame), movie.mask(frame), anatomy).character
            row.append(true_leak(character, truth))
    for joints, row in rows.items():
        yield f"true leak, joints {joints}: mean {np.mean(row):.3f}, worst frame {max(row):.3f}"


def footage_figures(data, root):
    subjects = {
        name: {
            "source": str(data / "footage" / name / "frames"),
            "mask": {"files": str(data / "footage" / name / "masks")},
            "body": body,
            "frames": FRAMES,
        }
        for name, body in SEQUENCES.items()
    }
    Project(root, {"subjects": subjects}).doit("proof:tests")
    report = json.loads((root / "proof/tests.json").read_bytes())
    for name, summary in report["subjects"].items():
        yield f"{name}: {summary['rigged']} rigged, {len(summary['refused'])} refused"
        frames = [f for f in report["frames"] if f["subject"] == name and "refusal" not in f]
        for kind in ("solved", "emitted") if frames else ():
            stability = summary[kind].get("stability", {})
            flipped = np.median([frame[kind]["flipped"]["area"] for frame in frames])
            figures = ", ".join(f"{key} {value:.3f}" for key, value in stability.items())
            yield f"  {kind}: stability {figures}; flipped area, median frame {flipped:.2%}"


def run(data):
    yield from leaks()
    with TemporaryDirectory() as folder:
        yield from footage_figures(data, Path(folder))
