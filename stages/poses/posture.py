"""Where a puppet's bones are, and where that puts its vertices. All in view space."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Points, Triangles
from ..geometry.mesh import signed_areas
from ..puppet.model import Puppet
from ..settings.model import Point


@dataclass(frozen=True, eq=False)
class Posture:
    turns: Floats  # (b,) degrees anticlockwise from setup, in view space: not the parent's
    origins: Points  # (b, 2) where each bone starts
    stretch: Floats  # (b, 2) along and across the bone; children do not inherit it


def rest(puppet: Puppet) -> Posture:
    count = len(puppet.bones)
    starts = np.array([bone.start for bone in puppet.bones])
    return Posture(np.zeros(count), starts, np.ones((count, 2)))


def articulate(
    puppet: Puppet, rotations: Floats, shift: Point = (0, 0), stretch: Floats | None = None
) -> Posture:
    """Turn each bone by `rotations` (b,) degrees in its parent, and move the root by `shift`.

    A child rides its parent's skin, so it stays on the end of a bone that stretches.
    """
    setup = rest(puppet)
    stretch = setup.stretch if stretch is None else stretch
    turns = np.array(rotations, dtype=float)
    for index, bone in enumerate(puppet.bones[1:], 1):
        turns[index] += turns[bone.parent]
    linear = _linear_parts(puppet, turns, stretch)
    origins = setup.origins + shift
    for index, bone in enumerate(puppet.bones[1:], 1):
        offset = setup.origins[index] - setup.origins[bone.parent]
        origins[index] = origins[bone.parent] + linear[bone.parent] @ offset
    return Posture(turns, origins, stretch)


def skin_matrices(puppet: Puppet, posture: Posture) -> Floats:
    """Return each bone's move from setup to `posture`: (b, 2, 3)."""
    linear = _linear_parts(puppet, posture.turns, posture.stretch)
    shift = posture.origins - np.einsum("bij,bj->bi", linear, rest(puppet).origins)
    return np.concatenate([linear, shift[:, :, None]], axis=2)


def skin(vertices: Points, weights: Floats, matrices: Floats) -> Points:
    """Blend `matrices` (b, 2, 3) linearly by `weights` (n, b), as Spine does.

    This plans and measures poses. Pictures are always drawn from the emitted skeleton.
    """
    blended = (weights @ matrices.reshape(-1, 6)).reshape(-1, 2, 3)
    return np.einsum("nij,nj->ni", blended[:, :, :2], vertices) + blended[:, :, 2]


def flipped_share(setup: Points, posed: Points, triangles: Triangles) -> float:
    """Return the share of the setup area whose triangles have turned over."""
    before = signed_areas(setup, triangles)
    flipped = before * signed_areas(posed, triangles) < 0
    return float(np.abs(before[flipped]).sum() / np.abs(before).sum())


def rotation_matrices(degrees: Floats) -> Floats:
    """Return (..., 2, 2) for (...) degrees anticlockwise."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.stack([cos, -sin, sin, cos], axis=-1).reshape(*cos.shape, 2, 2)


def _linear_parts(puppet: Puppet, turns: Floats, stretch: Floats) -> Floats:
    angles = np.array([bone.angle for bone in puppet.bones])
    return (rotation_matrices(angles + turns) * stretch[:, None, :]) @ rotation_matrices(-angles)
