"""Kernels that carry light to points, past blocks.

A block is (3, 4): the map from space into the unit cube. A source is 9 numbers: its position,
the way it faces (zero for all ways), its strength, the square of its size, and 1 if it also
shines backwards.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ...geometry.arrays import Floats

FAINT = 2e-5
# How far from a surface to look for its neighbours, in metres, and how much each look counts.
REACHES = np.array([0.04, 0.12, 0.3, 0.7])
REACH_SHARES = np.array([0.2, 0.2, 0.2, 0.15])


@njit(cache=True, error_model="numpy")
def gather(
    points: Floats,
    normals: Floats,
    wrap: float,
    sources: Floats,
    blocks: Floats,
    reached: NDArray[np.int32],
    light: NDArray[np.float32],
) -> None:
    """Set `light` at each point, from the sources whose bits are set in `reached`.

    The bits of sources that bring nothing are cleared. A later call can then be given only the
    blocks that move, and keeps any light already known that none of them could stop.
    `wrap` lets light from behind count: 0 for a wall, more for a body.
    """
    ends = np.empty((len(blocks), len(sources), 3))
    beyond = np.full(len(blocks), 63)  # the sides of each block that every source is outside
    for k in range(len(blocks)):
        for s in range(len(sources)):
            x, y, z = _in_block(blocks, k, sources[s, 0], sources[s, 1], sources[s, 2])
            ends[k, s, 0], ends[k, s, 1], ends[k, s, 2] = x, y, z
            beyond[k] &= _sides(x, y, z)
    amounts = np.empty(len(sources))
    for i in range(len(points)):
        bits, known = reached[i], light[i] > 0
        px, py, pz = points[i, 0], points[i, 1], points[i, 2]
        if bits and not known:
            bits = _shine(px, py, pz, normals[i], wrap, sources, bits, amounts)
        for k in range(len(blocks)):
            if not bits:
                break
            x, y, z = _in_block(blocks, k, px, py, pz)
            if _sides(x, y, z) & beyond[k]:
                continue
            for s in range(len(sources)):
                if bits >> s & 1 and _crosses(x, y, z, ends[k, s, 0], ends[k, s, 1], ends[k, s, 2]):
                    bits &= ~(1 << s)
        if known and bits == reached[i]:
            continue
        if known:
            _shine(px, py, pz, normals[i], wrap, sources, bits, amounts)
        reached[i], light[i] = bits, 0
        for s in range(len(sources) if bits else 0):
            if bits >> s & 1:
                light[i] += amounts[s]


@njit(cache=True, error_model="numpy", _nrt=False)
def _shine(
    x: float,
    y: float,
    z: float,
    normal: Floats,
    wrap: float,
    sources: Floats,
    bits: int,
    amounts: Floats,
) -> int:
    """Set what each source would bring with nothing in the way; return those that bring any."""
    for s in range(len(sources)):
        if bits >> s & 1:
            dx, dy, dz = sources[s, 0] - x, sources[s, 1] - y, sources[s, 2] - z
            square = dx * dx + dy * dy + dz * dz + 1e-9
            shrink = 1 / np.sqrt(square)
            facing = (normal[0] * dx + normal[1] * dy + normal[2] * dz) * shrink
            amounts[s] = (facing + wrap) * sources[s, 6] / ((1 + wrap) * (square + sources[s, 7]))
            if sources[s, 3] != 0 or sources[s, 4] != 0 or sources[s, 5] != 0:
                towards = sources[s, 3] * dx + sources[s, 4] * dy + sources[s, 5] * dz
                amounts[s] *= max(-towards, towards * sources[s, 8]) * shrink
            if amounts[s] < FAINT:
                bits &= ~(1 << s)
    return bits


@njit(cache=True, _nrt=False)
def _in_block(blocks: Floats, k: int, x: float, y: float, z: float) -> tuple[float, float, float]:
    return (
        blocks[k, 0, 0] * x + blocks[k, 0, 1] * y + blocks[k, 0, 2] * z + blocks[k, 0, 3],
        blocks[k, 1, 0] * x + blocks[k, 1, 1] * y + blocks[k, 1, 2] * z + blocks[k, 1, 3],
        blocks[k, 2, 0] * x + blocks[k, 2, 1] * y + blocks[k, 2, 2] * z + blocks[k, 2, 3],
    )


@njit(cache=True)
def _sides(x: float, y: float, z: float) -> int:
    """A bit for each side of the unit cube that the point is outside."""
    return (x < 0) | (x > 1) << 1 | (y < 0) << 2 | (y > 1) << 3 | (z < 0) << 4 | (z > 1) << 5


@njit(cache=True, error_model="numpy")
def _crosses(x: float, y: float, z: float, to_x: float, to_y: float, to_z: float) -> bool:
    """Whether a line between two points passes through the unit cube."""
    near, far = 0.0, 0.999
    for start, end in ((x, to_x), (y, to_y), (z, to_z)):
        pace = 1 / (end - start + 1e-12)
        enter, leave = -start * pace, (1 - start) * pace
        near, far = max(near, min(enter, leave)), min(far, max(enter, leave))
    return near <= far


@njit(cache=True, error_model="numpy")
def openness(points: Floats, normals: Floats, blocks: Floats) -> NDArray[np.float32]:
    """Return the share of ambient light that reaches each point: less in corners."""
    sizes = 1 / np.sqrt((blocks[:, :, :3] ** 2).sum(axis=2))
    shares = np.ones(len(points), np.float32)
    nearest = np.empty(len(REACHES))
    for i in range(len(points)):
        for r in range(len(REACHES)):
            nearest[r] = REACHES[r] ** 2
        for k in range(len(blocks)):
            if _squared_gap(blocks, sizes, k, points, normals, i, 0.0) > 4 * REACHES[-1] ** 2:
                continue
            for r in range(len(REACHES)):
                gap = _squared_gap(blocks, sizes, k, points, normals, i, REACHES[r])
                nearest[r] = min(nearest[r], gap)
        for r in range(len(REACHES)):
            shares[i] -= REACH_SHARES[r] * (1 - np.sqrt(nearest[r]) / REACHES[r])
    return shares


@njit(cache=True, error_model="numpy", _nrt=False)
def _squared_gap(
    blocks: Floats, sizes: Floats, k: int, points: Floats, normals: Floats, i: int, reach: float
) -> float:
    x, y, z = _in_block(
        blocks,
        k,
        points[i, 0] + reach * normals[i, 0],
        points[i, 1] + reach * normals[i, 1],
        points[i, 2] + reach * normals[i, 2],
    )
    total = 0.0
    for axis, along in enumerate((x, y, z)):
        total += (max(abs(along - 0.5) - 0.5, 0.0) * sizes[k, axis]) ** 2
    return total
