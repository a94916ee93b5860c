"""From one frame's picture, mask and joints to its layers."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Mask, Picture, Points
from ..geometry.distance import distance_to
from ..model.anatomy import Anatomy
from ..model.data import Point
from ..model.layer import Layer
from ..model.plan import TRUNK_LAYER
from .cutout import cut_out, nearest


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
    shown = cutout[..., 3] > 0
    if anatomy is None:
        return [_cropped(Layer(TRUNK_LAYER, None, cutout, (0, 0), shown, 0))]
    skeleton = anatomy.skeleton
    inside = distance_to(~shown)
    limbs = [c for c in skeleton.chains[1:] if c.plan.depth is not None]
    lines = [_line(shown, skeleton.joints(c)) for c in limbs]
    rest = np.any([_line(shown, skeleton.joints(c)) for c in skeleton.chains if c not in limbs], 0)
    away = [distance_to(rest) - inside[nearest(rest)], *map(distance_to, lines)]
    labels = np.where(shown, np.argmin(away, axis=0), -1)
    trunk = _main(labels == 0)
    layers, taken = [], np.zeros_like(shown)
    for index, (chain, line) in enumerate(zip(limbs, lines, strict=True), 1):
        seen = labels == index
        radius = np.median(inside[seen & line]) if (seen & line).any() else 3
        whole = _main(seen | (shown & (away[index] <= 1.3 * radius + 1)) | line)
        image = np.dstack([cutout[..., :3], np.maximum(cutout[..., 3] * whole, line)])
        layer = _cropped(
            Layer(chain.name, chain.name, image, (0, 0), seen & whole, chain.plan.depth)
        )
        layers.append(layer)
        taken |= whole
        twin = anatomy.plan.chains.get(chain.plan.twin or "")
        if twin and anatomy.roles.get(twin.name) == "merged":
            shaded = (layer.image * (0.7, 0.7, 0.7, 1)).astype(np.uint8)
            named = replace(layer, name=twin.name, chain=twin.name, copy_of=chain.name)
            layers.append(replace(named, image=shaded, seen=layer.seen & False, depth=twin.depth))
    whole = _main(trunk | (shown & ~taken))
    image = np.dstack([cutout[..., :3], cutout[..., 3] * whole])
    layers.append(_cropped(Layer(TRUNK_LAYER, skeleton.trunk.name, image, (0, 0), whole, 0)))
    return sorted(layers, key=lambda layer: layer.depth)


def _line(like: Mask, joints: Points) -> Mask:
    blank = np.zeros(like.shape, np.uint8)
    return cv2.polylines(blank, [np.rint(joints).astype(np.int32)], False, 1, 2) > 0


def _main(region: Mask) -> Mask:
    _, labels = cv2.connectedComponents(region.astype(np.uint8), connectivity=4)
    return labels == np.bincount(labels[region]).argmax()


def _cropped(layer: Layer) -> Layer:
    x, y, width, height = cv2.boundingRect(layer.image[..., 3])
    x0, y0 = max(x - 4, 0), max(y - 4, 0)
    box = np.s_[y0 : y + height + 4, x0 : x + width + 4]
    return replace(layer, image=layer.image[box], seen=layer.seen[box], corner=(x0, y0))
