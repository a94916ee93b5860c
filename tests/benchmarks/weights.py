"""solve_bbw against libigl's bbw, on the same meshes and pins, one thread each."""

import os
import time
from dataclasses import replace

import cv2
import numpy as np
from foundrig.mesh.triangulate import build_mesh
from foundrig.weights import solve_bbw

from tests.rigs import rig
from tests.silhouettes import footage, stills

LIBIGL_ITERATIONS = 10_000  # it stops as soon as it converges
POINTS = 12
# Vertices, the kind of pins, every how many subjects, and timed runs of each solver.
CASES = (
    (2300, "rig", 1, 2),
    (2300, "points", 2, 2),
    (17_000, "rig", 4, 1),
    (17_000, "points", 8, 1),
)


def timed(runs, solver, *problem, **options):
    """Return the least CPU time of some runs, and the result."""
    seconds = []
    for _ in range(runs):
        start = time.process_time()
        result = solver(*problem, **options)
        seconds.append(time.process_time() - start)
    return min(seconds), result


def main_piece(mask):
    """libigl has no answer on an island without pins."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=4)
    return labels == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()


def spread_points(mesh):
    """A dozen point handles, far apart: few pins, so the most work for either solver."""
    pinned = [0]
    while len(pinned) < POINTS:
        gaps = np.linalg.norm(mesh.vertices[:, None] - mesh.vertices[pinned], axis=2)
        pinned.append(gaps.min(axis=1).argmax())
    return np.array(pinned), np.eye(POINTS)


def compare(mesh, pins, runs):
    """Return libigl's time, ours, the largest difference in raw weight, and our residual."""
    import igl

    problem = mesh.vertices, mesh.triangles, *pins
    theirs, expected = timed(runs, igl.bbw, *problem, max_iter=LIBIGL_ITERATIONS)
    ours, solution = timed(runs, solve_bbw, *problem)
    return theirs, ours, np.abs(solution.raw - expected).max(), solution.residual


def stage_time(subject):
    """Return the CPU time from layers to weights."""
    rigging = rig(subject.picture, main_piece(subject.mask))
    assert rigging.layers
    return timed(1, lambda: rigging.solution)[0]


def run(data):
    os.environ["IGL_NUM_THREADS"] = "1"
    solve_bbw(np.eye(3, 2), [[0, 1, 2]], [0, 1], np.eye(2))  # loads the compiled kernels
    subjects = [footage(data, "davis-camel")[20], *stills(data, "side")[::8]]
    yield f"mesh, pins and solve: median {np.median([*map(stage_time, subjects)]):.2f} s"
    yield "vertices pins    meshes  libigl s  ours s  median ratio  least  difference  residual"
    for vertices, kind, every, runs in CASES:
        rows = []
        for subject in subjects[::every]:
            mask = main_piece(subject.mask)
            if kind == "rig":
                rigging = replace(rig(subject.picture, mask), vertices=vertices)
                mesh, pins = rigging.sheets, (rigging.pins.pinned, rigging.pins.values)
            else:
                mesh = build_mesh(mask, vertices=vertices)
                pins = spread_points(mesh)
            rows.append(compare(mesh, pins, runs))
        theirs, ours, differences, residuals = np.array(rows).T
        yield (
            f"{vertices:8} {kind:7} {len(rows):6} {np.median(theirs):9.3f} {np.median(ours):7.3f} "
            f"{np.median(theirs / ours):13.1f} {min(theirs / ours):6.1f} "
            f"{max(differences):11.1e} {max(residuals):9.1e}"
        )
