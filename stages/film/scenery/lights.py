"""How much of each kind of light falls on points in space."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ..score.scene import Light, plane_edges
from .rays import gather

GAMMA = 2.2
OPENING_SOURCES = 21  # with a step of 13 they form a Fibonacci lattice, so soft edges do not band
LAMP_SOURCES = 8
EVERY_SOURCE = 2**31 - 1


def linear(colour: tuple[int, int, int]) -> Floats:
    return (np.array(colour) / 255) ** GAMMA


def inverted(blocks: Iterable[Floats]) -> Floats:
    """Blocks as the kernels take them."""
    return np.ascontiguousarray(np.linalg.inv(np.reshape(list(blocks), (-1, 4, 4)))[:, :3])


def all_sources(count: int) -> NDArray[np.int32]:
    return np.full(count, EVERY_SOURCE, np.int32)


def light_at(
    light: Light,
    points: Floats,
    normals: Floats,
    blocks: Floats,
    reached: NDArray[np.int32],
    wrap: float = 0.0,
) -> NDArray[np.float32]:
    """Return (k,) for a level of 1. `reached` is updated as in `gather`."""
    if light.kind == "ambient":
        return (0.8 + 0.2 * normals[:, 1]).astype(np.float32)  # the sky is above
    if light.kind == "pool":
        spread = np.linalg.norm(points - light.position, axis=1) / light.radius
        inside = (3 * (1.15 - spread)).clip(0, 1)
        return (inside * inside * (3 - 2 * inside)).astype(np.float32)
    return gather(points, normals, wrap, _sources(light), blocks, reached)


def _sources(light: Light) -> Floats:
    if light.plane:
        origin, across, down = np.array(plane_edges(light.plane), float)
        shares = (np.outer(np.arange(OPENING_SOURCES), (1, 13)) + 0.5) / OPENING_SOURCES % 1
        normal = np.cross(across, down)
        area = np.linalg.norm(normal)
        strength = area / np.pi / OPENING_SOURCES
        rest = [*normal / area, strength, strength]
        positions = origin + shares @ [across, down]
    else:
        heights = (2 * np.arange(LAMP_SOURCES) + 1) / LAMP_SOURCES - 1
        ring = np.sqrt(1 - heights**2) * np.exp(2.39996j * np.arange(LAMP_SOURCES))
        positions = light.position + light.radius * np.column_stack([ring.real, heights, ring.imag])
        rest = [0, 0, 0, 1 / LAMP_SOURCES, light.radius**2]
    return np.column_stack([positions, np.tile(rest, (len(positions), 1))])
