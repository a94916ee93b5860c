"""The last hundredths of a pixel: draw the stack, and move each part until it is the frame."""

from cmath import log
from collections.abc import Sequence

import cv2
import numpy as np

from . import warps
from .frame import Image
from .layers import Layer, stacked
from .placement import Placement, Windows

TOLERANCES = (0.2, 0.1, 0.05, *[0.04] * 11)
SAME_WAY = 0.9  # the cosine between two steps
MAX_HASTE = 8
SETTLED = 0.003  # px
MAX_MOVE = 1.0  # px in one step
DAMPING = 0.01
SOFTNESS_LIMITS = (-0.3, 0.5)
SURROUND = 7  # px


def polish_all(layers: Sequence[Layer], windows: Windows) -> list[Layer]:
    """Refine each of the layers, which come front first."""
    stack = list(layers)
    for index, layer in enumerate(stack):
        stack[index] = polish(layer, stack[:index], stack[index + 1 :], windows)
    return stack


def polish(
    layer: Layer, before: Sequence[Layer], after: Sequence[Layer], windows: Windows
) -> Layer:
    front, back = stacked(before, layer.box), stacked(after, layer.box)
    warps.put_behind(back, _ground(layer, front, back), 0, 0)
    return _fit(layer, front, back, windows)


def polish_alone(layer: Layer, free: Image, windows: Windows) -> Layer:
    """Refine a layer on the free pixels of its box, with its neighbours still unknown."""
    front = np.zeros_like(layer.seen)
    back = _ground(layer, front, front)
    front[..., 3] = 1 - free
    return _fit(layer, front, back, windows)


def _ground(layer: Layer, front: Image, back: Image) -> Image:
    """Guess what lies behind all the parts, from the nearest pixels that none of them covers."""
    cover = front[..., 3] + layer.pixels[..., 3] + back[..., 3]
    bare = cv2.erode((cover < 0.02).astype(np.float32), np.ones((3, 3)))
    weights = cv2.merge([bare] * 4)
    colour = layer.frame.colour
    plain = (*(value / 255 for value in colour), 1) if colour else (0, 0, 0, 0)
    sums, counts = (
        cv2.blur(each, (SURROUND, SURROUND)) for each in (layer.seen * weights, weights)
    )
    return cv2.add(sums, tuple(1e-3 * value for value in plain)) / (counts + 1e-3)


def _fit(layer: Layer, front: Image, back: Image, windows: Windows) -> Layer:
    source, place, softness = layer.source, layer.place, layer.softness
    sources = source.pixels, cv2.Laplacian(source.pixels, -1)
    reach = layer.part.radius / source.pitch
    units = np.array([1, 1, 1 / reach, 1 / reach, 1])
    haste, last = 1, np.zeros(4)
    for tolerance in TOLERANCES:
        mapping = source.mapping(place, layer.box)
        around = layer.seen, front, back
        system = warps.normal_equations(
            sources, *mapping, source.pivot, softness, around, tolerance
        )
        matrix = system[:, :-1] * np.outer(units, units) + DAMPING * np.eye(len(units))
        step = np.linalg.solve(matrix, system[:, -1] * units)
        # Far from the truth most edges are outliers, and the steps fall short in one direction.
        onward = step[:4] @ last > SAME_WAY * np.linalg.norm(step[:4]) * np.linalg.norm(last)
        haste, last = min(2 * haste, MAX_HASTE) if onward else 1, step[:4].copy()
        step[:4] *= haste
        move = np.abs(step[:4]).max() * source.pitch * place.scale
        x, y, outward, around, softer = step * units / max(1, move / MAX_MOVE)
        # The step moves the points sampled in the part, so the part moves the other way.
        spin = -log(complex(1 + outward, around))
        shift = -complex(x, y) * source.pitch * place.spin
        moved = np.add(place, (shift.real, shift.imag, spin.imag, spin.real))
        place = Placement(*np.clip(moved, *windows.limits).tolist())
        softness = float(np.clip(softness + softer, *SOFTNESS_LIMITS))
        if move < SETTLED:
            break
    return Layer(layer.part, place, layer.frame, softness)
