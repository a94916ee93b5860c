"""Kernels that draw a set's faces in perspective. Pixels and texels are RGBA packed in a uint32.

Nearness is 1 / depth, which is linear across a face on screen. The kernels allocate nothing, so
reference counting is off (`_nrt`): it would cost more than the drawing.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ...geometry.arrays import Floats

Packed = NDArray[np.uint32]
Singles = NDArray[np.float32]
Wide = NDArray[np.int64]

RUN = 16  # pixels that share a texture scale, and along which perspective is taken as straight
LANES = 0x00FF00FF00FF00FF  # red, blue, green and alpha, 16 bits apart
TOUCHING = 0.998  # an edge that is this near to the surface in front is where the two meet
ADJOINING = 0.995  # and one that is this near to the surface behind is a corner of both
SCRATCH_ROWS = 5


@njit(cache=True, error_model="numpy", _nrt=False)
def draw_face(
    pixels: Packed,
    nearness: Singles,
    cover: Singles,
    fringe: Floats,
    count: int,
    scratch: Wide,
    to_face: Floats,
    edges: Floats,
    box: Wide,
    texels: Packed,
    levels: Wide,
    light: Singles,
    hides: bool,
) -> int:
    """Draw the opaque pixels of one face, and add the others to `fringe`; return its new count.

    `to_face` maps (x, y, 1) to (a, b, 1) / depth, and `edges` maps it to the distance inside
    each of the four edges. `box` bounds its pixels. `cover` gets the nearness of what hides actors.
    """
    width, dq = pixels.shape[1], to_face[2, 0]
    for y in range(box[1], box[3]):
        first, end = _span(edges, y + 0.5, 1.0, width)
        # Round a sharp corner, a pixel's margin would reach far.
        first, end = max(first, box[0]), min(end, box[2])
        solid_first, solid_end = _span(edges, y + 0.5, 0.0, width)
        q0 = 0.5 * dq + to_face[2, 1] * (y + 0.5) + to_face[2, 2]
        pixel_row, near_row, cover_row, colours = pixels[y], nearness[y], cover[y], scratch[4]
        while first < end:
            # Take the next stretch that is not behind what is already drawn.
            while first < end and q0 + dq * first < near_row[np.uint64(first)] * TOUCHING:
                first += 1
            last = first
            while last < end and not q0 + dq * last < near_row[np.uint64(last)] * TOUCHING:
                last = min(last + RUN, end)
            _fetch(scratch, to_face, texels, levels, light, y, first, last)
            _shade(scratch[0], scratch[1], scratch[2], scratch[3], colours, last - first)
            for x in range(first, last):
                at, q, colour = np.uint64(x), q0 + dq * x, colours[np.uint64(x - first)]
                if colour >> 24 == 255 and solid_first <= x < solid_end:
                    if q > near_row[at]:
                        pixel_row[at], near_row[at], cover_row[at] = colour, q, q * hides
                elif colour >> 24 and count < len(fringe):
                    fringe[count, 0], fringe[count, 1] = y * width + x, colour
                    fringe[count, 2] = _coverage(edges, x + 0.5, y + 0.5)
                    fringe[count, 3] = q if hides else -q
                    count += 1
            first = last
    return count


@njit(cache=True, error_model="numpy", _nrt=False)
def blend_fringe(pixels: Packed, nearness: Singles, veil: Singles, fringe: Floats) -> None:
    """Blend edges and see-through texels, last first. The pictures are flattened.

    `veil` gets the nearness and opacity of those that hide actors.
    """
    for index in range(len(fringe) - 1, -1, -1):
        at, colour = int(fringe[index, 0]), int(fringe[index, 1])
        coverage, q = fringe[index, 2], fringe[index, 3]
        if abs(q) < nearness[at] * TOUCHING:
            continue
        if colour >> 24 == 255 and abs(q) * ADJOINING < nearness[at]:
            coverage = max(coverage - 0.5, 0.0)  # the other face's fringe does the other half
        opacity = coverage * (colour >> 24) / 255
        mixed = 0
        for shift in (0, 8, 16):
            over, under = colour >> shift & 255, np.int64(pixels[at]) >> shift & 255
            mixed |= min(int(over * coverage + under * (1 - opacity) + 0.5), 255) << shift
        pixels[at] = mixed
        if q > 0:
            veil[at, 0], veil[at, 1] = q, max(opacity, veil[at, 1])


@njit(cache=True, error_model="numpy", _nrt=False)
def _fetch(
    scratch: Wide,
    to_face: Floats,
    texels: Packed,
    levels: Wide,
    light: Singles,
    y: int,
    first: int,
    last: int,
) -> None:
    """For each pixel, collect its four texels, its place among them and its light.

    Collecting cannot be vectorised and mixing can, so they are separate loops.
    """
    uppers, lowers, places, lights = scratch[0], scratch[1], scratch[2], scratch[3]
    a1, b1, q1 = _on_face(to_face, first, y)
    red1, green1, blue1 = _light(light, a1, b1)
    for start in range(first, last, RUN):
        stop = min(start + RUN, last)
        a, b, q, red, green, blue = a1, b1, q1, red1, green1, blue1
        a1, b1, q1 = _on_face(to_face, stop, y)
        red1, green1, blue1 = _light(light, a1, b1)
        level = _level(to_face, levels, a, b, q, (start * 5 // RUN + y * 3) & 7)
        offset, columns, lines = levels[level, 0], levels[level, 1], levels[level, 2]
        u, v, per = _texel(a, columns), _texel(b, lines), 65536 / (stop - start)
        # Fixed-point numbers side by side in one integer, so that one addition steps them all.
        place = int(u * 65536) + (int(v * 65536) << 32)
        move = int((_texel(a1, columns) - u) * per) + (int((_texel(b1, lines) - v) * per) << 32)
        lit = int(red * 65536) + (int(green * 65536) << 21) + (int(blue * 65536) << 42)
        change = int((red1 - red) * per) + (int((green1 - green) * per) << 21)
        change += int((blue1 - blue) * per) << 42
        for x in range(start - first, stop - first):
            upper = offset + (place >> 48) * (columns + 1) + (place >> 16 & 0xFFFF)
            at = np.uint64(x)
            uppers[at], lowers[at] = _pair(texels, upper), _pair(texels, upper + columns + 1)
            places[at], lights[at] = place, lit
            place, lit = place + move, lit + change


@njit(cache=True, _nrt=False)
def _shade(uppers: Wide, lowers: Wide, places: Wide, lights: Wide, out: Wide, count: int) -> None:
    """Bilinear on all four channels at once, then lit."""
    for x in range(count):
        right, down, lit = places[x] >> 8 & 255, places[x] >> 40 & 255, lights[x]
        top = _mix(_spread(uppers[x]), _spread(uppers[x] >> 32), right)
        bottom = _mix(_spread(lowers[x]), _spread(lowers[x] >> 32), right)
        lanes = _mix(top, bottom, down)
        out[x] = (
            min((lanes & 255) * (lit & 0x1FFFFF) >> 16, 255)
            | min((lanes >> 32 & 255) * (lit >> 21 & 0x1FFFFF) >> 16, 255) << 8
            | min((lanes >> 16 & 255) * (lit >> 42 & 0x1FFFFF) >> 16, 255) << 16
            | lanes >> 48 << 24
        )


@njit(cache=True, error_model="numpy", inline="always")
def _span(edges: Floats, y: float, margin: float, width: int) -> tuple[int, int]:
    """The pixels of a row whose centres are inside every edge, or within `margin` of it."""
    low, high = 0.0, float(width)
    for i in range(4):
        slope, rest = edges[i, 0], edges[i, 1] * y + edges[i, 2] + margin
        if slope > 1e-9:
            low = max(low, -rest / slope - 0.5)
        elif slope < -1e-9:
            high = min(high, -rest / slope + 0.5)
        elif rest < 0:
            high = 0.0
    return int(np.ceil(min(low, width))), int(max(high, 0.0))


@njit(cache=True, error_model="numpy", inline="always")
def _coverage(edges: Floats, x: float, y: float) -> float:
    coverage = 1.0
    for i in range(4):
        coverage *= _unit(1 + edges[i, 0] * x + edges[i, 1] * y + edges[i, 2])
    return coverage


@njit(cache=True, error_model="numpy", inline="always")
def _on_face(to_face: Floats, column: int, row: int) -> tuple[float, float, float]:
    x, y = column + 0.5, row + 0.5
    q = max(to_face[2, 0] * x + to_face[2, 1] * y + to_face[2, 2], 1e-9)
    a = _unit((to_face[0, 0] * x + to_face[0, 1] * y + to_face[0, 2]) / q)
    return a, _unit((to_face[1, 0] * x + to_face[1, 1] * y + to_face[1, 2]) / q), q


@njit(cache=True, error_model="numpy", inline="always")
def _level(to_face: Floats, levels: Wide, a: float, b: float, q: float, dither: int) -> int:
    """The scale at which a pixel is about a texel, dithered so that no boundary shows."""
    ax, ay = to_face[0, 0] - a * to_face[2, 0], to_face[0, 1] - a * to_face[2, 1]
    bx, by = to_face[1, 0] - b * to_face[2, 0], to_face[1, 1] - b * to_face[2, 1]
    across, down = (ax * ax + ay * ay) * levels[0, 1] ** 2, (bx * bx + by * by) * levels[0, 2] ** 2
    # Lean to the finer direction, or a floor seen at a low angle would be a blur.
    square = max(min(across, down), 0.7 * max(across, down)) * (1.2 + 0.1 * dither)
    level, limit = 0, 2 * q * q
    while square > limit and level < len(levels) - 1:
        level, limit = level + 1, 4 * limit
    return level


@njit(cache=True, inline="always")
def _pair(texels: Packed, at: int) -> np.int64:
    return np.int64(texels[np.uint64(at)]) | np.int64(texels[np.uint64(at + 1)]) << 32


@njit(cache=True, inline="always")
def _spread(texel: int) -> int:
    return texel & 0x00FF00FF | (texel & 0xFF00FF00) << 24


@njit(cache=True, inline="always")
def _mix(first: int, second: int, share: int) -> int:
    return (first << 8) + (second - first) * share + 0x0080008000800080 >> 8 & LANES


@njit(cache=True, error_model="numpy", inline="always")
def _light(light: Singles, a: float, b: float) -> tuple[float, float, float]:
    x, y = a * (light.shape[1] - 1.001), b * (light.shape[0] - 1.001)
    left, top = np.uint64(int(x)), np.uint64(int(y))
    right, bottom = left + np.uint64(1), top + np.uint64(1)
    x, y = x - int(x), y - int(y)
    w0, w1, w2, w3 = (1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y

    def channel(c: int) -> float:
        upper = w0 * light[top, left, c] + w1 * light[top, right, c]
        return upper + w2 * light[bottom, left, c] + w3 * light[bottom, right, c]

    return channel(0), channel(1), channel(2)


@njit(cache=True, inline="always")
def _texel(share: float, count: int) -> float:
    return min(max(share * count - 0.5, 0.0), count - 1.0)


@njit(cache=True, inline="always")
def _unit(value: float) -> float:
    return min(max(value, 0.0), 1.0)
