"""The proof's figures on real frames: leak against the baseline, stability and flips."""

import time
from contextlib import suppress

import numpy as np
from foundrig.handles.find import find_anatomy
from foundrig.handles.sequence import follow_limbs
from foundrig.mesh.triangulate import build_mesh
from foundrig.plumbing.errors import Refusal
from foundrig.plumbing.paths import frame_label
from foundrig.proof.measures import RiggedFrame, measure_frame
from foundrig.proof.rig import Rig
from foundrig.proof.summary import summarise
from foundrig.puppet.build import build_puppet
from foundrig.puppet.settings import Budget
from foundrig.weights.seams import solve_rig

from tests.silhouettes import footage, stills


def measure(name, frames, body, *, sequence):
    """Yield each rigged frame's figures, as the build would measure them."""
    anatomies = {}
    for number, frame in enumerate(frames):
        with suppress(Refusal):
            anatomies[number] = find_anatomy(frame.mask, frame.picture, body=body)
    renames, previous = follow_limbs(anatomies) if sequence else {}, None
    for number, anatomy in anatomies.items():
        mask = frames[number].mask.astype(np.uint8) * 255
        picture = np.dstack([frames[number].picture, np.full_like(mask, 255)])
        start = time.process_time()
        mesh = build_mesh(mask > 0)
        solution, _, _ = solve_rig(mesh, anatomy)
        seconds = time.process_time() - start
        puppet = build_puppet(picture, mask, mesh, anatomy, solution.weights, Budget())
        rig = Rig(mesh, anatomy, solution.weights)
        frame = RiggedFrame(frame_label(number), rig, puppet, renames.get(number, {}))
        figures = measure_frame(frame, vars(solution), previous)
        yield {"subject": name, "frame": number, "seconds": seconds, **figures}
        previous = frame if sequence else None


def describe(name, frames, total):
    summary = summarise(frames)[name]
    seconds = np.median([frame["seconds"] for frame in frames])
    sums = summary["solved"]["raw_sum"]
    yield (
        f"{name}: {len(frames)} of {total} rigged; mesh, pins and solve {seconds:.2f} s a frame; "
        f"raw sums {sums['min']:.2f} to {sums['max']:.2f}"
    )
    for kind in ("solved", "emitted"):
        figures = summary[kind]
        for leak in ("leak", "clear_leak"):
            yield (
                f"  {kind} {leak}: mean {figures[leak]['mean']:.4f} "
                f"(baseline {summary['baseline'][leak]['mean']:.4f}); "
                f"max below the baseline's on {figures[leak]['max_below_baseline']:.0%}"
            )
        if stability := figures.get("stability"):
            yield f"  {kind} stability: " + ", ".join(f"{k} {v:.3f}" for k, v in stability.items())
        flipped = np.median([frame[kind]["flipped"]["area"] for frame in frames])
        yield f"  {kind} flipped area in the worst pose: median {flipped:.2%}"


def run(data):
    for name, frames, body, sequence in (
        ("side-view stills", stills(data, "side"), "quadruped", False),
        ("davis-camel 0-44", footage(data, "davis-camel")[:45], "quadruped", True),
        ("davis-hike", footage(data, "davis-hike"), "biped", True),
        ("davis-dog", footage(data, "davis-dog"), "quadruped", True),
    ):
        yield from describe(name, list(measure(name, frames, body, sequence=sequence)), len(frames))
