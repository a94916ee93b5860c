"""Photoshop's PSD and PSB, through psd-tools."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from psd_tools import PSDImage

from ...geometry.arrays import Floats, Picture
from ...geometry.rasters import crop
from ..info import check_size
from ..stills import to_picture
from .artwork import BLENDS, ArtLayer, Artwork, Unlayerable, artwork_of
from .pictures import with_alpha

_ALIASES = {"pass_through": "normal", "linear_dodge": "add"}
_WITH_PIXELS = ("pixel", "shape", "smartobject", "type")

# It logs each block of a file that it does not know, and newer files hold many.
logging.getLogger("psd_tools").setLevel(logging.ERROR)


def read_layers(path: Path) -> Artwork:
    document = _open(path)
    if not len(document):
        stack = [ArtLayer((path.stem,), with_alpha(to_picture(document.composite())), (0, 0))]
        return artwork_of(path, document.width, document.height, stack)
    return artwork_of(path, document.width, document.height, _stack(path, document, ()))


def read_merged(path: Path) -> Picture | None:
    merged = _open(path).topil()
    return None if merged is None else to_picture(merged)


def _open(path: Path) -> Any:
    document = PSDImage.open(path)
    check_size(path, *document.size)
    return document


def _stack(path: Path, group: Any, names: tuple[str, ...]) -> Iterator[ArtLayer]:
    since_base, base_shows = 0, True
    for layer in group:
        if not layer.clipping:
            since_base, base_shows = 0, layer.visible
        if layer.visible and base_shows:
            for each in _contents(path, layer, (*names, layer.name.rstrip("\0"))):
                yield replace(each, clipped_to=since_base) if layer.clipping else each
                since_base += 1


def _contents(path: Path, layer: Any, names: tuple[str, ...]) -> Iterator[ArtLayer]:
    blend = layer.blend_mode.name.lower()
    blend = _ALIASES.get(blend, blend)
    if blend not in BLENDS:
        raise Unlayerable(layer.name, f"has the blend mode {blend.replace('_', ' ')}")
    if layer.has_effects() or (layer.has_vector_mask() and layer.kind != "shape"):
        raise Unlayerable(layer.name, "has a layer style or a vector mask")
    if layer.is_group():
        inner = _stack(path, layer, names)
    elif layer.kind in _WITH_PIXELS or layer.has_pixels():
        check_size(path, *layer.size)
        image = layer.topil()
        pixels = np.array(image.convert("RGBA")) if image else np.zeros((0, 0, 4), np.uint8)
        inner = iter([ArtLayer(names, pixels, layer.offset)])
    else:
        raise Unlayerable(layer.name, "is an adjustment or a fill")
    opacity = layer.opacity * layer.fill_opacity / 255**2
    for each in inner:
        faded = each.faded(opacity * _mask_over(layer, each))
        yield faded if blend == "normal" else replace(faded, blend=blend)


def _mask_over(layer: Any, pixels: ArtLayer) -> Floats:
    mask = layer.mask
    if mask is None or mask.disabled:
        return np.ones(())
    outside, image = mask.background_color / 255, mask.topil()
    change = np.array(image.convert("L")) / 255 - outside if image else np.zeros((0, 0))
    left, top = pixels.corner[0] - mask.left, pixels.corner[1] - mask.top
    return np.asarray(outside + crop(change, left, top, *pixels.image.shape[1::-1]))
