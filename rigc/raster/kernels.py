"""The inner loops. Numba's cache does not notice a change to lanes.py: touch this file too."""

import math
from typing import Any

import numpy as np
from numba import njit
from numpy import float32

from .lanes import (
    BLOCK,
    CHANNELS,
    alphas,
    block_of,
    least,
    load_block,
    load_pixel,
    most,
    store_pixel,
    summed,
)

Array = Any
Point = tuple[float, float]

NORMAL, ADDITIVE, MULTIPLY, SCREEN = range(4)
# Vertices are snapped to this fraction of a pixel, so that two slots whose shared edge differs
# only by rounding still meet exactly.
SUBPIXELS = 256
MAX_COORDINATE = 1e12
MAX_FOOTPRINT = 256.0  # texels a side
CLIP_ROWS = 8  # samples down each pixel of a clip's edge; across it, coverage is exact
ZERO, ONE, BYTE = float32(0), float32(1), float32(1 / 255)
COLUMNS = tuple(lane // CHANNELS for lane in range(BLOCK * CHANNELS))
COLOUR_LANES = (1, 1, 1, 0) * BLOCK

kernel = njit(cache=True, nogil=True, error_model="numpy")
inlined = njit(inline="always")


@kernel
def _snapped(points: Array, index: int) -> Point:
    x, y = points[index, 0], points[index, 1]
    return np.rint(x * SUBPIXELS) / SUBPIXELS, np.rint(y * SUBPIXELS) / SUBPIXELS


@kernel
def _corners(points: Array, triangle: Array) -> tuple[Any, ...]:
    """Return the corners' indices and places, top first, and twice the area: 0 if undrawable."""
    i, j, k = triangle[0], triangle[1], triangle[2]
    if points[j, 1] < points[i, 1]:
        i, j = j, i
    if points[k, 1] < points[j, 1]:
        j, k = k, j
    if points[j, 1] < points[i, 1]:
        i, j = j, i
    a, b, c = _snapped(points, i), _snapped(points, j), _snapped(points, k)
    area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])
    size = abs(a[0]) + abs(a[1]) + abs(b[0]) + abs(b[1]) + abs(c[0]) + abs(c[1])
    return (i, j, k), (a, b, c), area if size < MAX_COORDINATE else 0.0


@kernel
def _first_centre(edge: float, count: int) -> int:
    """Return the first pixel whose centre is on or past an edge. This is the top-left rule."""
    return math.ceil(min(max(edge - 0.5, 0.0), count))


@kernel
def _crossing(top: Point, bottom: Point, y: float) -> float:
    return top[0] + (y - top[1]) * (bottom[0] - top[0]) / (bottom[1] - top[1])


@kernel
def _span(corners: tuple[Point, Point, Point], row: int, width: int) -> tuple[int, int]:
    """Return a row's covered columns. Edges run downwards, so neighbours agree to the bit."""
    (a, b, c), y = corners, row + 0.5
    long = _crossing(a, c, y)
    short = _crossing(a, b, y) if y < b[1] else _crossing(b, c, y)
    return _first_centre(min(long, short), width), _first_centre(max(long, short), width)


@kernel
def _plane(values: Array, at: Any, corners: Any, area: float) -> tuple[float, float, float]:
    """Return a quantity's value at the centre of pixel (0, 0), and its slopes in x and y."""
    a, b, c = corners
    to_b, to_c = values[at[1]] - values[at[0]], values[at[2]] - values[at[0]]
    across = (to_b * (c[1] - a[1]) - to_c * (b[1] - a[1])) / area
    down = (to_c * (b[0] - a[0]) - to_b * (c[0] - a[0])) / area
    return values[at[0]] + across * (0.5 - a[0]) + down * (0.5 - a[1]), across, down


@kernel
def _window(values: Array, size: int) -> tuple[float, float]:
    """Return the texels that bilinear sampling of a mesh reaches, along one axis.

    Wider footprints are cut to this, which keeps out the mesh's neighbours in the atlas.
    """
    low = min(max(values.min() - 0.5, 0.0), size - 1)
    return low, min(max(values.max() + 0.5, low + 1), size)


@kernel
def _footprint(values: Array, at: Any, across: float, down: float, usual: float) -> float:
    """Return how many texels a pixel spans along one axis: at least one."""
    a, b, c = values[at[0]], values[at[1]], values[at[2]]
    # A sliver in a fold has a vast footprint, and would take the colour of the whole texture.
    widest = min(max(max(a, b, c) - min(a, b, c), usual), MAX_FOOTPRINT)
    return max(min(math.hypot(across, down), widest), 1.0)


@inlined
def _extent(centre: float, width: float, window: tuple[float, float]) -> tuple[Any, Any, int]:
    """Return a footprint's ends inside a window, measured from the first texel that it touches."""
    start = min(max(centre - width / 2, window[0]), window[1] - 1)
    end = min(max(centre + width / 2, start + 1), window[1])
    first = int(start)
    return float32(start - first), float32(end - first), first


@inlined
def _average(texels: Array, size: Any, across: Any, down: Any, taps: Any, weighting: Any) -> Any:
    """Average the texels under a box by area, premultiplied. For a 1 x 1 box this is bilinear."""
    (left, right, x), (top, bottom, y) = across, down
    columns, total = block_of(COLUMNS), block_of(COLUMNS) * 0
    for _ in range(taps[0]):
        block = columns * 0
        for row in range(taps[1]):
            share = max(min(float32(row + 1), bottom) - max(float32(row), top), ZERO)
            four = load_block(texels, min(y + row, size[1] - 1) * size[0] + min(x, size[0] - 1))
            block = block + four * (alphas(four) * weighting[0] + weighting[1]) * share
        total = total + block * most(least(columns + 1, right) - most(columns, left), 0)
        columns, x = columns + BLOCK, x + BLOCK
    return summed(total) * (ONE / ((right - left) * (bottom - top)))


@inlined
def _blend(mode: int, source: Any, under: Any) -> Any:
    if mode == NORMAL:
        return source + under * (1 - alphas(source))
    if mode == ADDITIVE:
        return least(source + under, 1)
    if mode == MULTIPLY:
        return source * (under + 1 - alphas(under)) + under * (1 - alphas(source))
    return source + under * (1 - source)


@kernel
def fill_triangles(
    canvas: Array,
    points: Array,
    uvs: Array,
    triangles: Array,
    texture: tuple[Array, tuple[int, int], bool],
    tints: Array,
    mode: int,
    coverage: Array,
) -> None:
    """Draw a mesh. `tints` weighs a texel's channels, then its alpha. `coverage` may be empty."""
    (texels, size, premultiplied), (height, width) = texture, canvas.shape[:2]
    us, vs = uvs[:, 0] * size[0], uvs[:, 1] * size[1]
    u_window, v_window = _window(us, size[0]), _window(vs, size[1])
    usual = (np.ptp(us) + np.ptp(vs)) / (np.ptp(points[:, 0]) + np.ptp(points[:, 1]))
    straight = block_of(COLOUR_LANES) * (0 if premultiplied else 1)
    weighting = straight * BYTE, 1 - straight
    light, dark = load_pixel(tints, 0) * BYTE, load_pixel(tints, 1) * BYTE
    for index in range(len(triangles)):
        at, corners, area = _corners(points, triangles[index])
        if area == 0:
            continue
        u0, u_across, u_down = _plane(us, at, corners, area)
        v0, v_across, v_down = _plane(vs, at, corners, area)
        wide = _footprint(us, at, u_across, u_down, usual)
        tall = _footprint(vs, at, v_across, v_down, usual)
        # The same counts for every pixel cost a few idle taps, but keep the loops predictable.
        taps = math.ceil((wide + 1) / BLOCK), math.ceil(tall + 1)
        for y in range(_first_centre(corners[0][1], height), _first_centre(corners[2][1], height)):
            start, stop = _span(corners, y, width)
            for x in range(start, stop):
                across = _extent(u0 + u_down * y + u_across * x, wide, u_window)
                down = _extent(v0 + v_down * y + v_across * x, tall, v_window)
                texel = _average(texels, size, across, down, taps, weighting)
                source = texel * light + alphas(texel) * dark
                if coverage.size:
                    source = source * coverage[y, x]
                pixel = y * width + x
                store_pixel(canvas, pixel, _blend(mode, source, load_pixel(canvas, pixel)))


@kernel
def fill_values(canvas: Array, points: Array, triangles: Array, values: Array) -> None:
    height, width = canvas.shape
    for triangle in triangles:
        at, corners, area = _corners(points, triangle)
        if area == 0:
            continue
        value, across, down = _plane(values, at, corners, area)
        for y in range(_first_centre(corners[0][1], height), _first_centre(corners[2][1], height)):
            start, stop = _span(corners, y, width)
            for x in range(start, stop):
                canvas[y, x] = value + across * x + down * y


@kernel
def polygon_coverage(polygon: Array, height: int, width: int) -> Array:
    """Return the share of each pixel inside a simple polygon of either winding."""
    # Each edge adds its sign to all on its right, so only the changes along a row are stored.
    changes = np.zeros((height, width + 2), float32)
    for index in range(len(polygon)):
        top, bottom, sign = _snapped(polygon, index - 1), _snapped(polygon, index), 1 / CLIP_ROWS
        if not abs(top[0]) + abs(top[1]) + abs(bottom[0]) + abs(bottom[1]) < MAX_COORDINATE:
            return np.zeros((height, width), float32)
        if bottom[1] < top[1]:
            top, bottom, sign = bottom, top, -sign
        first = _first_centre(top[1] * CLIP_ROWS, height * CLIP_ROWS)
        for line in range(first, _first_centre(bottom[1] * CLIP_ROWS, height * CLIP_ROWS)):
            x = min(max(_crossing(top, bottom, (line + 0.5) / CLIP_ROWS), 0.0), width)
            changes[line // CLIP_ROWS, int(x)] += sign * (1 - x % 1)
            changes[line // CLIP_ROWS, int(x) + 1] += sign * (x % 1)
    coverage = np.empty((height, width), float32)
    for y in range(height):
        winding = ZERO
        for x in range(width):
            winding += changes[y, x]
            coverage[y, x] = min(abs(winding), ONE)
    return coverage
