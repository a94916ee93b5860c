"""Rank a subject's views by trying them, holding only one in memory at a time."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.mesh import signed_areas
from ..geometry.rasters import pixels_at
from ..model.character import Character, Piece
from ..model.kinematics import Posture, skin, skin_matrices
from ..plumbing.errors import Refusal
from ..poses.library import builtin_clips
from ..poses.pose import Pose
from ..poses.solve import solve
from ..poses.standard import standard_poses
from ..puppet.stored import read_character
from .flaws import flaws_of

Key = TypeVar("Key")

MOST_BENT = 8
_PHASES = 6  # of each gait
_STRAIN = 1.4  # a triangle stretched by more than this, or turned over, is damaged
_DAMAGE = 10  # the cost of the whole picture being damaged, against flaws of about 1


@dataclass(frozen=True)
class Trial(Generic[Key]):
    costs: dict[Key, float]  # of the views that were bent, least first
    rigged: list[Key]  # in the order given
    refusals: dict[Key, Refusal]

    @property
    def best(self) -> Key:
        return next(iter(self.costs))


def try_views(
    paths: Mapping[Key, Path], also: Collection[Key] = (), most_bent: int = MOST_BENT
) -> Trial[Key]:
    """Look at every view as it stands. Then bend the least flawed, and `also` those named."""
    flaws, extents, refusals = {}, {}, {}
    for key, path in paths.items():
        try:
            character = read_character(path)
        except Refusal as refusal:
            refusals[key] = refusal
            continue
        flaws[key], extents[key] = sum(flaws_of(character).values()), _extents(character)
    if len(flaws) < 2:
        return Trial(flaws, list(flaws), refusals)
    # Against the upper quartile, so that one misread frame does not set the standard.
    shortfalls = 1 - np.array([*extents.values()]) / np.quantile([*extents.values()], 0.75, axis=0)
    for key, shortfall in zip(extents, shortfalls.clip(0) @ (1, 1, 0.5), strict=True):
        flaws[key] += float(shortfall)
    shortlist = sorted(flaws, key=flaws.__getitem__)[:most_bent]
    costs = {
        key: flaws[key] + _DAMAGE * bending_damage(read_character(paths[key]))
        for key in flaws
        if key in shortlist or key in also
    }
    return Trial(dict(sorted(costs.items(), key=lambda item: item[1])), list(flaws), refusals)


def _extents(character: Character) -> Floats:
    """Return what turning away, long grass and distance each take from: trunk, legs and size."""
    skeleton = character.skeleton
    trunk = np.hypot(*np.ptp(skeleton.joints(skeleton.trunk)[[0, -1]], axis=0))
    legs = np.mean([skeleton.lengths[leg.bones].sum() for leg in skeleton.legs] or [1e-6])
    return np.array([max(trunk, 1e-6) / character.size, legs / character.size, character.size])


def bending_damage(character: Character) -> float:
    """Return the share of a view's opaque area that is strained, in its worst pose."""
    postures = Posture.stack([solve(character, pose) for pose in _poses(character)])
    posed = skin(character.vertices, character.weights, skin_matrices(character.skeleton, postures))
    triangles = character.triangles
    areas = np.concatenate([_opaque_areas(piece) for piece in character.pieces])
    before, after = (
        each[..., triangles[areas > 0, 1:], :] - each[..., triangles[areas > 0, :1], :]
        for each in (character.vertices, posed)
    )
    maps = np.linalg.inv(before) @ after
    strained = (np.linalg.norm(maps, 2, axis=(-2, -1)) > _STRAIN) | (np.linalg.det(maps) < 0)
    return float((strained @ areas[areas > 0]).max() / max(areas.sum(), 1e-9))


def _poses(character: Character) -> list[Pose]:
    """Return phases of the two slowest gaits, or else the plan's standard poses."""
    gaits = sorted((c for c in builtin_clips(character).values() if c.speed), key=lambda c: c.speed)
    phases = np.arange(_PHASES) / _PHASES
    poses = [gait.pose_at(phase * gait.duration) for gait in gaits[:2] for phase in phases]
    return poses or list(standard_poses(character.plan).values())


def _opaque_areas(piece: Piece) -> Floats:
    probes = (0.15 + 0.55 * np.eye(3)) @ piece.uvs[piece.triangles] * piece.image.shape[1::-1]
    cover = pixels_at(piece.image[..., 3], probes - 0.5).mean(axis=1) / 255
    return np.asarray(np.abs(signed_areas(piece.vertices, piece.triangles)) * cover)
