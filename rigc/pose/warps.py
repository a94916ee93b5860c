"""Inner loops that follow a part to the frame pixel by pixel. Pictures are premultiplied RGBA."""

from typing import Any

import numpy as np
from numpy import float32

from ..lanes import alphas, channels, least, load_four, most, store_four
from .kernels import ONE, Array, between, inlined, kernel, tight

STRONG_EDGE = 0.15
FAINT = 0.3
EDGE_SLACK = 0.02  # An edge is forgiven the squared error of a shift whose square is this.
UNEXPLAINED = 0.15
UNKNOWNS = 5  # the shift in x and y, the spin's two parts, and the softness


@inlined
def _dot(a: Any, b: Any) -> Any:
    red, green, blue, alpha = channels(a * b)
    return red + green + blue + alpha


@inlined
def _inside(source: Array, point: complex) -> bool:
    return 0 <= point.real < source.shape[1] - 1 and 0 <= point.imag < source.shape[0] - 1


@inlined
def _sample(source: Array, point: complex) -> Any:
    i, j, width = int(point.real), int(point.imag), source.shape[1]
    across, down = float32(point.real - i), float32(point.imag - j)
    return between(source, j * width + i, 1, width, across, down)


@kernel
def warp(source: Array, start: complex, step: complex, height: int, width: int) -> Array:
    """Return the picture whose pixel (x, y) is the source at `start + step * (x + iy)`."""
    result = np.zeros((height, width, 4), float32)
    for y in range(height):
        for x in range(width):
            point = start + step * complex(x, y)
            if _inside(source, point):
                store_four(result, y * width + x, _sample(source, point))
    return result


@tight
def put_behind(front: Array, layer: Array, left: int, top: int) -> None:
    """Add a layer behind a picture, with its top left at this pixel."""
    for y in range(max(top, 0), min(top + layer.shape[0], front.shape[0])):
        for x in range(max(left, 0), min(left + layer.shape[1], front.shape[1])):
            at = y * front.shape[1] + x
            near, far = (
                load_four(front, at),
                load_four(layer, (y - top) * layer.shape[1] + x - left),
            )
            store_four(front, at, near + far * (1 - alphas(near)))


@inlined
def _miss(layer: Array, frame: Array, at: int) -> Any:
    """Return how far a frame's pixel is from all that the layer could give, over any colour."""
    own = load_four(layer, at)
    excess = load_four(frame, at) - own
    return excess - least(most(excess, 0), 1 - alphas(own))


@kernel
def unexplained(layer: Array, frame: Array, slack: float) -> Array:
    """Return each pixel's mean error, were the layer in front of something of unknown colour.

    `slack` forgives this share of the way to the neighbouring pixels' colours.
    """
    height, width = layer.shape[:2]
    errors = np.empty((height, width), float32)
    for y in range(height):
        for x in range(width):
            at = y * width + x
            across = load_four(layer, at + (x + 1 < width)) - load_four(layer, at - (x > 0))
            below, above = at + width * (y + 1 < height), at - width * (y > 0)
            down = load_four(layer, below) - load_four(layer, above)
            give = (most(across, 0 - across) + most(down, 0 - down)) * (slack / 2)
            miss = _miss(layer, frame, at)
            red, green, blue, alpha = channels(most(most(miss, 0 - miss) - give, 0))
            errors[y, x] = (red + green + blue + alpha) / 3
    return errors


@kernel
def normal_equations(
    sources: tuple[Array, Array],
    start: complex,
    step: complex,
    pivot: complex,
    softness: float,
    around: tuple[Array, Array, Array],
    tolerance: float,
) -> Array:
    """Return the Gauss-Newton system for a part between other layers: (UNKNOWNS, UNKNOWNS + 1).

    `sources` is the part and its Laplacian; `around` is the frame, what lies in front and what lies
    behind. The unknowns move the sampled points about `pivot`. Errors over `tolerance` fade out.
    """
    (source, detail), (frame, front, back) = sources, around
    height, width = frame.shape[:2]
    system = np.zeros((UNKNOWNS, UNKNOWNS + 1))
    for y in range(height):
        for x in range(width):
            point, at = start + step * complex(x, y), y * width + x
            clear = ONE - front[y, x, 3]
            if clear <= 0 or not (
                _inside(source, point - 0.5 - 0.5j) and _inside(source, point + 0.5 + 0.5j)
            ):
                continue
            across = _sample(source, point + 0.5) - _sample(source, point - 0.5)
            down = _sample(source, point + 0.5j) - _sample(source, point - 0.5j)
            if _dot(across, across) + _dot(down, down) == 0:
                continue
            behind, blur = load_four(back, at), _sample(detail, point)
            own = _sample(source, point) + blur * softness
            error = load_four(frame, at) - load_four(front, at)
            error = error - (own + behind * (1 - alphas(own))) * clear
            across = (across - behind * alphas(across)) * clear
            down = (down - behind * alphas(down)) * clear
            blur = (blur - behind * alphas(blur)) * clear
            arm = point - pivot
            outward, round_ = (
                across * arm.real + down * arm.imag,
                down * arm.real - across * arm.imag,
            )
            slopes = across, down, outward, round_, blur, error
            scale = tolerance**2 + EDGE_SLACK * (_dot(across, across) + _dot(down, down))
            weight = 1 / (1 + _dot(error, error) / scale) ** 2
            for i in range(UNKNOWNS):
                for j in range(i, UNKNOWNS + 1):
                    system[i, j] += weight * _dot(slopes[i], slopes[j])
    for i in range(UNKNOWNS):
        for j in range(i):
            system[i, j] = system[j, i]
    return system


@inlined
def _pasted(layer: Array, frame: Array, at: int) -> Any:
    own = load_four(layer, at)
    return own + load_four(frame, at) * (1 - alphas(own))


@tight
def compare_lines(layer: Array, frame: Array, free: Array) -> tuple[float, float]:
    """Return how much of a layer's line work on `free` pixels the frame has too, and all of it.

    Flat colour fits in many places, but its lines are only where the part truly lies.
    """
    height, width = layer.shape[:2]
    agreed = seen = 0.0
    for y in range(1, height - 1):
        for x in range(1, width - 1):
            if layer[y, x, 3] < FAINT or not free[y, x]:
                continue
            at, signal, error = y * width + x, 0.0, 0.0
            for step in (1, width):
                ours = _pasted(layer, frame, at + step) - _pasted(layer, frame, at - step)
                miss = _miss(layer, frame, at + step) - _miss(layer, frame, at - step)
                signal, error = signal + _dot(ours, ours), error + _dot(miss, miss)
            weight = min(signal / STRONG_EDGE**2, 1.0)
            agreed += max(1 - error / (signal + 1e-6), 0.0) * weight * free[y, x]
            seen += weight * free[y, x]
    return agreed, seen


@tight
def compare_pixels(
    part: Array, start: complex, spin: complex, plain: Array, front: Array, corner: complex
) -> tuple[float, float, float, float, float, float]:
    """Follow each pixel of a uint8 part to the frame, and sum these, weighted by its alpha:

    its error; whether that is large; whether it is off the canvas; the material under it; how clear
    it is of `front`, a picture with its top left at `corner`; and its error where clear.
    """
    height, width = plain.shape[:2]
    errors = large = outside = covered = visible = visible_errors = 0.0
    for y in range(part.shape[0]):
        for x in range(part.shape[1]):
            if not part[y, x, 3]:
                continue
            point, alpha, error, clear = start + spin * complex(x, y), part[y, x, 3] / 255, 1.0, 1.0
            if 0 <= point.real <= width and 0 <= point.imag <= height:
                u, v = (
                    min(max(point.real - 0.5, 0), width - 1),
                    min(max(point.imag - 0.5, 0), height - 1),
                )
                i, j = int(u), int(v)
                steps = int(i + 1 < width), width * (j + 1 < height)
                pixel = between(
                    plain, j * width + i, steps[0], steps[1], float32(u - i), float32(v - j)
                )
                red, green, blue, material = channels(pixel)
                apart = abs(red - part[y, x, 0] / 255) + abs(green - part[y, x, 1] / 255)
                error = material * (apart + abs(blue - part[y, x, 2] / 255)) / 3 + 1 - material
                covered += alpha * material
                if _inside(front, point - corner - 0.5 - 0.5j):
                    clear = 1 - channels(_sample(front, point - corner - 0.5 - 0.5j))[3]
            else:
                outside += alpha
            errors += alpha * error
            large += alpha * (error > UNEXPLAINED)
            visible += alpha * max(clear, 0.0)
            visible_errors += alpha * max(clear, 0.0) * error
    return errors, large, outside, covered, visible, visible_errors
