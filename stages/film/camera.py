"""A pinhole camera. Its pixels run x right, y down, from the picture's top left corner."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats

UP = np.array([0.0, 1, 0])


@dataclass(frozen=True, eq=False)
class Pinhole:
    position: Floats  # (3,)
    right: Floats  # (3,) level, of length 1
    away: Floats  # (3,) level, of length 1
    matrix: Floats  # (3, 3) from an offset from the camera to depth * (x, y, 1)

    @staticmethod
    def aimed(numbers: Sequence[float] | Floats, size: Sequence[float]) -> "Pinhole":
        """From a position, a target and a horizontal field of view in degrees."""
        position, target = np.array(numbers[:3], float), np.array(numbers[3:6], float)
        ahead = _unit(target - position, otherwise=(0, 0, 1))
        right = _unit(np.array([ahead[2], 0, -ahead[0]]), otherwise=(1, 0, 0))
        focal = size[0] / 2 / np.tan(np.radians(numbers[6]) / 2)
        lens = np.array([[focal, 0, size[0] / 2], [0, focal, size[1] / 2], [0, 0, 1]])
        away = np.array([-right[2], 0, right[0]])
        down = ahead[1] * away - (ahead @ away) * UP
        return Pinhole(position, right, away, lens @ np.array([right, down, ahead]))

    def upright(self, lean: float) -> Floats:
        """Return the direction up a cut-out that tips away by `lean` radians."""
        return np.cos(lean) * UP + np.sin(lean) * self.away

    def depth(self, points: Floats) -> Floats:
        return (points - self.position) @ self.matrix[2]

    def affine(self, origin: Floats, across: Floats, up: Floats) -> Floats:
        """The (2, 3) map that stands in for the projection near `origin`, along two directions."""
        scaled = self.matrix @ (origin - self.position)
        pixel = scaled[:2] / scaled[2]
        steps = self.matrix @ np.column_stack([across, up])
        return np.column_stack([(steps[:2] - np.outer(pixel, steps[2])) / scaled[2], pixel])


def _unit(vector: Floats, otherwise: tuple[float, float, float]) -> Floats:
    length = np.linalg.norm(vector)
    return vector / length if length > 1e-9 else np.array(otherwise, float)
