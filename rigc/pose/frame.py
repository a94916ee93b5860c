"""The picture that is searched: its background, and which of its pixels are material."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ..pictures import Pixels

Image = NDArray[np.float32]
Box = tuple[slice, slice]  # rows, columns

CLEAR_ALPHA = 8
CLEAR_BORDER = 0.5
COLOUR_BORDER = 0.6
BACKGROUND_DISTANCE = 10


@dataclass(frozen=True)
class Frame:
    plain: Image  # straight RGB, then material
    pixels: Image  # premultiplied RGBA, 0 to 1
    material: Image  # (height, width), 0 to 1
    kind: str  # of background: transparent, colour or unknown
    colour: tuple[int, ...] | None
    border_share: float

    def background(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "colour": self.colour and list(self.colour),
            "borderShare": round(self.border_share, 4),
            "materialShare": round(float(self.material.mean(dtype=np.float64)), 4),
        }


def premultiplied(pixels: Pixels) -> Image:
    values = pixels * np.float32(1 / 255)
    alpha = np.ascontiguousarray(values[..., 3])
    return cv2.multiply(values, cv2.merge([alpha, alpha, alpha, np.ones_like(alpha)]))


def read_frame(pixels: Pixels) -> Frame:
    kind, colour, share = _background(pixels)
    material = pixels[..., 3] * np.float32(1 / 255)
    if colour:
        red, green, blue, _ = cv2.split(cv2.absdiff(pixels, (*colour, 0)))
        material[red.astype(np.uint16) + green + blue <= 3 * BACKGROUND_DISTANCE] = 0
    plain = pixels * np.float32(1 / 255)
    plain[..., 3] = material
    return Frame(plain, premultiplied(pixels), material, kind, colour, share)


def _background(pixels: Pixels) -> tuple[str, tuple[int, ...] | None, float]:
    on_border = np.ones(pixels.shape[:2], bool)
    on_border[1:-1, 1:-1] = False
    border = pixels[on_border]
    clear = border[:, 3] < CLEAR_ALPHA
    if clear.mean() >= CLEAR_BORDER:
        return "transparent", None, float(clear.mean())
    colours = border[~clear, :3]
    buckets = (colours >> 4) @ np.array([256, 16, 1])
    common = colours[buckets == np.bincount(buckets).argmax()]
    share = len(common) / len(border)
    if share < COLOUR_BORDER:
        return "unknown", None, share
    return "colour", tuple(round(value) for value in common.mean(axis=0)), share
