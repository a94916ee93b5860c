"""Masks as outlines, and Foundrig's own polygons file."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np

from ..geometry.arrays import Mask

Ring = Sequence[Sequence[float]]  # x, y pairs

VERSION = 1
SUBPIXEL_BITS = 8
LONGEST_EDGE = 32  # px; longer ones would save little, and cost more to find


def trace_rings(mask: Mask) -> list[Ring]:
    """Return outlines through the centres of the edge pixels. fill_rings restores the mask."""
    rings, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    return [_corners(ring[:, 0].tolist()) for ring in rings]


def _corners(chain: list[list[int]]) -> Ring:
    """Drop the pixels of a closed chain that the lines between the others pass through."""
    chain, corners, start = [*chain, chain[0]], [], 0
    while start < len(chain) - 1:
        corners.append(chain[start])
        ends = range(min(start + LONGEST_EDGE, len(chain) - 1), start + 1, -1)
        start = next((end for end in ends if _is_straight(chain[start : end + 1])), start + 1)
    return corners


def _is_straight(pixels: list[list[int]]) -> bool:
    """Whether drawing a line between the ends gives these pixels, however ties are rounded."""
    (x0, y0), (x1, y1), steps = pixels[0], pixels[-1], len(pixels) - 1
    return max(abs(x1 - x0), abs(y1 - y0)) == steps and all(
        2 * abs(steps * (x - x0) - step * (x1 - x0)) < steps
        and 2 * abs(steps * (y - y0) - step * (y1 - y0)) < steps
        for step, (x, y) in enumerate(pixels)
    )


def fill_rings(rings: Sequence[Ring], shape: tuple[int, int]) -> Mask:
    """Return the pixels on a ring, or inside an odd number of them."""
    canvas = np.zeros(shape, np.uint8)
    fixed = [np.rint(np.multiply(ring, 1 << SUBPIXEL_BITS)).astype(np.int32) for ring in rings]
    if fixed:
        cv2.fillPoly(canvas, fixed, 1, shift=SUBPIXEL_BITS)
    return canvas > 0


def write_polygons(
    path: Path, shape: tuple[int, int], frames: Iterable[tuple[int, Sequence[Ring]]]
) -> None:
    """Write one frame a line, as they come, so that a change shows as one line in a diff."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(
            f'{{"version": {VERSION}, "width": {shape[1]}, "height": {shape[0]}, "frames": {{'
        )
        for index, (frame, rings) in enumerate(frames):
            file.write(
                f'{"," * (index > 0)}\n"{frame}": {json.dumps(rings, separators=(",", ":"))}'
            )
        file.write("\n}}\n")
