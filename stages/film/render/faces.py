"""Kernels that draw a set's faces in perspective. Pixels and texels are RGBA packed in a uint32.

Nearness is 1 / depth, which is linear across a face on screen.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ...arrays import Floats

Packed = NDArray[np.uint32]
Singles = NDArray[np.float32]

RUN = 8  # pixels that share a texture scale, and between which light is interpolated
LANES = 0x00FF00FF00FF00FF  # red, blue, green and alpha, 16 bits apart
TOUCHING = 0.997  # an edge that is this near to the surface in front is where the two meet


@njit(cache=True, fastmath=True, error_model="numpy")
def draw_face(
    pixels: Packed,
    nearness: Singles,
    cover: Singles,
    fringe: Floats,
    count: int,
    to_face: Floats,
    rows: tuple[int, int],
    texels: Packed,
    levels: NDArray[np.int64],
    light: Singles,
    hides: bool,
) -> int:
    """Draw the opaque pixels of one face, and add the others to `fringe`; return its new count.

    `to_face` maps (x, y, 1) to (a, b, 1) / depth. `cover` gets the nearness of what hides actors.
    """
    width = pixels.shape[1]
    edges = np.stack((to_face[0], to_face[2] - to_face[0], to_face[1], to_face[2] - to_face[1]))
    for edge in edges:
        edge /= np.hypot(edge[0], edge[1]) + 1e-30
    da, db, dq = to_face[0, 0], to_face[1, 0], to_face[2, 0]
    for y in range(rows[0], rows[1]):
        first, last = _span(edges, y + 0.5, 1.0, width)
        solid_first, solid_last = _span(edges, y + 0.5, 0.0, width)
        a0 = 0.5 * da + to_face[0, 1] * (y + 0.5) + to_face[0, 2]
        b0 = 0.5 * db + to_face[1, 1] * (y + 0.5) + to_face[1, 2]
        q0 = 0.5 * dq + to_face[2, 1] * (y + 0.5) + to_face[2, 2]
        pixel_row, near_row, cover_row = pixels[y], nearness[y], cover[y]
        for start in range(first, last, RUN):
            stop = min(start + RUN, last)
            farthest = near_row[np.uint64(start)]
            for x in range(start + 1, stop):
                farthest = min(farthest, near_row[np.uint64(x)])
            qs, qe = max(q0 + dq * start, 1e-9), max(q0 + dq * stop, 1e-9)
            if max(qs, qe) < farthest * TOUCHING:
                continue
            # Within a run, perspective is as good as straight.
            a, b = _unit((a0 + da * start) / qs), _unit((b0 + db * start) / qs)
            a1, b1 = _unit((a0 + da * stop) / qe), _unit((b0 + db * stop) / qe)
            level = _level(to_face, levels, a, b, qs, (start * 5 // RUN + y * 3) & 7)
            offset, columns, lines = levels[level, 0], levels[level, 1], levels[level, 2]
            share = 65536 / (stop - start)
            u, v = _texel(a, columns), _texel(b, lines)
            du, dv = int((_texel(a1, columns) - u) * share), int((_texel(b1, lines) - v) * share)
            fu, fv = int(u * 65536), int(v * 65536)
            r0, g0, b2 = _light(light, a, b)
            r1, g1, b3 = _light(light, a1, b1)
            red, green, blue = int(r0 * 65536), int(g0 * 65536), int(b2 * 65536)
            dr, dg, dl = int((r1 - r0) * share), int((g1 - g0) * share), int((b3 - b2) * share)
            for x in range(start, stop):
                step, at, q = x - start, np.uint64(x), q0 + dq * x
                if q < near_row[at] * TOUCHING:
                    continue
                lanes = _sample(texels, offset, columns + 1, fu + step * du, fv + step * dv)
                alpha = lanes >> 48
                colour = (
                    min((lanes & 255) * (red + step * dr) >> 16, 255)
                    | min((lanes >> 32 & 255) * (green + step * dg) >> 16, 255) << 8
                    | min((lanes >> 16 & 255) * (blue + step * dl) >> 16, 255) << 16
                )
                if alpha == 255 and solid_first <= x < solid_last:
                    if q > near_row[at]:
                        pixel_row[at], near_row[at], cover_row[at] = colour, q, q * hides
                elif alpha and count < len(fringe):
                    fringe[count, 0], fringe[count, 1] = y * width + x, colour | alpha << 24
                    fringe[count, 2] = _coverage(edges, x + 0.5, y + 0.5)
                    fringe[count, 3] = q if hides else -q
                    count += 1
    return count


@njit(cache=True, fastmath=True, error_model="numpy")
def blend_fringe(pixels: Packed, nearness: Singles, veil: Singles, fringe: Floats) -> None:
    """Blend edges and see-through texels, last first. The pictures are flattened.

    `veil` gets the nearness and opacity of those that hide actors.
    """
    for index in range(len(fringe) - 1, -1, -1):
        at, colour = int(fringe[index, 0]), int(fringe[index, 1])
        coverage, q = fringe[index, 2], fringe[index, 3]
        if abs(q) < nearness[at] * TOUCHING:
            continue
        opacity = coverage * (colour >> 24) / 255
        mixed = 0
        for shift in (0, 8, 16):
            over, under = colour >> shift & 255, np.int64(pixels[at]) >> shift & 255
            mixed |= min(int(over * coverage + under * (1 - opacity) + 0.5), 255) << shift
        pixels[at] = mixed
        if q > 0:
            veil[at, 0], veil[at, 1] = q, max(opacity, veil[at, 1])


@njit(cache=True, fastmath=True, error_model="numpy", inline="always")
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


@njit(cache=True, fastmath=True, error_model="numpy", inline="always")
def _coverage(edges: Floats, x: float, y: float) -> float:
    coverage = 1.0
    for i in range(4):
        coverage *= _unit(1 + edges[i, 0] * x + edges[i, 1] * y + edges[i, 2])
    return coverage


@njit(cache=True, fastmath=True, error_model="numpy", inline="always")
def _level(
    to_face: Floats, levels: NDArray[np.int64], a: float, b: float, q: float, dither: int
) -> int:
    """The scale at which a pixel is about a texel, dithered so that no boundary shows."""
    ax, ay = to_face[0, 0] - a * to_face[2, 0], to_face[0, 1] - a * to_face[2, 1]
    bx, by = to_face[1, 0] - b * to_face[2, 0], to_face[1, 1] - b * to_face[2, 1]
    across, down = (ax * ax + ay * ay) * levels[0, 1] ** 2, (bx * bx + by * by) * levels[0, 2] ** 2
    # Lean to the finer direction, or a floor seen at a low angle would be a blur.
    square = max(min(across, down), 0.3 * max(across, down)) * (1.2 + 0.1 * dither)
    level, limit = 0, 2 * q * q
    while square > limit and level < len(levels) - 1:
        level, limit = level + 1, 4 * limit
    return level


@njit(cache=True, fastmath=True, error_model="numpy", inline="always")
def _sample(texels: Packed, offset: int, stride: int, u: int, v: int) -> int:
    """Bilinear, on all four channels at once. `u` and `v` are in 65,536ths of a texel."""
    at = offset + (v >> 16) * stride + (u >> 16)
    right, lower = u >> 8 & 255, v >> 8 & 255
    top = _mix(_spread(texels, at), _spread(texels, at + 1), right)
    bottom = _mix(_spread(texels, at + stride), _spread(texels, at + stride + 1), right)
    return _mix(top, bottom, lower)


@njit(cache=True, inline="always")
def _spread(texels: Packed, at: int) -> int:
    texel = np.int64(texels[np.uint64(at)])
    return texel & 0x00FF00FF | (texel & 0xFF00FF00) << 24


@njit(cache=True, inline="always")
def _mix(first: int, second: int, share: int) -> int:
    return (first << 8) + (second - first) * share + 0x0080008000800080 >> 8 & LANES


@njit(cache=True, fastmath=True, error_model="numpy", inline="always")
def _light(light: Singles, a: float, b: float) -> tuple[float, float, float]:
    x, y = a * (light.shape[1] - 1.001), b * (light.shape[0] - 1.001)
    left, top = np.uint64(x), np.uint64(y)
    right, bottom = left + np.uint64(1), top + np.uint64(1)
    x, y = x - left, y - top
    w0, w1, w2, w3 = (1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y

    def channel(c: int) -> float:
        upper = w0 * light[top, left, c] + w1 * light[top, right, c]
        return upper + w2 * light[bottom, left, c] + w3 * light[bottom, right, c]

    return channel(0), channel(1), channel(2)


@njit(cache=True, fastmath=True, inline="always")
def _texel(share: float, count: int) -> float:
    return min(max(share * count - 0.5, 0.0), count - 1.0)


@njit(cache=True, fastmath=True, inline="always")
def _unit(value: float) -> float:
    return min(max(value, 0.0), 1.0)
