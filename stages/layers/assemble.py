"""From the easel back to frame pixels, so that the layers drawn in order are the cut-out."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Picture
from ..model.layer import Layer
from ..model.plan import TRUNK_LAYER
from .easel import Easel, crop_to
from .regions import Field, box_round
from .split import Stack

_MARGIN = 3  # px of the easel round each layer
_FAINTEST = 6  # of 255


def assemble_layers(
    cutout: Picture,
    easel: Easel,
    stack: Stack,
    mattes: Sequence[Field],
    colours: Sequence[Field],
    trunk_chain: str,
) -> list[Layer]:
    """Return the layers from back to front. Whatever shows of one has the cut-out's own colour."""
    layers = []
    alphas = [_bytes(255 * matte) for matte in _sealed(mattes)]
    clear = np.ones(easel.shape, np.float32)
    for index, matte in reversed(list(enumerate(_sealed(mattes)))):
        limb = stack.limbs[index]
        corner, size = easel.frame_box(box_round((matte > 0) & (easel.image[..., 3] > 0), _MARGIN))
        image = crop_to(cutout, corner, size, cv2.BORDER_REPLICATE)
        outline = crop_to(cutout[..., 3], corner, size)
        own, bare = (
            easel.give(each, corner, size) for each in (alphas[index], _bytes(255 * clear))
        )
        paint = easel.give(_bytes(colours[index]), corner, size)
        colour = cv2.copyTo(paint, (bare < _FAINTEST).view(np.uint8), image[..., :3].copy())
        alpha = cv2.multiply(own, _under(outline, bare), scale=1 / 255)
        alpha[alpha < _FAINTEST] = 0
        seen = (cv2.multiply(own, bare, scale=1 / 255) >= 128) & (outline > 0)
        name, chain = (limb.name, limb.name) if limb else (TRUNK_LAYER, trunk_chain)
        image = np.dstack([colour, alpha])
        layers.append(Layer(name, chain, image, corner, seen, limb.depth if limb else 0))
        clear *= 1 - matte
    return layers[::-1]


def _sealed(mattes: Sequence[Field]) -> list[Field]:
    return list(mattes)


def _under(outline: NDArray[np.uint8], bare: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Return the alpha that brings what nearer layers drew up to the outline's, and no further."""
    alpha, through = np.ogrid[0:1:256j, 0:1:256j]
    table = _bytes(255 * alpha * through / np.maximum(1 - alpha * (1 - through), 1e-9))
    under, soft = outline.copy(), (outline > 0) & (outline < 250)
    under[soft] = table[outline[soft], bare[soft]]
    return under


def _bytes(values: Field) -> NDArray[np.uint8]:
    return np.rint(values).clip(0, 255).astype(np.uint8)
