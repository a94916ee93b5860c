"""Putting draw lists on a canvas, and getting pictures off it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..pictures import Pixels
from ..runtime.draws import Clip, Draw, Points, Triangles, bounds
from ..spine import BLEND_MODES
from . import kernels
from .textures import Texture

Canvas = NDArray[np.float32]  # (height, width, 4), premultiplied, 0 to 1
IDENTITY = ((1, 0, 0), (0, 1, 0))
UNCLIPPED = np.empty((0, 0), np.float32)


@dataclass(frozen=True)
class Layer:
    """The part of a larger picture that something covers, and where its top left lies."""

    x: int
    y: int
    pixels: Canvas

    @property
    def box(self) -> tuple[slice, slice]:
        """Its rows and columns in the larger picture."""
        height, width = self.pixels.shape[:2]
        return slice(self.y, self.y + height), slice(self.x, self.x + width)


def draw(
    canvas: NDArray[Any],
    draws: Sequence[Draw],
    textures: Mapping[str, Texture],
    to_pixels: ArrayLike = IDENTITY,
) -> None:
    """Draw on a canvas, or on an opaque uint8 RGB picture. `to_pixels` is (2, 3)."""
    if (canvas.dtype, canvas.shape[2:]) not in ((np.float32, (4,)), (np.uint8, (3,))):
        raise ValueError(f"cannot draw on {canvas.dtype} {canvas.shape}")
    placed = [each.transformed(to_pixels) for each in draws]
    layer = _blank_layer(placed, canvas.shape[1], canvas.shape[0])
    if canvas.dtype == np.uint8:
        layer.pixels[..., :3] = canvas[layer.box] * kernels.BYTE
        layer.pixels[..., 3] = 1
    else:
        layer.pixels[...] = canvas[layer.box]
    _fill(layer, placed, textures)
    canvas[layer.box] = _bytes(layer.pixels)[..., :3] if canvas.dtype == np.uint8 else layer.pixels


def draw_layer(
    draws: Sequence[Draw],
    textures: Mapping[str, Texture],
    to_pixels: ArrayLike,
    size: tuple[int, int],
) -> Layer:
    """Draw on a transparent picture of this width and height, and return the box covered."""
    placed = [each.transformed(to_pixels) for each in draws]
    layer = _blank_layer(placed, *size)
    _fill(layer, placed, textures)
    return layer


def _blank_layer(placed: Sequence[Draw], width: int, height: int) -> Layer:
    box = np.clip(bounds([placed]), 0, (width, height, width, height))
    (left, top), (right, bottom) = np.floor(box[:2]), np.ceil(box[2:])
    shape = int(max(bottom - top, 0)), int(max(right - left, 0)), 4
    return Layer(int(left), int(top), np.zeros(shape, np.float32))


def _fill(layer: Layer, placed: Iterable[Draw], textures: Mapping[str, Texture]) -> None:
    clip, coverage = None, UNCLIPPED
    for each in placed:
        if not (each.colour[3] and len(each.triangles) and layer.pixels.size):
            continue
        if each.clip and not (clip and _same(each.clip, clip)):
            clip, coverage = each.clip, _coverage(each.clip, layer)
        if each.uvs.shape != each.vertices.shape or not np.isfinite(each.uvs).all():
            raise ValueError(f"slot {each.slot} needs a finite uv for each vertex")
        texture = textures[each.page]
        kernels.fill_triangles(
            layer.pixels,
            _plain(each.vertices - (layer.x, layer.y), np.float64),
            _plain(each.uvs * texture.size, np.float64),
            _checked(each.triangles, len(each.vertices)),
            (texture.texels, texture.inked, texture.size, texture.premultiplied, texture.nearest),
            _tints(tuple(each.colour), each.dark and tuple(each.dark)),
            BLEND_MODES.index(each.blend),
            coverage if each.clip else UNCLIPPED,
        )


@lru_cache(maxsize=64)
def _tints(colour: tuple[float, ...], dark_colour: tuple[float, ...] | None) -> NDArray[np.float32]:
    """White texels take the light colour and black ones the dark: (2, 4)."""
    *light, alpha = colour
    dark = np.array([*(dark_colour or (0, 0, 0)), 0])
    return (alpha * np.array([(*light, 1) - dark, dark])).astype(np.float32)


def _same(one: Clip, other: Clip) -> bool:
    return one.inverse == other.inverse and np.array_equal(one.polygon, other.polygon)


def _coverage(clip: Clip, layer: Layer) -> NDArray[np.float32]:
    polygon = _plain(clip.polygon - (layer.x, layer.y), np.float64)
    inside = kernels.polygon_coverage(polygon, *layer.pixels.shape[:2])
    return 1 - inside if clip.inverse else inside


def _plain(array: ArrayLike, dtype: type) -> NDArray[Any]:
    """Each other layout or type would have the kernels compiled again."""
    plain: NDArray[Any] = np.ascontiguousarray(array, dtype)
    return plain if plain.flags.writeable else plain.copy()


def _checked(triangles: Triangles, count: int) -> Triangles:
    """The kernels do not check their indices."""
    triangles = _plain(triangles, np.intp).reshape(-1, 3)
    if triangles.size and not 0 <= triangles.min() <= triangles.max() < count:
        raise ValueError(f"a triangle names a vertex outside 0 to {count - 1}")
    return triangles


def interpolate(
    canvas: NDArray[np.float32], vertices: Points, triangles: Triangles, values: ArrayLike
) -> None:
    """Spread one number per vertex over the pixels that `draw` would cover: (height, width)."""
    numbers = _plain(values, np.float64).reshape(len(vertices))
    kernels.fill_values(
        canvas, _plain(vertices, float), _checked(triangles, len(vertices)), numbers
    )


def to_rgba(canvas: Canvas) -> Pixels:
    """Return straight alpha, as a PNG holds it."""
    pixels = np.zeros(canvas.shape, np.uint8)
    kernels.unpremultiply(_plain(canvas, np.float32).reshape(-1, 4), pixels.reshape(-1, 4))
    return pixels


def over(canvas: Canvas, background: Sequence[int]) -> Pixels:
    """Return RGB, on a background colour given as bytes."""
    behind = np.array(background[:3], np.float32) * kernels.BYTE
    return _bytes(canvas[..., :3] + (1 - canvas[..., 3:]) * behind)


def _bytes(values: NDArray[np.float32]) -> Pixels:
    return np.clip(values * 255 + 0.5, 0, 255).astype(np.uint8)
