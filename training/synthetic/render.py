"""Projects a figure in perspective, and finds what each pixel shows with a depth buffer."""

from dataclasses import dataclass

import numba
import numpy as np
from foundrig.geometry.arrays import Floats, Mask, Picture
from foundrig.landmarks.names import PARTS
from numpy.typing import NDArray

from ..example import UNLABELLED, Example, by_joint, facing_chances
from .figure import Figure, axes

LONG_SIDE = 340  # px
MARGIN = 10
FRONT_FROM = 70  # degrees of yaw


@dataclass(frozen=True)
class View:
    depth: NDArray[np.float32]  # px towards the camera
    parts: NDArray[np.uint8]
    coats: NDArray[np.uint8]
    joints: dict[str, Floats]
    visible: dict[str, bool]
    yaw: float

    @property
    def mask(self) -> Mask:
        return self.parts != UNLABELLED

    def example(self, body: str, painted: tuple[Picture, Mask]) -> Example:
        turned = abs(self.yaw)
        return Example(
            *painted,
            by_joint(self.joints, 2),
            by_joint(self.visible),
            self.parts,
            body,
            facing_chances(True, 0.5 + (turned - FRONT_FROM) / 20),
            sided=turned < FRONT_FROM + 10,
            near_is_left=self.yaw > 0 if turned > 40 else None,
        )


def render(figure: Figure, rng: np.random.Generator) -> View:
    spheres = np.vstack(figure.spheres)
    elevation = np.radians(rng.uniform(15, 45) if rng.random() < 0.2 else rng.normal(6, 7))
    cos, sin = np.cos(elevation), np.sin(elevation)
    turn = axes(0, figure.yaw) @ np.array([[1, 0, 0], [0, -cos, sin], [0, sin, cos]])
    centre = spheres[:, :3].mean(axis=0)
    distance = np.ptp(spheres[:, :3], axis=0).max() * rng.uniform(1.6, 7)

    def project(points: Floats) -> tuple[Floats, Floats]:
        turned = (points - centre) @ turn
        gain = distance / (distance - turned[:, 2:])
        return np.hstack([turned[:, :2] * gain, turned[:, 2:]]), gain

    places, gain = project(spheres[:, :3])
    radii = spheres[:, 3:4] * gain
    low, high = (places - radii).min(axis=0), (places + radii).max(axis=0)
    scale = LONG_SIDE / (high - low)[:2].max()
    width, height = ((high - low)[:2] * scale).astype(int) + 2 * MARGIN
    spheres[:, :3], spheres[:, 3:4] = (
        (places - low) * scale + MARGIN,
        np.maximum(radii * scale, 1.2),
    )
    depth, nearest = _splat(spheres, height, width)
    parts = np.append(spheres[:, 5], UNLABELLED).astype(np.uint8)[nearest]
    coats = spheres[:, 6].astype(np.uint8)[nearest]
    points = (project(np.array([p for p, _ in figure.joints.values()]))[0] - low) * scale + MARGIN
    visible = dict.fromkeys(figure.absent, False)
    for (name, (_, part)), (x, y, z) in zip(figure.joints.items(), points, strict=True):
        pixel = round(y), round(x)
        visible[name] = (
            part == "trunk" or parts[pixel] == PARTS.index(part) or depth[pixel] < z + 12
        )
    return View(
        depth,
        parts,
        coats,
        dict(zip(figure.joints, points[:, :2], strict=True)),
        visible,
        figure.yaw,
    )


@numba.njit(cache=True)
def _splat(
    spheres: Floats, height: int, width: int
) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """Return each pixel's depth and its nearest sphere, or -1."""
    depth = np.zeros((height, width), np.float32)
    nearest = np.full((height, width), -1, np.int32)
    for index in range(len(spheres)):
        x, y, z, radius, flatness = spheres[index, :5]
        for row in range(int(y - radius), int(y + radius) + 2):
            for column in range(int(x - radius), int(x + radius) + 2):
                rise = radius**2 - (column - x) ** 2 - (row - y) ** 2
                if rise > 0 and z + flatness * np.sqrt(rise) > depth[row, column]:
                    depth[row, column] = z + flatness * np.sqrt(rise)
                    nearest[row, column] = index
    return depth, nearest
