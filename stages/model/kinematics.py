"""Forward kinematics and linear blend skinning.

Every array may have leading axes, such as time, which broadcast. Angles are radians from +x
towards +y.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..geometry.arrays import Floats, Points
from .skeleton import Skeleton


@dataclass(frozen=True, eq=False)
class Posture:
    """Where a skeleton's bones are, in its own space. Indexing picks along the leading axis."""

    turns: Floats  # (..., b) from the setup pose; not relative to the parent
    origins: Floats  # (..., b, 2) where each bone starts
    stretch: Floats  # (..., b, 2) along and across the bone; children do not inherit it

    def __getitem__(self, index: Any) -> "Posture":
        return Posture(self.turns[index], self.origins[index], self.stretch[index])

    @staticmethod
    def stack(postures: Sequence["Posture"]) -> "Posture":
        return Posture(
            np.array([posture.turns for posture in postures]),
            np.array([posture.origins for posture in postures]),
            np.array([posture.stretch for posture in postures]),
        )


def rest(skeleton: Skeleton) -> Posture:
    """Return the setup pose."""
    return Posture(np.zeros(len(skeleton)), skeleton.heads.copy(), np.ones((len(skeleton), 2)))


def articulate(
    skeleton: Skeleton,
    rotations: Floats,
    shifts: Floats | None = None,
    stretch: Floats | None = None,
) -> Posture:
    """Return the posture in which each bone has turned by `rotations` (..., b) in its parent.

    `shifts` (..., b, 2) move a bone and its descendants, in the skeleton's space. A child rides
    its parent's skin, so it stays on the end of a bone that has a `stretch` (..., b, 2).
    """
    parents, lineage = skeleton.parents[1:], skeleton.lineage_sums
    turns = rotations @ lineage.T
    stretch = np.ones((*turns.shape, 2)) if stretch is None else stretch
    linear = _linear_parts(skeleton, turns, stretch)[..., parents, :, :]
    offsets = np.empty((*turns.shape, 2))
    offsets[..., 0, :] = skeleton.heads[0]
    offsets[..., 1:, :] = _times(linear, skeleton.heads[1:] - skeleton.heads[parents])
    return Posture(turns, lineage @ (offsets if shifts is None else offsets + shifts), stretch)


def local_rotations(skeleton: Skeleton, turns: Floats) -> Floats:
    """Return how far each bone has turned in its parent, from a posture's `turns` (..., b)."""
    return turns - np.where(skeleton.parents < 0, 0, turns[..., skeleton.parents])


def local_shifts(skeleton: Skeleton, posture: Posture) -> Floats:
    """Return the shifts (..., b, 2) with which `articulate` gives a posture."""
    rotations = local_rotations(skeleton, posture.turns)
    moves = posture.origins - articulate(skeleton, rotations, stretch=posture.stretch).origins
    return moves - np.where(skeleton.parents[:, None] < 0, 0, moves[..., skeleton.parents, :])


def posed_tails(skeleton: Skeleton, posture: Posture) -> Floats:
    """Return where each bone ends: (..., b, 2)."""
    angles, lengths = skeleton.angles + posture.turns, skeleton.lengths * posture.stretch[..., 0]
    return posture.origins + lengths[..., None] * np.stack([np.cos(angles), np.sin(angles)], -1)


def skin_matrices(skeleton: Skeleton, posture: Posture) -> Floats:
    """Return each bone's affine map from the setup pose to `posture`: (..., b, 2, 3)."""
    linear = _linear_parts(skeleton, posture.turns, posture.stretch)
    shift = posture.origins - _times(linear, skeleton.heads)
    return np.concatenate([linear, shift[..., None]], axis=-1)


def skin(vertices: Points, weights: Floats, matrices: Floats) -> Floats:
    """Return vertices (..., n, 2) moved by `matrices` (..., b, 2, 3), blended by `weights` (n, b).

    This plans and measures poses. Pictures are always drawn from the emitted skeleton.
    """
    *leading, bones, _, _ = matrices.shape
    blended = (weights @ matrices.reshape(*leading, bones, 6)).reshape(*leading, -1, 2, 3)
    return _times(blended[..., :2], vertices) + blended[..., 2]


def rotation_matrices(angles: Floats) -> Floats:
    """Return (..., 2, 2) for angles (...)."""
    cos, sin = np.cos(angles), np.sin(angles)
    matrices = np.empty((*cos.shape, 2, 2), cos.dtype)  # `np.stack` takes longer than the sines
    matrices[..., 0, 0] = matrices[..., 1, 1] = cos
    matrices[..., 0, 1], matrices[..., 1, 0] = -sin, sin
    return matrices


def _linear_parts(skeleton: Skeleton, turns: Floats, stretch: Floats) -> Floats:
    posed = rotation_matrices(skeleton.angles + turns) * stretch[..., None, :]
    return posed @ rotation_matrices(-skeleton.angles)


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return matrices[..., 0] * vectors[..., :1] + matrices[..., 1] * vectors[..., 1:]
