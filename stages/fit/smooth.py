"""Refine all frames at once, so that the motion is smooth and hidden limbs carry on."""

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve

from ..geometry.arrays import Floats, Indices, Mask
from .body import SCALE
from .energy import Fitter, Prior, Tracks
from .take import TICK, Take

PASSES, MENDING_PASSES = 5, 2
JERK = 0.2  # radians by which a joint misses the path between its neighbours
STEPS = 4
# The cost of an acceleration of one unit per tick squared.
TURN_SMOOTHNESS, STRETCH_SMOOTHNESS, SCALE_SMOOTHNESS, SLIDE_SMOOTHNESS = 400, 2e4, 4e5, 4.0
DRAG = 0.02  # the same for speed, as a share of those: with nothing to follow, a pose holds


def smooth(fitter: Fitter, take: Take, poses: Floats, explained: Mask) -> Floats:
    """Frames that are not `explained` say nothing, and blend between those that are."""
    body, kept = fitter.body, np.flatnonzero(explained)
    poses = poses.copy()
    weights = np.zeros(body.size)
    weights[SCALE], weights[body.turns] = SCALE_SMOOTHNESS, TURN_SMOOTHNESS
    weights[body.stretches], weights[body.slides] = STRETCH_SMOOTHNESS, SLIDE_SMOOTHNESS
    roughness = _roughness(take.times[kept] / TICK)
    for number in range(PASSES):
        if number < MENDING_PASSES:
            _mend_jerks(fitter, take, poses, kept)
        hessians = np.tile(np.diag(fitter.damping), (len(kept), 1, 1))
        gradients = (roughness @ poses[kept]) * weights
        for row, index in enumerate(kept.tolist()):
            tracks = _tracks_into(fitter, take, poses, index, explained)
            evidence = take.windows[index].evidence
            pose = poses[index]
            hessian, gradient = fitter.system(pose, evidence, tracks)
            hessians[row] += hessian
            gradients[row] += gradient
        step = _solve_banded(hessians, roughness, weights, gradients)
        poses[kept] = fitter.bounded(poses[kept] - step)
    for column in poses.T:
        column[:] = np.interp(take.times, take.times[kept], column[kept])
    return poses


def _mend_jerks(fitter: Fitter, take: Take, poses: Floats, kept: Indices) -> None:
    """Fit a frame afresh from between its neighbours, where it stands out from them."""
    turns = fitter.body.turns
    for before, index, after in zip(kept, kept[1:], kept[2:], strict=False):
        early, late = np.diff(take.times[[before, index, after]]) / TICK
        between = (late * poses[before] + early * poses[after]) / (early + late)
        if np.abs(poses[index] - between)[turns].max() < JERK:
            continue
        between[:SCALE] = poses[index, :SCALE]
        weights = np.zeros(len(between))
        weights[turns] = TURN_SMOOTHNESS / max(early * late, 1) ** 2
        evidence = take.windows[index].evidence
        fresh = fitter.refine(between, evidence, STEPS, expected=Prior(between, weights))
        old, new = (
            fitter.cost(pose, evidence) + weights @ (pose - between) ** 2
            for pose in (poses[index], fresh)
        )
        if new < old:
            poses[index] = fresh


def _tracks_into(
    fitter: Fitter, take: Take, poses: Floats, index: int, explained: Mask
) -> Tracks | None:
    sources = [i for i in (index - 1, index + 1) if 0 <= i < len(take) and explained[i]]
    found = [take.tracks(fitter.body, poses[source], source, index) for source in sources]
    if not found:
        return None
    both = sum(found[1:], found[0])
    return Tracks(both.samples, both.targets, both.trust / 2)


def _roughness(ticks: Floats) -> sparse.csr_array:
    """The matrix whose quadratic form sums squared accelerations, and a little of the speeds."""
    if len(ticks) < 3:
        return sparse.csr_array((len(ticks), len(ticks)))
    speed = _derivative(ticks)
    acceleration = _derivative((ticks[1:] + ticks[:-1]) / 2) @ speed
    return sparse.csr_array(acceleration.T @ acceleration + DRAG * speed.T @ speed)


def _derivative(ticks: Floats) -> sparse.csr_array:
    identity = sparse.eye_array(len(ticks), format="csr")
    return sparse.csr_array((identity[1:] - identity[:-1]) / np.diff(ticks)[:, None])


def _solve_banded(
    blocks: Floats, coupling: sparse.csr_array, weights: Floats, right: Floats
) -> Floats:
    """Solve (diag(blocks) + coupling ⊗ diag(weights)) x = right, in time linear in the frames.

    `coupling` reaches two frames, so this is block elimination on five diagonals.
    """
    count, size = right.shape
    bands = [np.pad(coupling.diagonal(offset), (0, offset)) for offset in range(3)]
    unit = np.diag(weights)
    pending = np.zeros((2 * size, 2 * size + 1))  # what elimination has left for the next two
    rows = []
    for index in range(count):
        pivot = blocks[index] + bands[0][index] * unit + pending[:size, :size]
        row = np.column_stack([bands[1][index] * unit, bands[2][index] * unit, right[index]])
        row[:, :size] += pending[:size, size:-1]
        row[:, -1] += pending[:size, -1]
        rows.append(cho_solve(cho_factor(pivot), row))
        carried = pending[size:, size:]
        pending = -row[:, :-1].T @ rows[-1]
        pending[:size, :size] += carried[:, :-1]
        pending[:size, -1] += carried[:, -1]
    solution = np.zeros((count + 2, size))
    for index in reversed(range(count)):
        solution[index] = rows[index] @ np.append(-solution[index + 1 : index + 3], 1)
    return solution[:count]
