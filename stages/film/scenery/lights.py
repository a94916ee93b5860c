"""How much of each kind of light falls on points in space."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Floats
from ...geometry.easing import smoothstep
from ..score.scene import Light, plane_edges
from .rays import gather

GAMMA = 2.2
OPENING_SOURCES = 21  # with a step of 13 they form a Fibonacci lattice, so soft edges do not band
LAMP_SOURCES = 8
SIDE_SKY = 0.8  # of ambient light, what falls on an upright surface


def linear(colour: tuple[int, int, int]) -> Floats:
    return (np.array(colour) / 255) ** GAMMA


def inverted(blocks: Iterable[Floats]) -> Floats:
    """Blocks as the kernels take them."""
    return np.ascontiguousarray(np.linalg.inv(np.reshape(list(blocks), (-1, 4, 4)))[:, :3])


class Source:
    """One light, at a level of 1."""

    def __init__(self, light: Light) -> None:
        self.light = light
        self.casts_shadows = light.kind in ("opening", "lamp")
        self._points = _sources(light) if self.casts_shadows else np.zeros((0, 9))

    def shine(
        self, points: Floats, normals: Floats, blocks: Floats, wrap: float = 0.0
    ) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
        """Return the light at each point, and the bits of the sources that it comes from."""
        light = np.zeros(len(points), np.float32)
        reached = np.full(len(points), 2 ** len(self._points) - 1, np.int32)
        if self.light.kind == "ambient":
            light[:] = SIDE_SKY + 0.2 * normals[:, 1]  # the sky is above
        elif self.light.kind == "pool":
            spread = (
                np.linalg.norm(points - np.array(self.light.position), axis=1) / self.light.radius
            )
            light[:] = smoothstep(3 * (1.15 - spread))
        else:
            gather(points, normals, wrap, self._points, blocks, reached, light)
        return light, reached

    def shade(
        self,
        points: Floats,
        normals: Floats,
        blocks: Floats,
        light: NDArray[np.float32],
        reached: NDArray[np.int32],
    ) -> None:
        """Take from what `shine` returned the light that further blocks stop."""
        if self.casts_shadows and light.any():
            gather(points, normals, 0.0, self._points, blocks, reached.copy(), light)


def _sources(light: Light) -> Floats:
    if light.plane:
        origin, across, down = np.array(plane_edges(light.plane), float)
        shares = (np.outer(np.arange(OPENING_SOURCES), (1, 13)) + 0.5) / OPENING_SOURCES % 1
        normal = np.cross(across, down)
        area = np.linalg.norm(normal)
        strength = area / np.pi / OPENING_SOURCES
        if light.towards and normal @ (light.towards - origin) < 0:
            normal = -normal
        rest = [*normal / area, strength, strength, light.towards is None]
        positions = origin + shares @ [across, down]
    else:
        heights = (2 * np.arange(LAMP_SOURCES) + 1) / LAMP_SOURCES - 1
        ring = np.sqrt(1 - heights**2) * np.exp(2.39996j * np.arange(LAMP_SOURCES))
        positions = np.array(light.position) + light.radius * np.column_stack(
            [ring.real, heights, ring.imag]
        )
        rest = [0, 0, 0, 1 / LAMP_SOURCES, light.radius**2, 1]
    return np.column_stack([positions, np.tile(rest, (len(positions), 1))])
