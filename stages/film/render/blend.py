"""Kernels that put actors and their shadows on the set, and turn the result into video."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ...geometry.arrays import Floats, Picture
from .faces import Packed, Singles


@njit(cache=True, error_model="numpy")
def lay_actor(
    pixels: Picture,
    cover: Singles,
    veil: Singles,
    layer: Singles,
    corner: tuple[int, int],
    depth: Floats,
    light: Singles,
    inside: Singles,
    rim: float,
) -> float:
    """Blend a premultiplied layer in, lit and hidden by the set; return the area left in sight.

    `depth` is linear in (x, y, 1). `light` is (rows, k, 3), at k places across the layer.
    `inside` is the layer's alpha, blurred: by what it lacks of 1, `rim` of the light behind
    wraps round the edge. The layer's alpha is left as the share of each pixel that it fills.
    """
    one, full = np.float32(1), np.float32(255)
    rows, columns, places = layer.shape[0], layer.shape[1], light.shape[1]
    pace, wrap = np.float32((places - 1.001) / columns), np.float32(rim / 255)
    seen = 0.0
    for row in range(rows):
        y = np.uint64(row + corner[1])
        for column in range(columns):
            alpha = layer[row, column, 3]
            if alpha == 0:
                continue
            x = np.uint64(column + corner[0])
            distance = depth[0] * (column + corner[0]) + depth[1] * y + depth[2]
            share = one
            if cover[y, x] * distance > 1:
                share = np.float32(0)
            elif veil[y, x, 0] * distance > 1:
                share -= veil[y, x, 1]
            alpha *= share
            wrapped = alpha * wrap * (one - inside[row, column]) if rim else np.float32(0)
            along = np.float32(column) * pace
            left, right = np.uint64(int(along)), np.uint64(int(along) + 1)
            along -= np.float32(int(along))
            for c in range(3):
                lit = light[row, left, c] + along * (light[row, right, c] - light[row, left, c])
                under = np.float32(pixels[y, x, c])
                own = layer[row, column, c] * lit * share * full
                mixed = own + under * (one - alpha + wrapped * under) + np.float32(0.5)
                pixels[y, x, c] = np.int32(min(mixed, full))
            layer[row, column, 3] = alpha
            seen += alpha
    return seen


@njit(cache=True, error_model="numpy")
def lay_shadow(
    pixels: Packed,
    cover: Singles,
    left: int,
    ground: Floats,
    depths: Floats,
    darkness: Floats,
    reach: float,
) -> None:
    """Darken `reach` pixels above and below the ground line, column by column from `left`."""
    height, width = cover.shape
    first, last = max(-left, 0), min(len(ground), width - left)
    top, bottom = max(ground.min() - reach, 0), min(ground.max() + reach + 1, height)
    for y in range(int(min(top, height)), int(max(bottom, 0))):
        row, covers = pixels[y, first + left :], cover[y, first + left :]
        grounds, distances, darks = ground[first:], depths[first:], darkness[first:]
        for x in range(last - first):
            bell = max(1 - ((y + 0.5 - grounds[x]) / reach) ** 2, 0.0)
            kept = np.int32(256 - 256 * darks[x] * bell * bell * (covers[x] * distances[x] < 1))
            red_blue = (row[x] & 0xFF00FF) * kept + 0x800080 >> 8 & 0xFF00FF
            row[x] = red_blue | (row[x] & 0xFF00) * kept + 0x8000 >> 8 & 0xFF00


@njit(cache=True, error_model="numpy")
def to_yuv(
    pixels: Packed,
    shade: Singles,
    vignette: float,
    exposure: float,
    grain: NDArray[np.int8],
    offset: tuple[int, int],
    planes: NDArray[np.uint8],
) -> None:
    """Write limited-range BT.709 4:2:0, with the vignette, the fade and the grain."""
    height, width = pixels.shape
    f = np.float32
    gain, loss = f(exposure), f(exposure * vignette)
    chroma = planes[height:].reshape(2, height // 2, width // 2)
    for y in range(height):
        row, shades, noise = pixels[y], shade[y], grain[y + offset[1], offset[0] :]
        out = planes[y]
        for x in range(width):
            red, green, blue = _channels(row[x], 0)
            luma = f(0.18259) * red + f(0.61423) * green + f(0.06201) * blue
            luma = luma * (gain - loss * shades[x]) + f(noise[x]) * gain * f(0.125) + f(16.5)
            out[x] = np.int32(min(max(luma, f(16)), f(235)))
    for y in range(height // 2):
        upper, lower, shades = pixels[2 * y], pixels[2 * y + 1], shade[2 * y]
        blues, reds = chroma[0, y], chroma[1, y]
        for x in range(width // 2):
            r0, g0, b0 = _channels(upper[2 * x], upper[2 * x + 1])
            r1, g1, b1 = _channels(lower[2 * x], lower[2 * x + 1])
            red, green, blue = r0 + r1, g0 + g1, b0 + b1
            scale = (gain - loss * shades[2 * x]) * f(0.25)
            u = f(0.43922) * blue - f(0.10064) * red - f(0.33858) * green
            v = f(0.43922) * red - f(0.39894) * green - f(0.04028) * blue
            blues[x], reds[x] = np.int32(u * scale + f(128.5)), np.int32(v * scale + f(128.5))


@njit(cache=True, inline="always")
def _channels(first: int, second: int) -> tuple[np.float32, np.float32, np.float32]:
    """The sums of two packed pixels' channels."""
    return (
        np.float32(np.int32((first & 255) + (second & 255))),
        np.float32(np.int32((first >> 8 & 255) + (second >> 8 & 255))),
        np.float32(np.int32((first >> 16 & 255) + (second >> 16 & 255))),
    )
