"""The official runtime as an oracle. Tests that use it ask for the `spine_packages` fixture."""

import json
import subprocess
from pathlib import Path

import numpy as np

from rigc.candidate import find_candidate
from rigc.runtime import load_skeleton

SCRIPT = Path(__file__).with_name("play.js")


def _run(jobs, physics, skin):
    requests = []
    for candidate, times in jobs:
        files = find_candidate(candidate)
        paths = {"skeleton": str(files.skeleton), "atlas": str(files.atlas)}
        times = {name: [float(time) for time in each] for name, each in times.items()}
        requests.append({**paths, "times": times, "physics": physics, "skin": skin})
    done = subprocess.run(
        ["node", str(SCRIPT)], input=json.dumps(requests), capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def _points(numbers):
    return np.array(numbers, dtype=float).reshape(-1, 2)


def play(candidate, times, physics=False, skin=None):
    """Return, for each animation in `times` and each of its times, {slot: world vertices}."""
    return play_each([(candidate, times)], physics, skin)[0]


def play_each(jobs, physics=False, skin=None):
    """The same for many (candidate, times), in one run of Node."""
    return [
        {
            name: [{draw["slot"]: _points(draw["vertices"]) for draw in frame} for frame in frames]
            for name, frames in played.items()
        }
        for played in _run(jobs, physics, skin)
    ]


def largest_gap(candidate, fps=30, physics=False, skin=None):
    """Return how far our world vertices ever are from spine-core's, over every animation."""
    return largest_gaps([candidate], fps, physics, skin)[0]


def largest_gaps(candidates, fps=30, physics=False, skin=None):
    """The same for many skeletons, in one run of Node. All but the vertices must be equal."""
    skeletons = [load_skeleton(candidate, skin=skin) for candidate in candidates]
    times = [
        {name: np.arange(round(length * fps) + 1) / fps for name, length in each.durations.items()}
        for each in skeletons
    ]
    gaps = []
    for skeleton, moments, played in zip(
        skeletons, times, _run(zip(candidates, times, strict=True), physics, skin), strict=True
    ):
        assert played, f"{skeleton.source} has no animation to compare"
        found = [0.0]
        for name, frames in played.items():
            still = (skeleton.pose(name, time) for time in moments[name])
            poses = skeleton.play(name, moments[name]) if physics else still
            for pose, theirs in zip(poses, frames, strict=True):
                found += _gaps(pose.draws(), theirs, f"{skeleton.source}: {name} at {pose.time}")
        gaps.append(float(np.max(found)))
    return gaps


def _gaps(ours, theirs, place):
    assert [(d.slot, d.page) for d in ours] == [(d["slot"], d["page"]) for d in theirs], place
    for our, their in zip(ours, theirs, strict=True):
        mine = [*our.uvs.ravel(), *our.colour, *(our.dark or ())]
        wanted = [*their["uvs"], *their["colour"], *(their["dark"] or ())]
        assert np.abs(np.subtract(mine, wanted)).max() < 1e-4, f"{place}: {our.slot}"
        yield np.linalg.norm(our.vertices - _points(their["vertices"]), axis=1).max()
