"""Masks as outlines, and Foundrig's own polygons file."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np

from ..arrays import Mask

Ring = Sequence[Sequence[float]]  # x, y pairs

VERSION = 1
SUBPIXEL_BITS = 8


def trace_rings(mask: Mask) -> list[Ring]:
    """Return outlines through the centres of the edge pixels. fill_rings restores the mask."""
    rings, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return [ring[:, 0].tolist() for ring in rings]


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
