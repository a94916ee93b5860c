"""Kernels that carry light to points, past blocks.

A block is (3, 4): the map from space into the unit cube. A source is 8 numbers: its position,
the way it faces (zero for all ways), its strength, and the square of its size.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ...arrays import Floats

FAINT = 2e-5
# How far from a surface to look for its neighbours, in metres, and how much each look counts.
REACHES = np.array([0.04, 0.12, 0.3, 0.7])
REACH_SHARES = np.array([0.2, 0.2, 0.2, 0.15])


@njit(cache=True, fastmath=True, error_model="numpy", inline="always")
def _stops(blocks: Floats, k: int, p: tuple[float, ...], d: tuple[float, ...]) -> bool:
    near, far = 0.0, 0.999
    for axis in range(3):
        a, b, c = blocks[k, axis, 0], blocks[k, axis, 1], blocks[k, axis, 2]
        start = a * p[0] + b * p[1] + c * p[2] + blocks[k, axis, 3]
        pace = 1 / (a * d[0] + b * d[1] + c * d[2] + 1e-12)
        enter, leave = -start * pace, (1 - start) * pace
        near, far = max(near, min(enter, leave)), min(far, max(enter, leave))
        if near > far:
            return False
    return True


@njit(cache=True, fastmath=True, error_model="numpy")
def gather(
    points: Floats,
    normals: Floats,
    wrap: float,
    sources: Floats,
    blocks: Floats,
    reached: NDArray[np.int32],
) -> NDArray[np.float32]:
    """Return the light at each point, from the sources whose bits are set in `reached`.

    The bits of sources that bring nothing are cleared, so a later call can test only the
    blocks that move. `wrap` lets light from behind count: 0 for a wall, more for a body.
    """
    light = np.zeros(len(points), np.float32)
    last = 0  # neighbours are usually stopped by the same block, so it is tried first
    for i in range(len(points)):
        if reached[i] == 0:
            continue
        p = (points[i, 0], points[i, 1], points[i, 2])
        for s in range(len(sources)):
            if not reached[i] >> s & 1:
                continue
            d = (sources[s, 0] - p[0], sources[s, 1] - p[1], sources[s, 2] - p[2])
            square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + 1e-9
            shrink = 1 / np.sqrt(square)
            facing = (normals[i, 0] * d[0] + normals[i, 1] * d[1] + normals[i, 2] * d[2]) * shrink
            amount = (facing + wrap) / (1 + wrap) * sources[s, 6] / (square + sources[s, 7])
            if sources[s, 3] != 0 or sources[s, 4] != 0 or sources[s, 5] != 0:
                towards = sources[s, 3] * d[0] + sources[s, 4] * d[1] + sources[s, 5] * d[2]
                amount *= abs(towards) * shrink
            dark = amount < FAINT or (len(blocks) > 0 and _stops(blocks, last, p, d))
            for k in range(0 if dark else len(blocks)):
                if k != last and _stops(blocks, k, p, d):
                    dark, last = True, k
                    break
            if dark:
                reached[i] &= ~(1 << s)
            else:
                light[i] += amount
    return light


@njit(cache=True, fastmath=True, error_model="numpy")
def openness(points: Floats, normals: Floats, blocks: Floats) -> NDArray[np.float32]:
    """Return the share of ambient light that reaches each point: less in corners."""
    sizes = 1 / np.sqrt((blocks[:, :, :3] ** 2).sum(axis=2))
    shares = np.ones(len(points), np.float32)
    nearest = np.empty(len(REACHES))
    for i in range(len(points)):
        nearest[:] = REACHES**2
        for k in range(len(blocks)):
            if _squared_gap(blocks, sizes, k, points, normals, i, 0.0) > 4 * REACHES[-1] ** 2:
                continue
            for r in range(len(REACHES)):
                gap = _squared_gap(blocks, sizes, k, points, normals, i, REACHES[r])
                nearest[r] = min(nearest[r], gap)
        for r in range(len(REACHES)):
            shares[i] -= REACH_SHARES[r] * (1 - np.sqrt(nearest[r]) / REACHES[r])
    return shares


@njit(cache=True, fastmath=True, error_model="numpy", inline="always")
def _squared_gap(
    blocks: Floats, sizes: Floats, k: int, points: Floats, normals: Floats, i: int, reach: float
) -> float:
    total = 0.0
    for axis in range(3):
        along = blocks[k, axis, 3]
        for j in range(3):
            along += blocks[k, axis, j] * (points[i, j] + reach * normals[i, j])
        total += (max(abs(along - 0.5) - 0.5, 0.0) * sizes[k, axis]) ** 2
    return total
