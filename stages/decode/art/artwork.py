"""A layered file as plain layers, whatever its format."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Picture
from ...geometry.rasters import crop
from ...plumbing.errors import InputError

MAX_LAYERS = 500
MAX_LAYER_PIXELS = 250_000_000  # in all layers together, once each is trimmed

Colours = NDArray[np.floating]
BLENDS: dict[str, Callable[[Colours, Colours], Colours]] = {
    "normal": lambda _, top: top,
    "multiply": lambda under, top: under * top,
    "screen": lambda under, top: under + top - under * top,
    "darken": np.minimum,
    "lighten": np.maximum,
    "add": lambda under, top: np.minimum(under + top, 1),
    "overlay": lambda under, top: np.where(
        under <= 0.5, 2 * under * top, 1 - 2 * (1 - under) * (1 - top)
    ),
}


class Unlayerable(Exception):
    """A layer has no pixels of its own to move, as an adjustment has none."""

    def __init__(self, layer: str, what: str) -> None:
        super().__init__(f'its layer "{layer[:60]}" {what}')


@dataclass(frozen=True, eq=False)
class ArtLayer:
    names: tuple[str, ...]  # of its groups from the outermost, and then its own
    image: Picture  # straight RGBA, with its opacity and masks applied
    corner: tuple[int, int]  # the canvas pixel x, y of image[0, 0]
    blend: str = "normal"
    clipped_to: int | None = None  # it shows only on this many of the layers just under it

    def within(self, corner: tuple[int, int], shape: Sequence[int]) -> Picture:
        """Return its pixels in another box of the canvas: (*shape[:2], 4)."""
        left, top = corner[0] - self.corner[0], corner[1] - self.corner[1]
        return crop(self.image, left, top, shape[1], shape[0])

    def faded(self, opacity: float | NDArray[np.floating]) -> Self:
        alpha = np.rint(self.image[..., 3] * opacity).astype(np.uint8)
        return replace(self, image=np.dstack([self.image[..., :3], alpha]))

    def trimmed(self) -> Self:
        x, y, width, height = cv2.boundingRect(np.ascontiguousarray(self.image[..., 3]))
        image = self.image[y : y + height, x : x + width].copy()
        return replace(self, image=image, corner=(self.corner[0] + x, self.corner[1] + y))


@dataclass(frozen=True, eq=False)
class Artwork:
    """Visible layers from back to front, each to be drawn plainly over those before it."""

    width: int
    height: int
    layers: tuple[ArtLayer, ...]

    def flattened(self) -> Picture:
        return composite(self.layers, (0, 0), (self.height, self.width))


def artwork_of(path: Path, width: int, height: int, stack: Iterable[ArtLayer]) -> Artwork:
    """Paint each clipped or blended layer into those under it, and leave out blank paper."""
    layers: list[ArtLayer] = []
    for each in stack:
        layer = each.trimmed() if each.image.size else each
        if len(layers) >= MAX_LAYERS or _pixels([*layers, layer]) > MAX_LAYER_PIXELS:
            raise InputError(
                f"{path.as_posix()} is past the limit of {MAX_LAYERS} visible layers and "
                f"{MAX_LAYER_PIXELS:,} pixels in them. Merge some layers, or scale it down."
            )
        if layer.clipped_to is not None or layer.blend != "normal":
            first = 0 if layer.clipped_to is None else max(len(layers) - layer.clipped_to, 0)
            bare = 1 - composite(layers, layer.corner, layer.image.shape)[..., 3] / 255
            layers[first:] = [_painted(under, layer) for under in layers[first:]]
            # Over nothing, a blended layer shows as it is.
            layer = replace(layer.faded(bare * (layer.clipped_to is None)), blend="normal")
        if not layers and _is_paper(layer, width, height):
            layer = layer.faded(0)
        layers.append(layer)  # even if blank, since clipping counts it
    kept = tuple(each.trimmed() for each in layers if each.image[..., 3].any())
    if not kept:
        raise InputError(
            f"{path.as_posix()} shows only blank paper. Make its layers visible, and save it."
        )
    return Artwork(width, height, kept)


def composite(layers: Iterable[ArtLayer], corner: tuple[int, int], shape: Sequence[int]) -> Picture:
    """Return straight RGBA of layers drawn in turn, in a box of the canvas."""
    canvas = np.zeros((*shape[:2], 4), np.uint8)
    for layer in layers:
        inside, outside = _overlap(layer.corner, layer.image.shape, corner, shape)
        top, under = layer.image[inside].astype(np.float32), canvas[outside].astype(np.float32)
        cover = top[..., 3:] / 255
        alpha = top[..., 3:] + under[..., 3:] * (1 - cover)
        share = np.divide(top[..., 3:], alpha, out=np.zeros_like(alpha), where=alpha > 0)
        colours = under[..., :3] + (top[..., :3] - under[..., :3]) * share
        canvas[outside] = np.rint(np.dstack([colours, alpha]))
    return canvas


Box = tuple[slice, ...]


def _overlap(
    corner: tuple[int, int], shape: Sequence[int], other: tuple[int, int], its: Sequence[int]
) -> tuple[Box, Box]:
    """Return the rows and columns that two boxes share, as each of them counts."""
    starts = np.array([corner[::-1], other[::-1]])
    low = starts.max(axis=0)
    high = np.maximum(np.add(starts, [shape[:2], its[:2]]).min(axis=0), low)
    first, second = (tuple(map(slice, low - start, high - start)) for start in starts)
    return first, second


def _painted(under: ArtLayer, top: ArtLayer) -> ArtLayer:
    paint = top.within(under.corner, under.image.shape).astype(np.float32) / 255
    colours = under.image[..., :3].astype(np.float32) / 255
    colours += (BLENDS[top.blend](colours, paint[..., :3]) - colours) * paint[..., 3:]
    image = np.dstack([np.rint(colours * 255).astype(np.uint8), under.image[..., 3]])
    return replace(under, image=image)


def _is_paper(layer: ArtLayer, width: int, height: int) -> bool:
    pixels = layer.within((0, 0), (height, width))
    return bool(pixels[0, 0, 3] == 255 and (pixels == pixels[0, 0]).all())


def _pixels(layers: Iterable[ArtLayer]) -> int:
    return sum(layer.image.size for layer in layers) // 4
