"""The inner loops. Numba's cache does not notice a change to lanes.py: touch this file too."""

import math
from typing import Any

import numpy as np
from numba import njit
from numpy import float32, uintp

from ..lanes import (
    BLOCK,
    CHANNELS,
    alphas,
    channels,
    halves,
    lanes_of,
    least,
    load_block,
    load_four,
    load_pair,
    most,
    store_four,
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
SMALL = 2  # texels a side; such a footprint touches three rows and columns at most
TILE = 4  # texels a side, in the map of where a texture is not blank
CLIP_ROWS = 8  # samples down each pixel of a clip's edge; across it, coverage is exact
ZERO, HALF, ONE, BYTE = float32(0), float32(0.5), float32(1), float32(1 / 255)
COLUMNS = tuple(lane // CHANNELS for lane in range(BLOCK * CHANNELS))
COLOUR_LANES, PAIR_COLOUR_LANES = (1, 1, 1, 0) * BLOCK, (1, 1, 1, 0) * 2

kernel = njit(cache=True, nogil=True, error_model="numpy")
# For kernels that allocate nothing: numba would count references to their arrays at each pixel.
tight = njit(cache=True, nogil=True, error_model="numpy", _nrt=False)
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
def _extremes(values: Array) -> tuple[float, float]:
    low = high = values[0]
    for value in values:
        low, high = min(low, value), max(high, value)
    return low, high


@kernel
def _window(values: Array, size: int) -> tuple[float, float]:
    """Return the texels that bilinear sampling of a mesh reaches, along one axis.

    Wider footprints are cut to this, which keeps out the mesh's neighbours in the atlas.
    """
    first, last = _extremes(values)
    low = min(max(first - 0.5, 0.0), size - 1)
    return low, min(max(last + 0.5, low + 1), size)


@kernel
def _footprint(values: Array, at: Any, across: float, down: float, usual: float) -> float:
    """Return how many texels a pixel spans along one axis: at least one."""
    a, b, c = values[at[0]], values[at[1]], values[at[2]]
    # A sliver in a fold has a vast footprint, and would take the colour of the whole texture.
    widest = min(max(max(a, b, c) - min(a, b, c), usual), MAX_FOOTPRINT)
    return max(min(math.hypot(across, down), widest), 1.0)


@inlined
def _share(cells: Any, start: Any, end: Any) -> Any:
    """Return how much of each of these texels lies between two places."""
    return most(least(cells + 1, end) - most(cells, start), 0)


@inlined
def _four(texels: Array, index: int, weighting: Any) -> Any:
    """Return four texels of a row, premultiplied."""
    four = load_block(texels, index)
    return four * (alphas(four) * weighting[0] + weighting[1])


@inlined
def _small_sum(texels: Array, size: Any, box: Any, weighting: Any) -> Any:
    """The same as `_sum` with no loops, for a box of up to SMALL texels a side."""
    left, top, right, bottom = box
    x, y = int(left), int(top)
    rows = channels(_share(lanes_of((0, 1, 2, 3)) + y, top, bottom))
    at = y * size[0] + x
    block = _four(texels, at, weighting) * rows[0]
    block = block + _four(texels, at + size[0], weighting) * rows[1]
    block = block + _four(texels, at + 2 * size[0], weighting) * rows[2]
    return summed(block * _share(lanes_of(COLUMNS) + x, left, right))


@inlined
def _bilinear(texels: Array, width: int, x: Any, y: Any, weighting: Any) -> Any:
    """The same as `_sum` for a 1 x 1 box, whose top left this is."""
    left, top = np.floor(x), np.floor(y)
    at = CHANNELS * (int(y) * width + int(x))
    upper, lower = load_pair(texels, at), load_pair(texels, at + CHANNELS * width)
    upper = upper * (alphas(upper) * weighting[0] + weighting[1])
    lower = lower * (alphas(lower) * weighting[0] + weighting[1])
    first, second = halves(upper + (lower - upper) * (y - top))
    return first + (second - first) * (x - left)


@inlined
def _sum(texels: Array, size: Any, box: Any, weighting: Any) -> Any:
    """Add up the texels under a box, by area. For a 1 x 1 box this is bilinear sampling."""
    left, top, right, bottom = box
    total = lanes_of(COLUMNS) * 0
    for x in range(int(left), int(np.ceil(right)), BLOCK):
        block = total * 0
        for y in range(int(top), int(np.ceil(bottom))):
            share = min(float32(y + 1), bottom) - max(float32(y), top)
            block = block + _four(texels, y * size[0] + x, weighting) * share
        total = total + block * _share(lanes_of(COLUMNS) + x, left, right)
    return summed(total)


@inlined
def _blend(mode: int, source: Any, under: Any) -> Any:
    if mode == NORMAL:
        return source + under * (1 - alphas(source))
    if mode == ADDITIVE:
        return least(source + under, 1)
    if mode == MULTIPLY:
        return source * (under + 1 - alphas(under)) + under * (1 - alphas(source))
    return source + under * (1 - source)


@tight
def fill_triangles(
    canvas: Array,
    points: Array,
    places: Array,
    triangles: Array,
    texture: tuple[Array, Array, tuple[int, int], bool, bool],
    tints: Array,
    mode: int,
    coverage: Array,
) -> None:
    """Draw a mesh whose vertices lie at `points` on the canvas, and at `places` on the texture.

    `tints` weighs a texel's channels, then its alpha. `coverage` may be empty.
    """
    (texels, inked, size, premultiplied, nearest), (height, width) = texture, canvas.shape[:2]
    us, vs = places[:, 0], places[:, 1]
    (left, right), (top, bottom) = _window(us, size[0]), _window(vs, size[1])
    low, high = (
        lanes_of((left, top, left + 1, top + 1)),
        lanes_of((right - 1, bottom - 1, right, bottom)),
    )
    xs, ys = _extremes(points[:, 0]), _extremes(points[:, 1])
    usual = (right - left + bottom - top) / (xs[1] - xs[0] + ys[1] - ys[0])
    straight = lanes_of(COLOUR_LANES) * (0 if premultiplied else 1)
    weighting = straight * BYTE, 1 - straight
    straight_pair = lanes_of(PAIR_COLOUR_LANES) * (0 if premultiplied else 1)
    pair_weighting = straight_pair * BYTE, 1 - straight_pair
    light, dark = load_four(tints, 0) * BYTE, load_four(tints, 1) * BYTE
    for index in range(len(triangles)):
        at, corners, area = _corners(points, triangles[index])
        if area == 0:
            continue
        u0, u_across, u_down = _plane(us, at, corners, area)
        v0, v_across, v_down = _plane(vs, at, corners, area)
        wide = _footprint(us, at, u_across, u_down, usual)
        tall = _footprint(vs, at, v_across, v_down, usual)
        if nearest:
            wide = tall = 1.0
        small, stride = max(wide, tall) <= SMALL, lanes_of((u_across, v_across, u_across, v_across))
        reach = lanes_of((-wide, -tall, wide, tall)) * 0.5
        # The usual case has a loop of its own, which reads a third as many texels.
        enlarged = max(wide, tall) == 1 and mode == NORMAL and not nearest
        for y in range(_first_centre(corners[0][1], height), _first_centre(corners[2][1], height)):
            start, stop = _span(corners, y, width)
            u, v = u0 + u_down * y + u_across * start, v0 + v_down * y + v_across * start
            first = lanes_of((u, v, u, v)) + reach
            if enlarged:
                for x in range(start, stop):
                    box = channels(least(most(first + stride * (x - start), low), high))
                    texel = _bilinear(texels, size[0], box[0], box[1], pair_weighting)
                    source, pixel = texel * light + alphas(texel) * dark, y * width + x
                    if coverage.size:
                        source = source * coverage[uintp(y), uintp(x)]
                    store_four(canvas, pixel, _blend(NORMAL, source, load_four(canvas, pixel)))
                continue
            for x in range(start, stop):
                box = channels(least(most(first + stride * (x - start), low), high))
                if nearest:
                    column, row = np.floor(box[0] + HALF), np.floor(box[1] + HALF)
                    box = column, row, column + ONE, row + ONE
                if not small:
                    texel = _sum(texels, size, box, weighting)
                elif inked[uintp(int(box[1]) // TILE), uintp(int(box[0]) // TILE)]:
                    texel = _small_sum(texels, size, box, weighting)
                else:
                    continue
                texel = texel * (ONE / ((box[2] - box[0]) * (box[3] - box[1])))
                source = texel * light + alphas(texel) * dark
                if coverage.size:
                    source = source * coverage[uintp(y), uintp(x)]
                pixel = y * width + x
                store_four(canvas, pixel, _blend(mode, source, load_four(canvas, pixel)))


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
    ends = np.zeros(height, np.intp)  # of each row, the last column in which anything changes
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
            if x < width:
                ends[line // CLIP_ROWS] = max(ends[line // CLIP_ROWS], int(x) + 1)
    coverage = np.empty((height, width), float32)
    for y in range(height):
        winding, stop = ZERO, min(ends[y] + 1, width)
        for x in range(stop):
            winding += changes[y, x]
            coverage[y, x] = min(abs(winding), ONE)
        rest, share = coverage[y, stop:], min(abs(winding), ONE)
        for x in range(len(rest)):
            rest[x] = share
    return coverage


@tight
def unpremultiply(canvas: Array, pixels: Array) -> None:
    """Write premultiplied floats (n, 4) as straight bytes into `pixels`, which are all zero."""
    for at in range(len(canvas)):
        alpha = canvas[at, 3]
        for channel in range(0 if alpha >= HALF * BYTE else 3, CHANNELS):
            value = canvas[at, channel] / alpha if channel < 3 else alpha
            pixels[at, channel] = min(max(value * float32(255) + HALF, ZERO), float32(255))


@kernel
def ink_map(texels: Array) -> Array:
    """Say of each tile of a plane whether a small footprint that starts there finds ink."""
    height, width = texels.shape
    inked = np.zeros((height // TILE + 1, width // TILE + 1), np.bool_)
    for row in range(len(inked)):
        columns = np.zeros(width, texels.dtype)
        for y in range(row * TILE, min((row + 1) * TILE + SMALL, height)):
            for x in range(width):  # `|=` on whole rows takes seconds to compile
                columns[x] |= texels[y, x]
        for column in range(inked.shape[1]):
            for x in range(column * TILE, min((column + 1) * TILE + SMALL, width)):
                inked[row, column] |= columns[x] != 0
    return inked
