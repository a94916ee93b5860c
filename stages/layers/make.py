"""From one frame's picture, mask and joints to its layers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Mask, Picture
from ..mask.pixel_art import is_pixel_art
from ..model.anatomy import Anatomy
from ..model.data import Point
from ..model.layer import Layer
from ..model.plan import TRUNK_LAYER
from .assemble import assemble_layers, one_layer
from .cutout import cut_out
from .easel import Easel
from .finish import crisp, faded, on_paper
from .layout import lay_out
from .mattes import layer_mattes
from .neighbours import Neighbour, mended
from .paint import paint_layers


def make_layers(
    picture: Picture,
    mask: NDArray[np.uint8],
    anatomy: Anatomy | None,
    *,
    cuts: Sequence[Sequence[Point]] = (),
    choke: float = 0,
    pixel_art: bool | None = None,
    regions: Mapping[str, Mask] = MappingProxyType({}),
    depths: Mapping[str, float] = MappingProxyType({}),
    neighbours: Sequence[Picture] = (),
) -> list[Layer]:
    """Return a frame's layers from back to front. With no anatomy there is one.

    `picture` is RGB or RGBA, and `mask` is its 8-bit mask. No layer grows across a cut.
    `regions` and `depths` go by layers' names. A region is what is seen of that layer, over the
    frame; it gives any chain a layer, and an empty one gives it none. `neighbours` are
    the pictures of nearby frames, nearest first. `pixel_art` is judged from the picture if None.
    """
    picture = on_paper(_with_alpha(picture), mask)
    cutout = cut_out(picture, mask, choke)
    easel = Easel.of(cutout, cuts)
    others = [Neighbour.of(easel, picture, _with_alpha(other)) for other in neighbours]
    if (whole := mended(cutout, picture, easel, others)) is not None:
        cutout, easel = whole, replace(easel, image=easel.take(whole))
    trunk_depth = depths.get(TRUNK_LAYER, 0)
    placed = {name: easel.take(region * np.uint8(255)) >= 128 for name, region in regions.items()}
    stack = lay_out(easel, anatomy, placed, depths) if anatomy else None
    trunk_chain = anatomy.skeleton.trunk.name if anatomy else None
    if stack is None:
        layers = [one_layer(cutout, easel, trunk_chain)]
    else:
        mattes = layer_mattes(easel, stack)
        colours = paint_layers(easel, stack, mattes, others)
        layers = assemble_layers(cutout, easel, stack, mattes, colours, trunk_chain)
    if pixel_art is None:
        pixel_art = bool(np.isin(mask[mask > 0], 255).all()) and is_pixel_art(picture, mask > 0)
    layers = (crisp if pixel_art else faded)(layers, picture, mask)
    return [replace(layer, depth=layer.depth + trunk_depth) for layer in layers]


def _with_alpha(picture: Picture) -> Picture:
    return cv2.cvtColor(picture, cv2.COLOR_RGB2RGBA) if picture.shape[2] == 3 else picture
