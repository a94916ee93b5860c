"""Leak: the weight that one leg has on the lower part of another."""

import math
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from scipy.spatial import KDTree

from ..geometry.arrays import Floats, Indices
from ..geometry.mesh import segment_distances
from ..weights.flesh import nearest_bones, place_on_limb
from .rig import Rig

LOWER_PART = 0.6  # of a leg's length, from its foot
CLEARANCE = 8  # px from the other leg, on a subject of REFERENCE_AREA
REFERENCE_AREA = 9000  # px²


@dataclass(frozen=True, eq=False)
class Site:
    """Where on one leg to look for another's weight."""

    clear: Indices  # far enough from every vertex of the other leg
    near_seam: Indices  # far enough from its bones, even if right beside its flesh
    columns: list[int]  # the other leg's handles


def leak_sites(rig: Rig) -> list[Site]:
    """Choose the vertices from the shape and the bones alone, so that all weights meet one test.

    A vertex is on the leg whose bone is the nearest of all bones, walking inside the mesh.
    """
    legs = [
        [rig.names.index(f"{leg.name}_{part}") for part in ("upper", "lower")]
        for leg in rig.anatomy.legs
    ]
    if len(legs) < 2:
        return []
    vertices, owners = rig.mesh.vertices, nearest_bones(rig.mesh, rig.anatomy)
    clearance = CLEARANCE * math.sqrt(rig.areas.sum() / REFERENCE_AREA)
    lower, clear_of_bones, clear = [], [], []
    for leg in legs:
        flesh = np.isin(owners, leg)
        gaps, down = place_on_limb(vertices, rig.anatomy, leg)
        lower.append(flesh & (down >= 1 - LOWER_PART))
        clear_of_bones.append(gaps > clearance)
        clear.append(clear_of_bones[-1] & (KDTree(vertices[flesh]).query(vertices)[0] > clearance))
    return [
        Site(
            np.flatnonzero(lower[own] & clear[other]),
            np.flatnonzero(lower[own] & clear_of_bones[other]),
            legs[other],
        )
        for own, other in permutations(range(len(legs)), 2)
    ]


def measure_leak(sites: list[Site], weights: Floats) -> dict[str, dict[str, float] | None]:
    """Return the mean and the largest leak, with and without the seams where legs merge.

    Each is None where no two legs are far enough apart.
    """

    def figures(places: list[Indices]) -> dict[str, float] | None:
        leaks = [
            weights[at][:, site.columns].sum(axis=1) for at, site in zip(places, sites, strict=True)
        ]
        every = np.concatenate([[], *leaks])
        return {"mean": float(every.mean()), "max": float(every.max())} if len(every) else None

    return {
        "leak": figures([site.near_seam for site in sites]),
        "clear_leak": figures([site.clear for site in sites]),
    }


def shepard_weights(rig: Rig) -> Floats:
    """Return the shape-blind baseline (n, h): the inverse square distance to each handle."""
    gaps = [
        segment_distances(rig.mesh.vertices[:, None], joints, np.roll(joints, 1, axis=0))[0].min(1)
        for joints in map(rig.joints_of, range(len(rig.names)))
    ]
    pulls = 1 / (np.stack(gaps, axis=1) ** 2 + np.finfo(float).eps)
    return pulls / pulls.sum(axis=1, keepdims=True)
