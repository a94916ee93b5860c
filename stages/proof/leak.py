"""Leak: the weight that one leg has on the lower part of another.

Legs with layers of their own share no flesh, so theirs is 0 whether or not the layers are right.
"""

import math
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from scipy.spatial import KDTree

from ..geometry.arrays import Floats, Indices
from ..geometry.mesh import segment_distances
from ..geometry.rasters import pixels_at
from ..model.layer import layers_of_bones
from .rig import Rig

LOWER_PART = 0.6  # of a leg's length, from its foot
CLEARANCE = 8  # px from the other leg, on a subject of REFERENCE_AREA
REFERENCE_AREA = 9000  # px²
CORNERS = ((-1, -1), (-1, 1), (1, -1), (1, 1))


@dataclass(frozen=True, eq=False)
class Site:
    """Where on one leg to look for another's weight."""

    clear: Indices  # far enough from every vertex of the other leg
    near_seam: Indices  # far enough from its bones, even if right beside its flesh
    columns: list[int]  # the other leg's handles


def leak_sites(rig: Rig) -> list[Site]:
    """Choose the vertices from the shape and the bones alone, so that all weights meet one test.

    A vertex counts where the picture shows its layer, and is on that layer's nearest bone.
    """
    skeleton, vertices = rig.anatomy.skeleton, rig.mesh.vertices
    legs = [list(leg.bones) for leg in skeleton.legs]
    if len(legs) < 2:
        return []
    gaps, along = segment_distances(vertices[:, None], skeleton.heads, skeleton.tails)
    owners = _nearest_bones(rig, gaps)
    clearance = CLEARANCE * math.sqrt(sum(each.seen.sum() for each in rig.layers) / REFERENCE_AREA)
    lower, clear_of_bones, clear = [], [], []
    for leg in legs:
        flesh, lengths = np.isin(owners, leg), skeleton.lengths[leg]
        down = (along[:, leg] * lengths + np.cumsum(lengths) - lengths) / lengths.sum()
        lower.append(
            flesh & (down[range(len(down)), gaps[:, leg].argmin(axis=1)] >= 1 - LOWER_PART)
        )
        clear_of_bones.append(gaps[:, leg].min(axis=1) > clearance)
        clear.append(clear_of_bones[-1] & (KDTree(vertices[flesh]).query(vertices)[0] > clearance))
    return [
        Site(
            np.flatnonzero(lower[own] & clear[other]),
            np.flatnonzero(lower[own] & clear_of_bones[other]),
            legs[other],
        )
        for own, other in permutations(range(len(legs)), 2)
    ]


def _nearest_bones(rig: Rig, gaps: Floats) -> Indices:
    """Return the nearest bone of its own layer to each vertex that shows, and -1 for the rest."""
    homes, owners = layers_of_bones(rig.anatomy.skeleton, rig.layers), np.full(len(gaps), -1)
    for index in np.intersect1d(rig.mesh.indices, homes):
        layer, bones = rig.layers[index], np.flatnonzero(homes == index)
        mesh, used = rig.sheets[layer.name]
        # An outline's vertices lie between pixels, so the four round each are tried.
        around = mesh.vertices - layer.corner + 0.49 * np.array(CORNERS)[:, None]
        shown = used[pixels_at(layer.seen, around).any(axis=0)]
        owners[shown] = bones[gaps[shown][:, bones].argmin(axis=1)]
    return owners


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
