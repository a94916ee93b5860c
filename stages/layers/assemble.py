"""From the easel back to frame pixels, so that the layers drawn in order are the cut-out."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Picture
from ..geometry.rasters import crop
from ..model.layer import Layer
from ..model.plan import TRUNK_LAYER
from .easel import Easel, window
from .regions import NOBODY, Box, Field, box_round, main_island, nearest
from .split import Stack

_MARGIN = 3  # px of the easel round each layer
_FAINTEST = 4  # of 255


def one_layer(cutout: Picture, easel: Easel, chain: str | None) -> Layer:
    image = window(cutout, easel.corner, easel.size)
    return Layer(TRUNK_LAYER, chain, image, easel.corner, image[..., 3] >= 128, 0)


def assemble_layers(
    cutout: Picture,
    easel: Easel,
    stack: Stack,
    mattes: Sequence[Field],
    colours: Sequence[Field],
    trunk_chain: str | None,
) -> list[Layer]:
    """Return the layers from back to front. Whatever shows of one has the cut-out's own colour."""
    layers = []
    labels = stack.labels[nearest(stack.labels != NOBODY)]
    clear = np.ones(easel.shape, np.float32)  # how much the nearer layers let through
    for index, limb in reversed(list(enumerate(stack.limbs))):
        corner, size = easel.frame_box(_box(easel, stack, mattes, index))
        own, bare, seen = (
            easel.give(_bytes(255 * each.astype(np.float32)), corner, size)
            for each in (mattes[index], clear, labels == index)
        )
        outline = crop(cutout[..., 3], *corner, *size)
        paint = easel.give(cv2.cvtColor(_bytes(colours[index]), cv2.COLOR_RGB2RGBA), corner, size)
        image = cv2.copyTo(paint, (bare < _FAINTEST).view(np.uint8), window(cutout, corner, size))
        alpha = cv2.multiply(own, _under(outline, bare), scale=1 / 255)
        image[..., 3] = _without_specks(alpha * (alpha >= _FAINTEST), bare)
        layers.append(
            Layer(
                name=stack.names[index],
                chain=limb.name if limb else trunk_chain,
                image=image,
                corner=corner,
                seen=(seen >= 128) & (outline >= 128),
                depth=limb.depth if limb else 0,
                copy_of=limb.chain.plan.twin if limb and limb.chain.made else None,
            )
        )
        clear *= 1 - mattes[index]
    return [layer for layer in layers[::-1] if layer.image[..., 3].any()]


def _box(easel: Easel, stack: Stack, mattes: Sequence[Field], index: int) -> Box:
    """Return the box round a layer. A made limb and its twin share one."""
    pair = [index] if (twin := stack.twin(index)) is None else [index, twin]
    shared = any(limb and limb.chain.made for limb in (stack.limbs[each] for each in pair))
    drawn = np.any([mattes[each] > 0 for each in (pair if shared else pair[:1])], axis=0)
    return box_round(drawn & (easel.image[..., 3] > 0), _MARGIN)


def _without_specks(alpha: NDArray[np.uint8], bare: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Return the alpha less the hidden crumbs that a ragged outline cuts off a layer."""
    solid = alpha >= 128
    crumbs = solid & ~main_island(solid) & (bare < _FAINTEST)
    return alpha * ~crumbs


def _under(outline: NDArray[np.uint8], bare: NDArray[np.uint8]) -> NDArray[np.uint8]:
    under, soft = outline.copy(), np.nonzero((outline > 0) & (outline < 255))
    under[soft] = _under_table()[outline[soft], bare[soft]]
    return under


@cache
def _under_table() -> NDArray[np.uint8]:
    """By the outline's alpha and what nearer layers let through: the alpha that makes up the rest.

    Two soft edges in one place would add up to a hard one. A hidden edge needs none, but it keeps
    a little, to be smooth when it is uncovered.
    """
    alpha, through = np.ogrid[0:1:256j, 0:1:256j]
    rest = alpha * through / np.maximum(1 - alpha * (1 - through), 1e-9)
    return _bytes(255 * np.maximum(rest, alpha**3))


def _bytes(values: Field) -> NDArray[np.uint8]:
    return np.rint(values).clip(0, 255).astype(np.uint8)
