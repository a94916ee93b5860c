"""Lift the subject off its background, with soft edges that hold none of the background."""

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Mask, Picture

_SOFTNESS = 0.7  # px, the blur of a hard mask's edge
_FAINTEST = 12  # of 255; less than this is left out, so that outlines stay tight
_FRINGE = 2  # px inside the mask that may hold background
_LEAST_CONTRAST = 20.0  # levels; nearer the background than this, a mixture cannot be judged
# Cleaning repaints pixels that the mask calls opaque. It stops short of this loss of fidelity.
_LEAST_PSNR = 36.0


def cut_out(picture: Picture, mask: NDArray[np.uint8]) -> Picture:
    """Return straight RGBA, with the subject's colours bled under every transparent pixel.

    `picture` is RGBA, so that what was never there is not taken for background.
    """
    solid = mask >= 128
    alpha = _soft_alpha(mask)
    colour = picture[..., :3].astype(np.float32)
    core = _eroded(solid, _FRINGE)
    # A thin leg has no core, so its own middle stands in.
    core |= _eroded(solid, 1) & _eroded(~core, 2 * _FRINGE)
    core |= solid & _eroded(~core, 2 * _FRINGE)
    inner = _spread(colour, core)
    opaque = mask == 255
    backdrop = _eroded(mask == 0, 1) & (picture[..., 3] == 255)
    if backdrop.any() and opaque.any():
        change = _stain(colour, inner, _spread(colour, backdrop)) * (opaque & ~core)[..., None]
        allowed = 255**2 / 10 ** (_LEAST_PSNR / 10) * 3 * opaque.sum()
        colour -= change * min(np.sqrt(allowed / max(np.square(change).sum(), 1)), 1)
    own = (mask.astype(np.float32)[..., None] / 255) ** 2
    colour = inner + (colour - inner) * own
    return np.dstack([np.rint(colour).clip(0, 255).astype(np.uint8), alpha])


def nearest(known: Mask) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the row and column of the known pixel that is nearest to each pixel."""
    _, labels = cv2.distanceTransformWithLabels(
        (~known).astype(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    rows, columns = np.nonzero(known)
    return rows[labels - 1], columns[labels - 1]


def _soft_alpha(mask: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Keep a soft mask as it is, and feather a hard one outwards."""
    hard = (mask == 255) & ~_eroded(mask > 0, 1)
    feathered = cv2.GaussianBlur((mask >= 128).astype(np.uint8) * 255, (0, 0), _SOFTNESS)
    beside_hard = ~_eroded(~hard, 2) & (mask == 0)
    alpha = np.where(beside_hard, cv2.multiply(feathered, 1.3), mask)
    alpha[alpha < _FAINTEST] = 0
    _, labels = cv2.connectedComponents((alpha > 0).astype(np.uint8))
    return np.where(labels == np.bincount(labels[mask >= 128]).argmax(), alpha, 0)


def _stain(
    colour: NDArray[np.float32], inner: NDArray[np.float32], outer: NDArray[np.float32]
) -> NDArray[np.float32]:
    """The part of each colour that lies on the way from the subject's to the background's."""
    towards = outer - inner
    contrast = np.square(towards).sum(axis=-1, keepdims=True) + _LEAST_CONTRAST**2
    share = ((colour - inner) * towards).sum(axis=-1, keepdims=True) / contrast
    return share.clip(0, 1) * towards


def _spread(colour: NDArray[np.float32], known: Mask) -> NDArray[np.float32]:
    return cv2.blur(colour[nearest(known)], (3, 3))


def _eroded(mask: Mask, radius: int) -> Mask:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
    return cv2.erode(mask.astype(np.uint8), disc) > 0
