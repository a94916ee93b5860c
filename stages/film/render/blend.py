"""Kernels that put actors and their shadows on the set, and turn the result into video."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from rigc.lanes import least, load_four, most, packed, unpacked

from ...geometry.arrays import Floats
from .faces import Packed, Singles


@njit(cache=True, error_model="numpy", _nrt=False)
def lay_actor(
    pixels: Packed,
    cover: Singles,
    veil: Packed,
    layer: Singles,
    corner: tuple[int, int],
    depth: Floats,
    light: Singles,
    inside: Singles,
    rim: float,
) -> float:
    """Blend a premultiplied layer in, lit and hidden by the set; return the area left in sight.

    `depth` is linear in (x, y, 1). `light` is (rows, k, 4), at k places across the layer.
    `inside` is the layer's alpha, blurred: by what it lacks of 1, `rim` of the light behind
    wraps round the edge. The layer's alpha is left as the share of each pixel that it fills.
    """
    f = np.float32
    rows, columns, places = layer.shape[0], layer.shape[1], light.shape[1]
    pace, wrap, slope = f((places - 1.001) / columns), f(rim / 255), f(depth[0])
    seen = 0.0
    for row in range(rows):
        y, left = row + corner[1], corner[0]
        out, covers, veils = pixels[y, left:], cover[y, left:], veil[y, left:]
        first_distance = f(depth[0] * left + depth[1] * y + depth[2])
        for x in range(columns):
            alpha = layer[row, x, 3]
            if alpha == 0:
                continue
            distance, share = first_distance + slope * f(x), f(1)
            if covers[x] * distance > 1:
                layer[row, x, 3] = 0
                continue
            if veils[x] and np.uint32(veils[x]).view(np.float32) * distance > 1:
                share -= f(veils[x] & 255) / f(255)
            alpha *= share
            wrapped = alpha * wrap * (f(1) - inside[row, x]) if rim else f(0)
            place = int(f(x) * pace)
            before, after = (
                load_four(light, row * places + place),
                load_four(light, row * places + place + 1),
            )
            lit = before + (after - before) * (f(x) * pace - f(place))
            own, under = load_four(layer, row * columns + x) * lit, unpacked(out[x])
            mixed = own * (share * f(255)) + under * (under * wrapped + (f(1) - alpha))
            out[x] = packed(most(least(mixed + 0.5, 255), 0))
            layer[row, x, 3] = alpha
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
    spreads: tuple[Singles, Singles],
    vignette: float,
    exposure: float,
    grain: NDArray[np.int8],
    offset: tuple[int, int],
    planes: NDArray[np.uint8],
) -> None:
    """Write limited-range BT.709 4:2:0, with the vignette, the fade and the grain.

    The vignette darkens by the sum of a column's and a row's spread, to the power of 1.5.
    """
    height, width = pixels.shape
    f = np.float32
    gain, loss = f(exposure), f(exposure * vignette)
    chroma = planes[height:].reshape(2, height // 2, width // 2)
    across, down = spreads
    gains = np.empty(width, f)
    for y in range(height // 2):
        for x in range(width):
            spread = across[x] + down[2 * y]
            gains[x] = gain - loss * spread * np.sqrt(spread)
        for line in range(2 * y, 2 * y + 2):
            row, noise, out = pixels[line], grain[line + offset[1], offset[0] :], planes[line]
            for x in range(width):
                red, green, blue = _channels(row[x], 0)
                luma = f(0.18259) * red + f(0.61423) * green + f(0.06201) * blue
                luma = luma * gains[x] + f(noise[x]) * (gain * f(0.125)) + f(16.5)
                out[x] = min(max(np.int32(luma), np.int32(16)), np.int32(235))
        upper, lower = pixels[2 * y], pixels[2 * y + 1]
        blues, reds = chroma[0, y], chroma[1, y]
        for x in range(width // 2):
            r0, g0, b0 = _channels(upper[2 * x], upper[2 * x + 1])
            r1, g1, b1 = _channels(lower[2 * x], lower[2 * x + 1])
            red, green, blue = r0 + r1, g0 + g1, b0 + b1
            scale = gains[2 * x] * f(0.25)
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
