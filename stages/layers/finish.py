"""Layers are found on a solid, smooth cut-out. These give them the art's own look again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from ..geometry.arrays import Picture
from ..geometry.rasters import crop
from ..model.layer import Layer
from .easel import window
from .regions import nearest, opened

_HOLLOW = 0.4  # of the mask: line art leaves more than this transparent


def on_paper(picture: Picture, mask: NDArray[np.uint8]) -> Picture:
    """Return RGBA in which line art with a transparent inside is drawn on white."""
    inside = mask == 255
    if (inside & (picture[..., 3] == 0)).sum() <= _HOLLOW * inside.sum():
        return picture
    papered, ink = picture.copy(), picture[inside].astype(np.float32)
    papered[inside] = np.rint(255 + (ink - 255) * ink[:, 3:] / 255)
    papered[inside, 3] = 255
    return papered


def faded(layers: Sequence[Layer], picture: Picture, mask: NDArray[np.uint8]) -> list[Layer]:
    """Return the layers as translucent as the picture is, where the mask made it solid."""
    alpha = picture[..., 3]
    faint = (alpha > 0) & (mask > alpha)
    if not faint.any() or not opened(faint, 1).any():
        return list(layers)
    shares = np.where(faint, alpha / np.maximum(mask, 1), 1).astype(np.float32)
    result = []
    for layer in layers:
        own, image = crop(1 - shares, *layer.corner, *layer.seen.shape[::-1]), layer.image.copy()
        # What is hidden of a layer is as faint as the nearest part that is seen.
        guide = cv2.erode(layer.seen.view(np.uint8), np.ones((5, 5), np.uint8)) > 0
        if guide.any():
            own = np.where(layer.seen, own, own[nearest(guide)])
        image[..., 3] = np.rint(image[..., 3] * (1 - own))
        result.append(replace(layer, image=image))
    return result


def crisp(layers: Sequence[Layer], picture: Picture, mask: NDArray[np.uint8]) -> list[Layer]:
    """Return layers with hard edges and the art's colours, which together are the art exactly."""
    solid = mask >= 128
    palette = np.unique(picture[solid, :3], axis=0)
    alphas = np.array([_in_frame(each.image[..., 3], each, mask.shape) for each in layers])
    seen = np.array([_in_frame(each.seen, each, mask.shape) for each in layers])
    drawn = solid & (seen | (alphas >= 128) | ((alphas == alphas.max(axis=0)) & (alphas > 0)))
    # No pixel is a mixture, so a layer takes none from those behind it.
    drawn[1:] &= seen[1:] | ~np.logical_or.accumulate(seen)[:-1]
    result, colours = [], KDTree(palette)
    for index, layer in enumerate(layers):
        size = layer.image.shape[1], layer.image.shape[0]
        shown = crop(drawn[index] & ~drawn[index + 1 :].any(axis=0), *layer.corner, *size)
        image = window(picture, layer.corner, size)
        image[~shown, :3] = palette[colours.query(layer.image[~shown, :3])[1]]
        image[..., 3] = crop(drawn[index], *layer.corner, *size) * np.uint8(255)
        result.append(replace(layer, image=image, seen=shown))
    return [layer for layer in result if layer.image[..., 3].any()]


def _in_frame(pixels: NDArray[Any], layer: Layer, shape: tuple[int, ...]) -> NDArray[Any]:
    return crop(pixels, -layer.corner[0], -layer.corner[1], shape[1], shape[0])
