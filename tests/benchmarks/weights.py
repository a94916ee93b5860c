"""solve_bbw against libigl's bbw, on the same meshes and pins, one thread each."""

import os
import time
from statistics import median

import numpy as np

from foundrig.handles.find import find_anatomy
from foundrig.mesh.triangulate import build_mesh
from foundrig.weights import solve_bbw
from foundrig.weights.pins import pin_handles
from tests.silhouettes import footage, stills

LIBIGL_ITERATIONS = 10_000  # it stops as soon as it converges
# Vertices, every how many subjects, and timed runs of each solver.
SIZES = ((2300, 1, 3), (17_000, 3, 1))


def timed(runs, solver, *problem, **options):
    """Return the least CPU time of some runs, and the result."""
    seconds = []
    for _ in range(runs):
        start = time.process_time()
        result = solver(*problem, **options)
        seconds.append(time.process_time() - start)
    return min(seconds), result


def run(data):
    os.environ["IGL_NUM_THREADS"] = "1"
    import igl

    solve_bbw(np.eye(3, 2), [[0, 1, 2]], [0, 1], np.eye(2))  # loads the compiled kernels
    subjects = [footage(data, "davis-camel")[20], *stills(data, "side")[::8]]
    yield "subject            vertices handles  pins  libigl s    ours s  ratio  difference  residual"
    for vertices, every, runs in SIZES:
        ratios = []
        for subject in subjects[::every]:
            mesh = build_mesh(subject.mask, vertices=vertices)
            pinned, values = pin_handles(mesh, find_anatomy(subject.mask, subject.picture))
            problem = mesh.vertices, mesh.triangles, pinned, values
            theirs, expected = timed(runs, igl.bbw, *problem, max_iter=LIBIGL_ITERATIONS)
            ours, solution = timed(runs, solve_bbw, *problem)
            ratios.append(theirs / ours)
            yield (
                f"{subject.name:18} {len(mesh.vertices):8} {values.shape[1]:7} {len(pinned):5} "
                f"{theirs:9.3f} {ours:9.3f} {ratios[-1]:6.1f} "
                f"{np.abs(solution.raw - expected).max():11.1e} {solution.residual:9.1e}"
            )
        yield f"{vertices:,} vertices: median {median(ratios):.1f}x, least {min(ratios):.1f}x"
