"""The figures of one frame: its weights as solved, and as emitted in its puppet."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..geometry.arrays import Floats, Points, Triangles
from ..geometry.mesh import signed_areas
from ..poses.posture import flipped_share, skin, skin_matrices
from ..poses.solve import solve
from ..poses.standard import standard_poses
from ..puppet.model import Puppet
from ..puppet.sampling import solved_in_view, weights_at
from .leak import leak_sites, measure_leak, shepard_weights
from .rig import Rig
from .stability import measure_stability


@dataclass(frozen=True, eq=False)
class RiggedFrame:
    label: str
    solved: Rig
    puppet: Puppet
    renames: dict[str, str]  # the limbs whose names the sequence exchanges

    @cached_property
    def followed(self) -> Rig:
        """The solved weights, under names that keep to one limb from frame to frame."""
        return replace(self.solved, anatomy=self.solved.anatomy.renamed(self.renames))

    @cached_property
    def emitted(self) -> Rig:
        """The puppet's weights, under the names it ships with, at the solve mesh's vertices."""
        return replace(self.solved, weights=weights_at(self.puppet, self.solved.mesh.vertices))


def measure_frame(
    frame: RiggedFrame, solution: dict[str, Any], neighbour: RiggedFrame | None
) -> dict[str, Any]:
    """Return a frame's entry in tests.json. `solution` is the contents of its weights.npz."""
    rig, puppet = frame.solved, frame.puppet
    sites = leak_sites(rig)
    baseline = shepard_weights(rig)
    poses = {
        name: skin_matrices(puppet, solve(puppet, pose))
        for name, pose in standard_poses(puppet.body).items()
    }
    view_vertices, bone_weights = solved_in_view(puppet, rig.mesh.vertices, rig.weights)
    sums = solution["raw"].sum(axis=1)
    return {
        "facing": rig.anatomy.facing,
        "facing_confidence": rig.anatomy.facing_confidence,
        "legs": len(rig.anatomy.legs),
        "roles": rig.anatomy.roles,
        "renames": frame.renames,
        "warnings": list(rig.anatomy.warnings),
        "neighbour": neighbour.label if neighbour else None,
        "baseline": measure_leak(sites, baseline),
        "solved": {
            **_soundness(rig.weights, rig.mesh.triangles),
            "residual": float(solution["residual"]),
            "raw_sum": {"min": float(sums.min()), "max": float(sums.max())},
            **measure_leak(sites, rig.weights),
            "stability": measure_stability(frame.followed, neighbour.followed)
            if neighbour
            else None,
            "flipped": _flips(view_vertices, rig.mesh.triangles, bone_weights, poses),
            "handles": spread_and_mass(frame.followed),
        },
        "emitted": {
            **_soundness(puppet.weights, puppet.triangles),
            "max_influences": puppet.max_influences,
            "reduction_error": puppet.error,
            "joined_error": puppet.joined_error,
            "parted": puppet.parted,
            "completed_legs": puppet.copied_legs,
            **measure_leak(sites, frame.emitted.weights),
            "stability": measure_stability(frame.emitted, neighbour.emitted) if neighbour else None,
            "flipped": _flips(puppet.vertices, puppet.triangles, puppet.weights, poses),
            "handles": spread_and_mass(frame.emitted),
        },
    }


def spread_and_mass(rig: Rig) -> dict[str, dict[str, float]]:
    """Return each handle's RMS radius over the body's height, and its share of all weight.

    Vertices count by their area, as the mesh is finer in thin limbs.
    """
    vertices, figures = rig.mesh.vertices, {}
    for name, column in zip(rig.names, rig.weights.T, strict=True):
        masses = column * rig.areas
        if masses.sum() > 0:
            offsets = vertices - np.average(vertices, axis=0, weights=masses)
            radius = np.sqrt(np.average((offsets**2).sum(axis=1), weights=masses))
            figures[name] = {
                "spread": float(radius / np.ptp(vertices[:, 1])),
                "mass": float(masses.sum() / rig.areas.sum()),
            }
    return figures


def _soundness(weights: Floats, triangles: Triangles) -> dict[str, Any]:
    return {
        "vertices": len(weights),
        "triangles": len(triangles),
        "bounds": {"min": float(weights.min()), "max": float(weights.max())},
        "partition_error": float(np.abs(weights.sum(axis=1) - 1).max()),
    }


def _flips(
    vertices: Points, triangles: Triangles, weights: Floats, poses: dict[str, Floats]
) -> dict[str, Any]:
    """Count the triangles that turn over in each pose; `area` is the worst pose's share."""
    posed = {name: skin(vertices, weights, matrices) for name, matrices in poses.items()}
    setup = signed_areas(vertices, triangles)
    return {
        "area": max(flipped_share(vertices, moved, triangles) for moved in posed.values()),
        "triangles": {
            name: int((setup * signed_areas(moved, triangles) < 0).sum())
            for name, moved in posed.items()
        },
    }
