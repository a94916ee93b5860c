"""The figures of one frame: its weights as solved, and as emitted in its puppet."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..geometry.arrays import Floats, Points, Triangles
from ..geometry.mesh import signed_areas
from ..model.character import Character
from ..model.kinematics import skin
from ..poses.standard import standard_poses
from ..puppet.moves import standard_moves
from ..puppet.sampling import weights_at
from .leak import leak_sites, measure_leak, shepard_weights
from .rig import Rig
from .stability import measure_stability


@dataclass(frozen=True, eq=False)
class RiggedFrame:
    label: str
    solved: Rig
    character: Character

    @cached_property
    def emitted(self) -> Rig:
        """The pieces' weights at the vertices of their sheets."""
        weights = self.solved.weights.copy()
        for piece in self.character.pieces:
            if not piece.copied:
                mesh, used = self.solved.sheets[piece.name]
                found = weights_at(self.character, piece, mesh.vertices)
                weights[used] = found[:, : weights.shape[1]]
        return replace(self.solved, weights=weights)


def measure_frame(
    frame: RiggedFrame, solution: dict[str, Any], neighbour: RiggedFrame | None
) -> dict[str, Any]:
    """Return a frame's entry in tests.json. `solution` is the contents of its weights.npz."""
    rig, character = frame.solved, frame.character
    sites = leak_sites(rig)
    baseline = shepard_weights(rig)
    poses = dict(zip(standard_poses(character.plan), standard_moves(character), strict=True))
    solved_poses = {name: matrices[: len(rig.names)] for name, matrices in poses.items()}
    sums = solution["raw"].sum(axis=1)
    return {
        "facing": rig.anatomy.facing,
        "facing_confidence": rig.anatomy.facing_confidence,
        "legs": len(rig.anatomy.skeleton.legs),
        "roles": rig.anatomy.roles,
        "warnings": list(rig.anatomy.warnings),
        "neighbour": neighbour.label if neighbour else None,
        "baseline": measure_leak(sites, baseline),
        "solved": {
            **_soundness(rig.weights, rig.mesh.triangles),
            "residual": float(solution["residual"]),
            "raw_sum": {"min": float(sums.min()), "max": float(sums.max())},
            **measure_leak(sites, rig.weights),
            "stability": measure_stability(rig, neighbour.solved) if neighbour else None,
            "flipped": _flips(
                character.to_view(rig.mesh.vertices), rig.mesh.triangles, rig.weights, solved_poses
            ),
            "handles": spread_and_mass(rig),
        },
        "emitted": {
            **_soundness(character.weights, character.triangles),
            "max_influences": character.max_influences,
            "reduction_error": character.error,
            "joined_error": character.error,  # layers need no parting
            "parted": 0.0,
            "completed_legs": character.copied_legs,
            **measure_leak(sites, frame.emitted.weights),
            "stability": measure_stability(frame.emitted, neighbour.emitted) if neighbour else None,
            "flipped": _flips(character.vertices, character.triangles, character.weights, poses),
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
    setup = signed_areas(vertices, triangles)
    flipped = {
        name: setup * signed_areas(skin(vertices, weights, matrices), triangles) < 0
        for name, matrices in poses.items()
    }
    return {
        "area": max(float(np.average(over, weights=abs(setup))) for over in flipped.values()),
        "triangles": {name: int(over.sum()) for name, over in flipped.items()},
    }
