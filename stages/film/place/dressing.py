"""The changes to an actor's pixels that make it belong in a real place."""

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from rigc.raster import Layer

from ...geometry.arrays import Floats, Picture
from ...layers.regions import Field

LEAST_BLUR = 0.3  # px; less is not seen
MOST_BLUR = 16
GRAIN_SHEET = 512  # px


@dataclass(frozen=True)
class Dressing:
    """Lengths are the drawn picture's pixels, and blurs are standard deviations."""

    colour: Floats  # (4, 4), on premultiplied RGBA
    masks: tuple[Picture, ...]  # of the whole picture: what is in front of the actor
    blur: float = 0
    edge: float = 0  # a further blur of its outline alone, which a mask leaves too hard
    grain: float = 0  # levels
    grain_size: float = 1
    seed: int = 0

    @property
    def margin(self) -> int:
        """How far a pixel spreads."""
        return sum(_reach(sigma) for sigma in (self.blur, self.edge))

    def apply(self, layer: Layer) -> None:
        """Change a layer, or a strip of one, in place."""
        pixels = cv2.transform(layer.pixels, self.colour)
        if _reach(self.edge):
            soft = _blurred(pixels, self.edge)
            inside = (10 * cv2.extractChannel(soft, 3) - 9).clip(0, 1)
            pixels = soft + (pixels - soft) * cv2.merge([inside] * 4)
        pixels = _blurred(pixels, self.blur) if _reach(self.blur) else pixels
        if self.grain:
            noise = self._noise(layer) * np.float32(self.grain / 255) * pixels[..., 3]
            pixels += cv2.merge([noise, noise, noise, np.zeros_like(noise)])
        for mask in self.masks:
            pixels *= cv2.merge([1 - mask[layer.box] / np.float32(255)] * 4)
        np.maximum(pixels, 0, out=layer.pixels)

    def _noise(self, layer: Layer) -> Field:
        step, offset = 1 / self.grain_size, np.random.default_rng(self.seed).random(2)
        x, y = np.array([layer.x, layer.y]) * step + np.floor(offset * GRAIN_SHEET)
        warp, flags = np.array([[step, 0, x], [0, step, y]]), cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        size = layer.pixels.shape[1::-1]
        return cv2.warpAffine(_grain_sheet(), warp, size, None, flags, cv2.BORDER_WRAP)


@cache
def _grain_sheet() -> Field:
    return np.random.default_rng(0).standard_normal((GRAIN_SHEET, GRAIN_SHEET), np.float32)


def _reach(sigma: float) -> int:
    return math.ceil(2.5 * min(sigma, MOST_BLUR)) if sigma > LEAST_BLUR else 0


def _blurred(pixels: Field, sigma: float) -> Field:
    return cv2.GaussianBlur(pixels, (2 * _reach(sigma) + 1,) * 2, min(sigma, MOST_BLUR))
