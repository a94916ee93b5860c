"""Keep a frame's layers consistent once a person has supplied or changed some."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...decode.art.artwork import ArtLayer, composite
from ...decode.bleed import bleed_colours
from ...geometry.arrays import Mask
from ...geometry.rasters import crop
from ...model.anatomy import Anatomy
from ...model.layer import Layer
from ..paint import FAR_SHADE

_BORDER = 4  # px of transparency round a layer
_SHADE = (FAR_SHADE, FAR_SHADE, FAR_SHADE, 1)

Box = tuple[int, int, int, int]  # left, top, width, height


def layer_of(name: str, chain: str | None, parts: Sequence[ArtLayer], depth: float) -> Layer:
    """Return these parts drawn together. What is seen of it is left for `restacked`."""
    left, top, width, height = _box_round(parts, _BORDER)
    image = bleed_colours(composite(parts, (left, top), (height, width)))
    return Layer(name, chain, image, (left, top), np.zeros((height, width), bool), depth)


def shaded_copy(layer: Layer, name: str, depth: float) -> Layer:
    image = np.rint(layer.image * _SHADE).astype(np.uint8)
    return replace(layer, name=name, chain=name, image=image, depth=depth, copy_of=layer.name)


def with_copies(layers: Sequence[Layer], anatomy: Anatomy) -> list[Layer]:
    """Add each merged limb that has no layer, as its twin in shade, behind all the rest."""
    layers, names = list(layers), {layer.name for layer in layers}
    for layer in layers[:]:
        twin = anatomy.plan.chains[layer.chain].twin if layer.chain else None
        if twin and twin not in names and anatomy.roles.get(twin) == "merged":
            layers.append(shaded_copy(layer, twin, min(each.depth for each in layers) - 1))
    return restacked(layers)


def restacked(layers: Sequence[Layer]) -> list[Layer]:
    """Sort layers by depth, give each copy and its twin one box, and work out what is seen."""
    boxed = {layer.name: layer for layer in sorted(layers, key=lambda layer: layer.depth)}
    for layer in layers:
        if layer.copy_of:
            box = _box_round([layer, boxed[layer.copy_of]], 0)
            boxed |= {name: _in_box(boxed[name], box) for name in (layer.name, layer.copy_of)}
    left, top, width, height = _box_round(layers, 0)
    covered: Mask = np.zeros((height, width), bool)
    for name, layer in reversed(boxed.copy().items()):
        x, y = layer.corner[0] - left, layer.corner[1] - top
        under = covered[y : y + layer.image.shape[0], x : x + layer.image.shape[1]]
        boxed[name] = replace(layer, seen=(layer.image[..., 3] >= 128) & ~under)
        under |= boxed[name].seen
    return list(boxed.values())


def _box_round(pictures: Sequence[ArtLayer | Layer], border: int) -> Box:
    low = np.min([each.corner for each in pictures], axis=0) - border
    high = np.max([np.add(each.corner, each.image.shape[1::-1]) for each in pictures], axis=0)
    (left, top), (width, height) = low.tolist(), (high + border - low).tolist()
    return left, top, width, height


def _in_box(layer: Layer, box: Box) -> Layer:
    left, top, width, height = box
    if (layer.corner, layer.image.shape[:2]) == ((left, top), (height, width)):
        return layer
    image = crop(layer.image, left - layer.corner[0], top - layer.corner[1], width, height)
    return replace(layer, image=bleed_colours(image), corner=(left, top))
