"""From one frame's picture, mask and joints to its layers."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Picture
from ..model.anatomy import Anatomy
from ..model.data import Point
from ..model.layer import Layer
from ..model.plan import TRUNK_LAYER
from .assemble import assemble_layers
from .cutout import cut_out
from .easel import Easel, crop_to
from .limbs import trace_limb
from .mattes import layer_mattes
from .paint import FAR_SHADE, paint_layers
from .split import split_subject
from .trunk import trunk_shape


def make_layers(
    picture: Picture,
    mask: NDArray[np.uint8],
    anatomy: Anatomy | None,
    *,
    cuts: Sequence[Sequence[Point]] = (),
    choke: float = 0,
) -> list[Layer]:
    """Return a frame's layers from back to front. With no anatomy there is one.

    `picture` is RGB or RGBA, and `mask` is its 8-bit mask.
    """
    if picture.shape[2] == 3:
        picture = cv2.cvtColor(picture, cv2.COLOR_RGB2RGBA)
    cutout = cut_out(picture, mask)
    easel = Easel.of(cutout, cuts)
    chains = anatomy.skeleton.chains[1:] if anatomy else ()
    limbs = [
        trace_limb(easel, anatomy, c, c.plan.depth) for c in chains if c.plan.depth is not None
    ]
    if not limbs:
        image = crop_to(cutout, easel.corner, easel.size)
        chain = anatomy.skeleton.trunk.name if anatomy else None
        return [Layer(TRUNK_LAYER, chain, image, easel.corner, image[..., 3] > 0, 0)]
    trunk = trunk_shape(easel, anatomy, limbs, np.zeros(easel.shape, bool))
    stack = split_subject(easel, trunk, limbs)
    mattes = layer_mattes(easel, stack)
    colours = paint_layers(easel, stack, mattes)
    layers = assemble_layers(cutout, easel, stack, mattes, colours, anatomy.skeleton.trunk.name)
    for layer in layers[:]:
        twin = anatomy.plan.chains.get(anatomy.plan.chains[layer.chain].twin or "")
        if twin and anatomy.roles.get(twin.name) == "merged":
            shaded = (layer.image * (*[FAR_SHADE] * 3, 1)).astype(np.uint8)
            named = replace(layer, name=twin.name, chain=twin.name, copy_of=layer.name)
            layers.append(replace(named, image=shaded, seen=layer.seen & False, depth=twin.depth))
    return sorted(layers, key=lambda layer: layer.depth)
