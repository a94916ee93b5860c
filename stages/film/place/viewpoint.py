"""The camera that took a backdrop, and how the film's camera sees that picture."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...geometry.arrays import Floats
from ..camera import Pinhole
from ..score.values import MAX_METRES, Pixel, Place, Spot

NEAREST = 0.05  # of the picture's distance: a camera is taken to come no nearer to it


@dataclass(frozen=True)
class Viewpoint:
    """Pixels are measured from the picture's top left corner, as a Pinhole's are.

    The picture is taken to hang through the target, square to the view. That is exact for a
    camera that pans and zooms; under one that travels, only what stands there holds its place.
    """

    numbers: tuple[float, ...]  # position, target, and field of view across the picture
    size: tuple[int, int]

    @cached_property
    def lens(self) -> Pinhole:
        return Pinhole.aimed(self.numbers, self.size)

    @cached_property
    def distance(self) -> float:
        return math.dist(self.numbers[:3], self.numbers[3:6])

    @property
    def pitch(self) -> float:
        """Radians by which it looks down."""
        return math.asin(-self.lens.matrix[2, 1])

    @property
    def horizon(self) -> float:
        vanishing = self.lens.matrix @ self.lens.away
        return float(vanishing[1] / vanishing[2])

    def aim(self, pixel: Pixel) -> Place:
        """Return the point of the hanging picture at this pixel."""
        x, y, z = (self.lens.position + self.distance * self._ray(pixel)).tolist()
        return x, y, z

    def spot(self, pixel: Pixel) -> Spot:
        """Return the floor at this pixel. Raises ValueError if it shows none."""
        ray, height = self._ray(pixel), self.lens.position[1]
        if -ray[1] * MAX_METRES <= height:
            raise ValueError(
                f"[{pixel.x:g}px, {pixel.y:g}px] is not on the floor, which ends at the horizon "
                f"in row {self.horizon:.0f}. Give the pixel where the feet are, further down"
            )
        x, _, z = (self.lens.position - ray * height / ray[1]).tolist()
        return x, z

    def homography(self, camera: Pinhole) -> Floats:
        """Return the (3, 3) map from a camera's pixels to the picture's."""
        ahead, moved = self.lens.matrix[2], camera.position - self.lens.position
        depth = max(self.distance - ahead @ moved, NEAREST * self.distance)
        through = np.eye(3) + np.outer(moved, ahead) / depth
        return self.lens.matrix @ through @ np.linalg.inv(camera.matrix)

    def holds(self, camera: Pinhole, size: tuple[int, int], slack: float = 0.5) -> bool:
        """Return whether all that a camera sees is in the picture, to within `slack` pixels."""
        corners = np.array([[0, 1, 1, 0], [0, 0, 1, 1], [1, 1, 1, 1]]) * np.c_[[*size, 1]]
        seen = self.homography(camera) @ corners
        beyond = np.abs(seen[:2] - np.c_[list(self.size)] / 2 * seen[2])
        return bool((beyond <= (np.c_[list(self.size)] / 2 + slack) * seen[2]).all())

    def _ray(self, pixel: Pixel) -> Floats:
        return np.linalg.solve(self.lens.matrix, [*pixel, 1]).astype(float)
