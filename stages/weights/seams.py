"""Solve a rig's weights so that limbs which touch in the picture do not drag each other.

The mesh is one sheet, so smooth weights blend right across the seam between two such limbs. Where
a solve gives a limb's flesh too much of another limb, it is pinned with less, and solved again.
"""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask
from ..geometry.mesh import Mesh
from ..handles.anatomy import Anatomy
from ..handles.layout import LIMBS
from .bbw import Solution, solve_bbw
from .flesh import nearest_bones, place_on_limb
from .pins import pin_handles

# Over this stretch of a limb, from its root, the weight allowed to other limbs falls to nothing.
LEG_PARTING, TAIL_PARTING = (0.05, 0.3), (0.2, 0.5)
ALLOWED_AT_ROOT = 0.6
SLACK = 0.02
MAX_ROUNDS = 3  # new pins push some of the excess on to their neighbours
OWNER_SHARE = 0.05  # so that a vertex with none of its own limb's weight has a bone to give it to


@dataclass(frozen=True)
class _Limb:
    columns: list[int]
    rivals: list[int]  # the other limbs' columns
    allowed: Floats  # (n,) of the rivals' weight; infinite off this limb's flesh


def solve_rig(mesh: Mesh, anatomy: Anatomy) -> tuple[Solution, Indices, Floats]:
    """Return the bounded optimum, and the pinned vertices and values that it is the optimum for."""
    held, held_values = pin_handles(mesh, anatomy)
    pinned, values = held, held_values
    solution = solve_bbw(mesh.vertices, mesh.triangles, pinned, values)
    owners = nearest_bones(mesh, anatomy)
    owners[held] = -1
    limbs = _limbs(mesh, anatomy, owners)
    seams = np.zeros(len(owners), bool)
    for _ in range(MAX_ROUNDS):
        weights, changed = _without_excess(solution.weights, limbs, owners)
        if not changed.any():
            break
        seams |= changed
        pinned = np.concatenate([held, np.flatnonzero(seams)])
        values = np.concatenate([held_values, weights[seams]])
        solution = solve_bbw(mesh.vertices, mesh.triangles, pinned, values)
    return solution, pinned, values


def _limbs(mesh: Mesh, anatomy: Anatomy, owners: Indices) -> list[_Limb]:
    names = [handle.name for handle in anatomy.handles]
    found = {}
    for limb in LIMBS[anatomy.body]:
        own = ("tail", "tail_tip") if limb == "tail" else (f"{limb}_upper", f"{limb}_lower")
        if own[0] in names:
            found[limb] = [names.index(name) for name in own if name in names]
    limbs = []
    for limb, columns in found.items():
        bones = [column for column in columns if anatomy.handles[column].kind == "bone"]
        _, down = place_on_limb(mesh.vertices, anatomy, bones)
        parting = TAIL_PARTING if limb == "tail" else LEG_PARTING
        allowed = np.interp(down, parting, (ALLOWED_AT_ROOT, 0), left=np.inf)
        rivals = [column for other in found if other != limb for column in found[other]]
        limbs.append(_Limb(columns, rivals, np.where(np.isin(owners, bones), allowed, np.inf)))
    return limbs


def _without_excess(weights: Floats, limbs: list[_Limb], owners: Indices) -> tuple[Floats, Mask]:
    """Hand back to each limb what its rivals have too much of. Also return where."""
    weights, changed = weights.copy(), np.zeros(len(weights), bool)
    for limb in limbs:
        taken = weights[:, limb.rivals].sum(axis=1)
        rows = np.flatnonzero(taken > limb.allowed + SLACK)
        own = weights[rows][:, limb.columns] + OWNER_SHARE * (owners[rows, None] == limb.columns)
        excess = taken[rows] - limb.allowed[rows]
        weights[rows[:, None], limb.rivals] *= (1 - excess / taken[rows])[:, None]
        weights[rows[:, None], limb.columns] += own * (excess / own.sum(axis=1))[:, None]
        changed[rows] = True
    return weights.clip(0, 1), changed
