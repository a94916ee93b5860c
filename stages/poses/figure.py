"""A character's bones being posed.

Points are complex numbers, and a character that faces left is mirrored, so that forward is always
+x and raising the head is always anticlockwise.
"""

import cmath
import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.complex_points import Complex, as_complex, as_points
from ..model.character import Character
from ..model.kinematics import Posture, articulate
from ..model.skeleton import Skeleton
from .limits import joint_limits


def clamp(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)


class Figure:
    """Turn, shift and stretch its bones; read where that puts them."""

    def __init__(self, character: Character) -> None:
        self.character = character
        self.skeleton, self.limits, self.heads, self.vectors = _facing_right(character)
        count = len(self.skeleton)
        self._rotations = np.zeros(count)
        self._shifts = np.zeros((count, 2))
        self._stretch = np.ones((count, 2))
        self._posed: Posture | None = None

    @property
    def posed(self) -> Posture:
        """The posture so far, facing right."""
        if self._posed is None:
            self._posed = articulate(self.skeleton, self._rotations, self._shifts, self._stretch)
        return self._posed

    def chord(self, bones: Sequence[int]) -> complex:
        """Return the line from the first bone's start to the last one's end, in the picture."""
        return complex(self.heads[bones[-1]] + self.vectors[bones[-1]] - self.heads[bones[0]])

    def turn(self, bone: int) -> float:
        """Return how far the bone has turned from the picture."""
        return float(self._rotations.dot(self.skeleton.lineage_sums[bone]))

    def direction(self, bone: int) -> float:
        return float(self.skeleton.angles[bone]) + self.turn(bone)

    def start(self, bone: int) -> complex:
        return complex(*self.posed.origins[bone].tolist())

    def end(self, bone: int) -> complex:
        length = self.skeleton.lengths[bone] * self._stretch[bone, 0]
        return self.start(bone) + cmath.rect(length, self.direction(bone))

    def rotate(self, bone: int, by: float) -> None:
        """Turn a bone further in its parent, as far as its joint allows."""
        if by:
            self._rotations[bone] = clamp(self._rotations.item(bone) + by, *self.limits[bone])
            self._posed = None

    def bend(self, bones: Sequence[int], by: float) -> None:
        """Share one turn among bones, in proportion to how far their joints can go."""
        ranges = [self.limits[bone][1] - self.limits[bone][0] for bone in bones]
        for bone, own in zip(bones, ranges, strict=True):
            self.rotate(bone, by * own / (sum(ranges) or 1))

    def aim(self, bone: int, direction: float, share: float = 1) -> None:
        """Turn a bone some of the way to a direction, by the way that its joint can go."""
        now, middle = self._rotations.item(bone), sum(self.limits[bone]) / 2
        wanted = middle + math.remainder(now + direction - self.direction(bone) - middle, math.tau)
        self.rotate(bone, (wanted - now) * share)

    def shift(self, bone: int, by: complex) -> None:
        """Move a bone and all that hangs from it."""
        self._shifts[bone] += (by.real, by.imag)
        self._posed = None

    def stretch(self, bones: Sequence[int], along: float | Floats = 1, across: float = 1) -> None:
        rows = np.fromiter(bones, np.intp)
        self._stretch[:, 0][rows] *= along
        self._stretch[:, 1][rows] *= across
        self._posed = None

    def turn_whole(self, by: float, about: complex) -> None:
        """Turn the whole figure rigidly about a point."""
        root, spin = self.start(0), cmath.rect(1, by)
        self._shifts[1:] = as_points(as_complex(self._shifts[1:]) * spin)
        self._rotations[0] += by
        self.shift(0, (root - about) * (spin - 1))

    def posture(self) -> Posture:
        """Return the posture in view space."""
        posed, forward = self.posed, self.character.forward
        return Posture(posed.turns * forward, posed.origins * (forward, 1), posed.stretch.copy())


@lru_cache(maxsize=32)
def _facing_right(character: Character) -> tuple[Skeleton, list[list[float]], Complex, Complex]:
    forward = character.forward
    skeleton = character.skeleton.transformed(np.array([[forward, 0, 0], [0, 1.0, 0]]))
    limits = np.sort(joint_limits(character) * forward).tolist()
    return skeleton, limits, as_complex(skeleton.heads), as_complex(skeleton.tails - skeleton.heads)
