"""The movements that a character's meshes are reduced for."""

import numpy as np

from ..geometry.arrays import Floats
from ..model.chains import JOINTED_ROLES
from ..model.character import Character
from ..model.kinematics import articulate, skin_matrices
from ..poses.solve import solve
from ..poses.standard import standard_poses

_LIMB_BEND, _SPINE_BEND = 45, 15  # degrees
_ADDED_HANDLE_MOVE = 0.05  # body heights


def standard_moves(character: Character) -> Floats:
    """Return each bone's matrix under each standard pose: (poses, b, 2, 3)."""
    poses = standard_poses(character.plan).values()
    return np.array([skin_matrices(character.skeleton, solve(character, pose)) for pose in poses])


def animators_moves(character: Character, added: range) -> Floats:
    """Return matrices (moves, b, 2, 3) that work every joint, and each handle that the user added.

    A joint that no standard pose bends still needs vertices to be of any use.
    """
    skeleton = character.skeleton
    bends = np.zeros((2 + len(added), len(skeleton)))
    for chain in skeleton.chains[1:]:
        bend = _LIMB_BEND if chain.role in JOINTED_ROLES else _SPINE_BEND
        for bone, segment in zip(chain.bones, chain.segments, strict=True):
            bends[:2, bone] = np.radians(np.clip([bend, -bend], *segment.limits))
    shifts = np.zeros((*bends.shape, 2))
    shifts[range(2, len(bends)), added, 1] = _ADDED_HANDLE_MOVE * character.height
    return skin_matrices(skeleton, articulate(skeleton, bends, shifts))
