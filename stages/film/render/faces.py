"""Kernels that draw a set's faces in perspective. Pixels and texels are RGBA packed in a uint32.

Nearness is 1 / depth, which is linear across a face on screen. The kernels allocate nothing, so
reference counting is off (`_nrt`): it would cost more than the drawing.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy import float32, uint32, uintp
from numpy.typing import NDArray

from rigc.lanes import (
    channels,
    halves,
    lanes_of,
    least,
    load_four,
    load_pair,
    load_run,
    most,
    packed,
    store_run,
    unpacked,
)

from ...geometry.arrays import Floats

Packed = NDArray[np.uint32]
Singles = NDArray[np.float32]
Wide = NDArray[np.int64]

RUN = 16  # pixels that share a texture scale, and along which perspective is taken as straight
TOUCHING = 0.998  # an edge that is this near to the surface in front is where the two meet
ADJOINING = 0.995  # and one that is this near to the surface behind is a corner of both
ONE, STEPS, SHARES = float32(1), tuple(range(RUN)), np.arange(256, dtype=float32) / 256
WHOLE = 1 << 32  # a texture's side, in the fixed point that wraps round where it repeats


@njit(cache=True, error_model="numpy", _nrt=False)
def draw_face(
    target: tuple[Packed, Singles, Singles],
    fringe: Floats,
    count: int,
    scratch: tuple[Singles, Packed],
    to_face: Floats,
    edges: Floats,
    holes: Floats,
    box: Wide,
    texture: tuple[Packed, Wide, Floats],
    light: Singles,
    hides: bool,
) -> int:
    """Draw the opaque pixels of one face, and add the others to `fringe`; return its new count.

    `target` is the pixels, their nearness, and the nearness of what hides actors. `scratch` has
    room for a row. `to_face` maps (x, y, 1) to (a, b, 1) / depth. `edges` maps it to the
    distance inside each of the four edges, and so does each of `holes`. `box` bounds the face.
    `texture` is texels, their scales, and how often they repeat across and down (0 if never).
    """
    (pixels, nearness, cover), (texels, levels, repeats) = target, texture
    left_in, colours = scratch
    width, dq, hiding = pixels.shape[1], float32(to_face[2, 0]), float32(hides)
    for y in range(box[1], box[3]):
        first, end = _span(edges, y + 0.5, 1.0, width)
        # Round a sharp corner, a pixel's margin would reach far.
        first, end = max(first, box[0]), min(end, box[2])
        solid_first, solid_end = _span(edges, y + 0.5, 0.0, width)
        q0 = float32(0.5 * to_face[2, 0] + to_face[2, 1] * (y + 0.5) + to_face[2, 2])
        pixel_row, near_row, cover_row = pixels[y], nearness[y], cover[y]
        holed = len(holes) > 0 and _cut(holes, y, first, end, left_in)
        stop, a1, b1, q1, lit1 = -1, 0.0, 0.0, 0.0, load_four(light, 0)
        after = first
        while after < end:
            start, length = after, min(RUN, end - after)
            after += length
            ends = q0 + dq * float32(start), q0 + dq * float32(start + length - 1)
            farthest, nearest = _extremes(near_row, start, length)
            least_left, most_left = _extremes(left_in, start, length) if holed else (ONE, ONE)
            if max(ends) < farthest * TOUCHING or most_left == 0:
                continue
            clear = min(ends) > nearest
            if not clear and ends[0] < near_row[start] * TOUCHING:
                after = start + 1  # begin where it shows, or the dark behind a piece would leak out
                while after < end and q0 + dq * after < near_row[after] * TOUCHING:
                    after += 1
                continue
            if stop != start:
                a1, b1, q1 = _on_face(to_face, start, y)
                lit1 = _light(light, a1, b1)
            stop, a, b, q, lit = start + length, a1, b1, q1, lit1
            a1, b1, q1 = _on_face(to_face, stop, y)
            lit1, per = _light(light, a1, b1), 1 / length
            level = _level(to_face, levels, repeats, a, b, q, (start * 5 // RUN + y * 3) & 7)
            scale = levels[level, 0], levels[level, 1], levels[level, 2]
            u, v = _place(a, repeats[0], scale[1]), _place(b, repeats[1], scale[2])
            du = int((_place(a1, repeats[0], scale[1]) - u) * per)
            dv = int((_place(b1, repeats[1], scale[2]) - v) * per)
            opaque = _shade(colours, length, texels, scale, (u, v, du, dv), lit, (lit1 - lit) * per)
            inside = solid_first <= start and stop <= solid_end and least_left == 1
            if opaque and clear and inside and length == RUN:
                nears = lanes_of(STEPS) * dq + ends[0]
                store_run(pixel_row, start, load_run(colours, 0))  # only moves the bits
                store_run(near_row, start, nears)
                store_run(cover_row, start, nears * hiding)
                continue
            for x in range(start, stop):
                at, near, colour = uintp(x), q0 + dq * float32(x), colours[uintp(x - start)]
                if least_left < 1:
                    colour = packed(unpacked(colour) * left_in[at] + 0.5)
                if colour >> 24 == 255 and solid_first <= x < solid_end:
                    if near > near_row[at]:
                        pixel_row[at], near_row[at], cover_row[at] = colour, near, near * hiding
                elif colour >> 24 and near >= near_row[at] * TOUCHING and count < len(fringe):
                    fringe[count, 0], fringe[count, 1] = y * width + x, colour
                    fringe[count, 2] = _coverage(edges, x + 0.5, y + 0.5, 1.0)
                    fringe[count, 3] = near if hides else -near
                    count += 1
    return count


@njit(cache=True, error_model="numpy", _nrt=False)
def blend_fringe(pixels: Packed, nearness: Singles, veil: Packed, fringe: Floats) -> None:
    """Blend edges and see-through texels, last first. The pictures are flattened.

    `veil` gets those that hide actors: the bits of a float32 nearness, the low byte being opacity.
    """
    for index in range(len(fringe) - 1, -1, -1):
        at, colour = uintp(fringe[index, 0]), uint32(fringe[index, 1])
        coverage, q = fringe[index, 2], fringe[index, 3]
        if abs(q) < nearness[at] * TOUCHING:
            continue
        if colour >> 24 == 255 and abs(q) * ADJOINING < nearness[at]:
            coverage = max(coverage - 0.5, 0.0)  # the other face's fringe does the other half
        opacity = coverage * (colour >> 24) / 255
        mixed = unpacked(colour) * coverage + unpacked(pixels[at]) * (1 - opacity)
        pixels[at] = packed(least(mixed + 0.5, 255))
        if q > 0:
            byte = max(int(255 * opacity + 0.5), veil[at] & 255)
            veil[at] = float32(q).view(uint32) & 0xFFFFFF00 | byte


@njit(cache=True, _nrt=False)
def add_stretched(pixels: NDArray[np.uint8], rows: NDArray[np.uint8]) -> None:
    """Add `rows`, stretched to the height of `pixels`. Each has its channels side by side."""
    for y in range(len(pixels)):
        place = min(max((y + 0.5) * len(rows) / len(pixels) - 0.5, 0.0), len(rows) - 1)
        upper, lower, out = rows[int(place)], rows[min(int(place) + 1, len(rows) - 1)], pixels[y]
        down = np.uint16(place % 1 * 256)
        up = np.uint16(256 - down)
        for x in range(len(out)):
            added = np.uint16(np.uint16(upper[x] * up + lower[x] * down + 128) >> 8)
            out[x] = min(np.uint16(out[x] + added), np.uint16(255))


@njit(cache=True, inline="always")
def _extremes(row: Singles, start: int, length: int) -> tuple[Any, Any]:
    """The least and the most of a run."""
    low = high = row[uintp(start)]
    if length == RUN:
        run = row[start:]
        a, b, c, d = load_four(run, 0), load_four(run, 1), load_four(run, 2), load_four(run, 3)
        low = min(channels(least(least(a, b), least(c, d))))
        high = max(channels(most(most(a, b), most(c, d))))
    else:
        for x in range(start, start + length):
            low, high = min(low, row[x]), max(high, row[x])
    return low, high


@njit(cache=True, error_model="numpy", _nrt=False)
def _cut(holes: Floats, y: int, first: int, end: int, left_in: Singles) -> bool:
    """Return whether any hole crosses a row. If so, set the share of each pixel that they leave."""
    crossed = False
    for index in range(len(holes)):
        hole = holes[index]
        outer, inner = _span(hole, y + 0.5, 0.5, end), _span(hole, y + 0.5, -0.5, end)
        if outer[0] < outer[1] and not crossed:
            crossed = True
            for x in range(first, end):
                left_in[x] = 1
        for x in range(max(outer[0], first), outer[1]):
            cut = 1.0 if inner[0] <= x < inner[1] else _coverage(hole, x + 0.5, y + 0.5, 0.5)
            left_in[x] = max(left_in[x] - cut, 0.0)
    return crossed


@njit(cache=True, _nrt=False)
def _shade(
    colours: Packed,
    count: int,
    texels: Packed,
    scale: tuple[int, int, int],
    path: tuple[int, int, int, int],
    lit: Any,
    change: Any,
) -> bool:
    """Sample a run bilinearly and light it. Return whether all of it is opaque."""
    (offset, columns, rows), (u, v, du, dv), common = scale, path, uint32(WHOLE - 1)
    for at in range(count):
        x, y = (u & WHOLE - 1) * columns, (v & WHOLE - 1) * rows
        upper = offset + (y >> 32) * (columns + 1) + (x >> 32)
        down, right = SHARES[y >> 24 & 255], SHARES[x >> 24 & 255]
        sides = halves(_mix(load_pair(texels, upper), load_pair(texels, upper + columns + 1), down))
        colours[at] = colour = packed(least(_mix(sides[0], sides[1], right) * lit + 0.5, 255))
        u, v, lit, common = u + du, v + dv, lit + change, uint32(common & colour)
    return common >> 24 == 255


@njit(cache=True, inline="always")
def _mix(first: Any, second: Any, share: Any) -> Any:
    return first + (second - first) * share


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
def _coverage(edges: Floats, x: float, y: float, margin: float) -> float:
    coverage = 1.0
    for i in range(4):
        coverage *= _unit(margin + edges[i, 0] * x + edges[i, 1] * y + edges[i, 2])
    return coverage


@njit(cache=True, error_model="numpy", inline="always")
def _on_face(to_face: Floats, column: int, row: int) -> tuple[float, float, float]:
    x, y = column + 0.5, row + 0.5
    q = max(to_face[2, 0] * x + to_face[2, 1] * y + to_face[2, 2], 1e-9)
    depth = 1 / q
    a = _unit((to_face[0, 0] * x + to_face[0, 1] * y + to_face[0, 2]) * depth)
    return a, _unit((to_face[1, 0] * x + to_face[1, 1] * y + to_face[1, 2]) * depth), q


@njit(cache=True, error_model="numpy", inline="always")
def _level(
    to_face: Floats, levels: Wide, repeats: Floats, a: float, b: float, q: float, dither: int
) -> int:
    """The scale at which a pixel is about a texel, dithered so that no boundary shows."""
    ax, ay = to_face[0, 0] - a * to_face[2, 0], to_face[0, 1] - a * to_face[2, 1]
    bx, by = to_face[1, 0] - b * to_face[2, 0], to_face[1, 1] - b * to_face[2, 1]
    across = (ax * ax + ay * ay) * (levels[0, 1] * (repeats[0] or 1.0)) ** 2
    down = (bx * bx + by * by) * (levels[0, 2] * (repeats[1] or 1.0)) ** 2
    # Lean to the finer direction, or a floor seen at a low angle would be a blur.
    square = max(min(across, down), 0.7 * max(across, down)) * (1.2 + 0.1 * dither)
    level, limit = 0, 2 * q * q
    while square > limit and level < len(levels) - 1:
        level, limit = level + 1, 4 * limit
    return level


@njit(cache=True, error_model="numpy", inline="always")
def _light(light: Singles, a: float, b: float) -> Any:
    rows, columns = light.shape[0], light.shape[1]
    x, y = a * (columns - 1.001), b * (rows - 1.001)
    at, right = int(y) * columns + int(x), x - int(x)
    upper = _mix(load_four(light, at), load_four(light, at + 1), right)
    lower = _mix(load_four(light, at + columns), load_four(light, at + columns + 1), right)
    return _mix(upper, lower, y - int(y))


@njit(cache=True, error_model="numpy", inline="always")
def _place(share: float, repeats: float, count: int) -> int:
    """Return how far a point is past the middle of the first texel, of which a side has `count`."""
    half = 0.5 / count
    return int(WHOLE * (share * repeats - half if repeats else max(min(share, 1 - half) - half, 0)))


@njit(cache=True, inline="always")
def _unit(value: float) -> float:
    return min(max(value, 0.0), 1.0)
