"""Stability: how far the weights of two frames, rigged separately, agree."""

import numpy as np

from ..geometry.arrays import Floats, Points
from ..geometry.mesh import interpolate
from .rig import Rig


def measure_stability(rig: Rig, neighbour: Rig) -> dict[str, float] | None:
    """Compare weights by handle name, with the neighbour mapped on by an affine fit of the joints.

    Each sheet meets the neighbour's sheet of its name, or else whichever is in front there.
    `mean` and `p95` are of |Δw| over vertices and handles; a handle that one frame lacks weighs 0
    there. `moved` is the mean share of a vertex's weight that changes hands, which more handles do
    not dilute. None if the frames have no joint in common.
    """
    shared = sorted(rig.anatomy.joints.keys() & neighbour.anatomy.joints.keys())
    if not shared:
        return None
    source, target = (
        np.array([r.anatomy.joints[name] for name in shared]) for r in (rig, neighbour)
    )
    carried = _carry(rig.mesh.vertices, source, target)
    theirs = np.zeros((len(carried), len(neighbour.names)))
    for name, (_, used) in rig.sheets.items():
        mesh, their_used = neighbour.sheets.get(name, (neighbour.mesh, slice(None)))
        theirs[used] = interpolate(mesh, neighbour.weights[their_used], carried[used])
    names = list(dict.fromkeys(rig.names + neighbour.names))
    change = np.abs(
        _by_name(rig.weights, rig.names, names) - _by_name(theirs, neighbour.names, names)
    )
    return {
        "mean": float(change.mean()),
        "p95": float(np.percentile(change, 95)),
        "moved": float(change.sum(axis=1).mean() / 2),
    }


def _carry(points: Points, source: Points, target: Points) -> Points:
    """Move points by the affine that best takes `source` to `target`.

    Solving for the change leaves alone any direction that joints in a line say nothing about.
    """
    centre, shifts = source.mean(axis=0), target - source
    change = np.linalg.lstsq(source - centre, shifts - shifts.mean(axis=0), rcond=0.02)[0]
    return points + shifts.mean(axis=0) + (points - centre) @ change


def _by_name(weights: Floats, own: tuple[str, ...], names: list[str]) -> Floats:
    columns = np.zeros((len(weights), len(names)))
    columns[:, [names.index(name) for name in own]] = weights
    return columns
