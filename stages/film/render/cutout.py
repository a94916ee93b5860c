"""An actor's pixels in one frame, before light. A large one is never held whole."""

import math
from collections.abc import Iterator, Mapping, Sequence

import cv2
import numpy as np

from rigc.raster import Layer, Texture, draw_layer
from rigc.runtime.draws import Draw, bounds

from ...geometry.arrays import Floats
from ...geometry.rasters import crop

OUTLINE_STEP = 3  # pixels
OUTLINE_SIDE = 512  # samples, at most, of a cut-out that is drawn in strips
HELD = 2_500_000  # pixels of all a frame's actors that are kept drawn: 40 MB
STRIP = 500_000


class Cutout:
    """Its box starts at `x`, `y` and has `shape`. `outline` is its alpha at every `step` pixels."""

    def __init__(self, layer: Layer) -> None:
        self._layer, self.step = layer, OUTLINE_STEP
        self.x, self.y, self.shape = layer.x, layer.y, layer.pixels.shape[:2]
        self.outline = layer.pixels[:: self.step, :: self.step, 3].copy()
        self.area = float(cv2.sumElems(layer.pixels)[3]) if layer.pixels.size else 0.0

    def strips(self, margin: int) -> Iterator[tuple[Layer, slice]]:
        """Yield layers, each with the rows of it that count. The rest are `margin` for filters."""
        yield self._layer, slice(0, self.shape[0])


class LargeCutout(Cutout):
    """Drawn small for its outline, and then a strip at a time."""

    def __init__(
        self,
        draws: Sequence[Draw],
        textures: Mapping[str, Texture],
        to_pixels: Floats,
        size: tuple[int, int],
        pad: int = 0,
    ) -> None:
        self._draws, self._textures = [draw.transformed(to_pixels) for draw in draws], textures
        box = np.clip(np.add(bounds([self._draws]), (-pad, -pad, pad, pad)), 0, size * 2)
        self.x, self.y = map(math.floor, box[:2])
        self.shape = max(math.ceil(box[3]) - self.y, 0), max(math.ceil(box[2]) - self.x, 0)
        self.step = max(OUTLINE_STEP, math.ceil(max(self.shape) / OUTLINE_SIDE))
        rows, columns = (math.ceil(side / self.step) for side in self.shape)
        self.outline = self._drawn(self.y, rows, columns, self.step)[..., 3].copy()
        self.area = float(self.outline.sum()) * self.step**2

    def strips(self, margin: int) -> Iterator[tuple[Layer, slice]]:
        height, width = self.shape
        tall = max(STRIP // width, 1)
        for start in range(0, height, tall):
            top, bottom = max(start - margin, 0), min(start + tall + margin, height)
            layer = Layer(self.x, self.y + top, self._drawn(self.y + top, bottom - top, width, 1))
            yield layer, slice(start - top, min(start + tall, height) - top)

    def _drawn(self, top: int, rows: int, columns: int, step: int) -> np.ndarray:
        to_strip = np.array([[1, 0, -self.x], [0, 1, -top]]) / step
        part = draw_layer(self._draws, self._textures, to_strip, (columns, rows))
        if part.pixels.shape[:2] == (rows, columns):
            return part.pixels
        pixels = np.zeros((rows, columns, 4), np.float32)
        pixels[part.box] = part.pixels
        return pixels


class Cutter:
    """Makes one frame's cut-outs, and keeps them drawn for as long as they fit in `HELD`."""

    def __init__(self, to_pixels: Floats, size: tuple[int, int]) -> None:
        self._to_pixels, self._size, self._room = to_pixels, size, HELD

    def cut(self, draws: Sequence[Draw], textures: Mapping[str, Texture], pad: int = 0) -> Cutout:
        """`pad` widens its box, for a blur to spread into."""
        if math.prod(self._size) > self._room and self._box_area(draws) > self._room:
            return LargeCutout(draws, textures, self._to_pixels, self._size, pad)
        layer = draw_layer(draws, textures, self._to_pixels, self._size)
        cutout = Cutout(self._padded(layer, pad) if pad and layer.pixels.size else layer)
        self._room -= math.prod(cutout.shape)
        return cutout

    def _padded(self, layer: Layer, pad: int) -> Layer:
        rows, columns = layer.box
        left, top = max(columns.start - pad, 0), max(rows.start - pad, 0)
        right, bottom = np.minimum((columns.stop + pad, rows.stop + pad), self._size)
        return Layer(
            left, top, crop(layer.pixels, left - layer.x, top - layer.y, right - left, bottom - top)
        )

    def _box_area(self, draws: Sequence[Draw]) -> float:
        placed = [draw.transformed(self._to_pixels) for draw in draws]
        left, top, right, bottom = np.clip(bounds([placed]), 0, self._size * 2)
        return max(right - left, 0) * max(bottom - top, 0)
