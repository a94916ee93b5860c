"""The inner loops. They share one file because numba's cache only notices changes to its own."""

import math
from typing import Any

import numpy as np
from numba import njit
from numpy import float32, uintp

Array = Any
Point = tuple[float, float]
Colour = tuple[Any, Any, Any, Any]  # float32, premultiplied

NORMAL, ADDITIVE, MULTIPLY, SCREEN = range(4)
# Vertices are snapped to this fraction of a pixel, so that two slots whose shared edge differs
# only by rounding still meet exactly.
SUBPIXELS = 256
MAX_COORDINATE = 1e12
BILINEAR_WIDTH = 1.02  # A footprint of up to this many texels is taken as one.
MAX_TAPS = 32  # along each side of a footprint; wider ones skip texels
CLIP_ROWS = 8  # samples down each pixel of a clip's edge; across it, coverage is exact
ZERO, ONE, BYTE = float32(0), float32(1), float32(1 / 255)

exact = njit(cache=True, nogil=True, error_model="numpy")
fast = njit(cache=True, nogil=True, error_model="numpy", fastmath=True)
inlined = njit(inline="always")


@exact
def _snapped(points: Array, index: int) -> Point:
    x, y = points[index, 0], points[index, 1]
    return np.rint(x * SUBPIXELS) / SUBPIXELS, np.rint(y * SUBPIXELS) / SUBPIXELS


@exact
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


@exact
def _first_centre(edge: float, count: int) -> int:
    """Return the first pixel whose centre is on or past an edge. This is the top-left rule."""
    return math.ceil(min(max(edge - 0.5, 0.0), count))


@exact
def _crossing(top: Point, bottom: Point, y: float) -> float:
    return top[0] + (y - top[1]) * (bottom[0] - top[0]) / (bottom[1] - top[1])


@exact
def _span(corners: tuple[Point, Point, Point], row: int, width: int) -> tuple[int, int]:
    """Return a row's covered columns. Edges run downwards, so neighbours agree to the bit."""
    (a, b, c), y = corners, row + 0.5
    long = _crossing(a, c, y)
    short = _crossing(a, b, y) if y < b[1] else _crossing(b, c, y)
    return _first_centre(min(long, short), width), _first_centre(max(long, short), width)


@exact
def _plane(values: Array, at: Any, corners: Any, area: float) -> tuple[float, float, float]:
    """Return a quantity's value at the centre of pixel (0, 0), and its slopes in x and y."""
    a, b, c = corners
    to_b, to_c = values[at[1]] - values[at[0]], values[at[2]] - values[at[0]]
    across = (to_b * (c[1] - a[1]) - to_c * (b[1] - a[1])) / area
    down = (to_c * (b[0] - a[0]) - to_b * (c[0] - a[0])) / area
    return values[at[0]] + across * (0.5 - a[0]) + down * (0.5 - a[1]), across, down


@inlined
def _add(total: Colour, texels: Array, x: int, y: int, weight: Any, straight: bool) -> Colour:
    texel = texels[uintp(y), uintp(x)]
    alpha = float32(texel >> 24) * weight
    share = alpha * BYTE if straight else weight
    return (
        total[0] + float32(texel & 255) * share,
        total[1] + float32(texel >> 8 & 255) * share,
        total[2] + float32(texel >> 16 & 255) * share,
        total[3] + alpha,
    )


@inlined
def _bilinear(texels: Array, u: float, v: float, straight: bool) -> Colour:
    last_y, last_x = texels.shape[0] - 1, texels.shape[1] - 1
    u, v = min(max(u - 0.5, 0.0), last_x), min(max(v - 0.5, 0.0), last_y)
    x, y = int(u), int(v)
    right, below = min(x + 1, last_x), min(y + 1, last_y)
    across, down = float32(u - x), float32(v - y)
    total = (ZERO, ZERO, ZERO, ZERO)
    total = _add(total, texels, x, y, (ONE - across) * (ONE - down), straight)
    total = _add(total, texels, right, y, across * (ONE - down), straight)
    total = _add(total, texels, x, below, (ONE - across) * down, straight)
    return _add(total, texels, right, below, across * down, straight)


@inlined
def _extent(centre: float, width: float, low: float, high: float) -> tuple[Any, ...]:
    """Return a footprint's ends, kept inside a window, and the texels that it touches."""
    start = min(max(centre - width / 2, low), high - 1)
    end = max(min(centre + width / 2, high), low + 1)
    return float32(start), float32(end), int(start), math.ceil(end)


@inlined
def _box(texels: Array, u: float, v: float, size: Any, window: Any, straight: bool) -> Colour:
    """Average the texels under a box, by area. For a box of one texel this is bilinear."""
    wide, tall, skip_x, skip_y = size
    left, right, first_x, stop_x = _extent(u, wide, window[0], window[2])
    top, bottom, y, stop_y = _extent(v, tall, window[1], window[3])
    total, area = (ZERO, ZERO, ZERO, ZERO), ZERO
    while y < stop_y:
        height, x = min(float32(y + 1), bottom) - max(float32(y), top), first_x
        while x < stop_x:
            weight = (min(float32(x + 1), right) - max(float32(x), left)) * height
            total = _add(total, texels, x, y, weight, straight)
            area += weight
            x += skip_x
        y += skip_y
    scale = ONE / area
    return total[0] * scale, total[1] * scale, total[2] * scale, total[3] * scale


@inlined
def _blend(mode: int, source: Any, alpha: Any, under: Any, under_alpha: Any) -> Any:
    if mode == NORMAL:
        return source + under * (ONE - alpha)
    if mode == ADDITIVE:
        return min(source + under, ONE)
    if mode == MULTIPLY:
        return source * (under + ONE - under_alpha) + under * (ONE - alpha)
    return source + under * (ONE - source)


@inlined
def _paint(
    canvas: Array, x: Any, y: Any, texel: Colour, cover: Any, tint: Any, mode: int
) -> None:
    light, dark = tint
    under_alpha, alpha = canvas[y, x, 3], texel[3] * cover
    red = texel[0] * cover * (light[0] - dark[0]) + alpha * dark[0]
    green = texel[1] * cover * (light[1] - dark[1]) + alpha * dark[1]
    blue = texel[2] * cover * (light[2] - dark[2]) + alpha * dark[2]
    canvas[y, x, 0] = _blend(mode, red, alpha, canvas[y, x, 0], under_alpha)
    canvas[y, x, 1] = _blend(mode, green, alpha, canvas[y, x, 1], under_alpha)
    canvas[y, x, 2] = _blend(mode, blue, alpha, canvas[y, x, 2], under_alpha)
    canvas[y, x, 3] = _blend(mode, alpha, alpha, under_alpha, under_alpha)


@exact
def _window(us: Array, vs: Array, texels: Array) -> tuple[float, float, float, float]:
    """Return the texels that a mesh uses. Keeping to them keeps its atlas neighbours out."""
    height, width = texels.shape
    left = min(max(np.rint(us.min()), 0.0), width - 1)
    top = min(max(np.rint(vs.min()), 0.0), height - 1)
    right = min(max(np.rint(us.max()), left + 1), width)
    return left, top, right, min(max(np.rint(vs.max()), top + 1), height)


@fast
def fill_triangles(
    canvas: Array,
    points: Array,
    uvs: Array,
    triangles: Array,
    texels: Array,
    straight: bool,
    colours: Array,
    mode: int,
    coverage: Array,
) -> None:
    """Draw a mesh. `colours` is the light RGBA, then the dark RGB; `coverage` may be empty."""
    height, width = canvas.shape[:2]
    us, vs = uvs[:, 0] * texels.shape[1], uvs[:, 1] * texels.shape[0]
    window, opacity = _window(us, vs, texels), colours[3] * BYTE
    tint = (colours[0], colours[1], colours[2]), (colours[4], colours[5], colours[6])
    for triangle in triangles:
        at, corners, area = _corners(points, triangle)
        if area == 0:
            continue
        u0, u_across, u_down = _plane(us, at, corners, area)
        v0, v_across, v_down = _plane(vs, at, corners, area)
        wide = min(max(math.sqrt(u_across**2 + u_down**2), 1.0), texels.shape[1])
        tall = min(max(math.sqrt(v_across**2 + v_down**2), 1.0), texels.shape[0])
        # An odd stride does not lock on to a pattern of alternate texels.
        size = wide, tall, math.ceil(wide / MAX_TAPS) | 1, math.ceil(tall / MAX_TAPS) | 1
        minified = max(wide, tall) > BILINEAR_WIDTH
        for y in range(_first_centre(corners[0][1], height), _first_centre(corners[2][1], height)):
            start, stop = _span(corners, y, width)
            for x in range(start, stop):
                cover = opacity * coverage[uintp(y), uintp(x)] if coverage.size else opacity
                u, v = u0 + u_across * x + u_down * y, v0 + v_across * x + v_down * y
                if minified:
                    texel = _box(texels, u, v, size, window, straight)
                else:
                    texel = _bilinear(texels, u, v, straight)
                _paint(canvas, uintp(x), uintp(y), texel, cover, tint, mode)


@exact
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


@exact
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
