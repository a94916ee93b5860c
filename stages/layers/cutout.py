"""Lift the subject off its background, with soft edges that hold none of the background."""

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Mask, Picture
from ..geometry.distance import distance_to
from .regions import Field, box_round, grown, joined_to, opened

_SOFTNESS = 0.7  # px, the blur of a hard mask's edge
_FAINTEST = 12  # of 255; less than this is left out, so that outlines stay tight
_FRINGE = 2  # px inside the mask that may hold background, at least
_FRINGE_SHARE = 0.004  # of the subject's long side, if that is more
_LEAST_CONTRAST = 20.0  # levels; nearer the background than this, a mixture cannot be judged
_PLAINLY = 0.7  # a pixel with this share of background is not the subject's
# Cleaning the opaque pixels of a tight mask stops short of this loss of fidelity.
_LEAST_PSNR = 36.0


def cut_out(picture: Picture, mask: NDArray[np.uint8], choke: float = 0) -> Picture:
    """Return straight RGBA, with the subject's colours bled under every transparent pixel.

    `picture` is RGBA, so that what was never there is not taken for background. `choke` moves
    the edge inwards by that many pixels, but parts no thin limb, and lifts the limit on cleaning.
    """
    fringe = max(_FRINGE, round(_FRINGE_SHARE * max(cv2.boundingRect(mask)[2:])))
    rows, columns = box = box_round(mask > 0, 3 * fringe)
    backdrop = _eroded(mask[box] == 0, 1) & (picture[box][..., 3] == 255)
    kept = _choked(mask[box], choke) if choke else mask[box]
    cut = _cleaned(picture[box], kept, backdrop, fringe, 0 if choke else _LEAST_PSNR)
    top, bottom = rows.start, mask.shape[0] - rows.stop
    left, right = columns.start, mask.shape[1] - columns.stop
    return cv2.copyMakeBorder(cut, top, bottom, left, right, cv2.BORDER_REPLICATE)


def _cleaned(
    picture: Picture, mask: NDArray[np.uint8], backdrop: Mask, fringe: int, least_psnr: float
) -> Picture:
    solid = mask >= 128
    core = _eroded(solid, fringe)
    # A thin leg has no core, so its own middle stands in.
    core |= _eroded(solid, 1) & _eroded(~core, 2 * fringe)
    core |= solid & _eroded(~core, 2 * fringe)
    cut = _spread(picture, core)
    rim = np.nonzero((mask > 0) & ~(core & (mask == 255)))
    colour, inner = (each[rim][:, :3].astype(np.float32) for each in (picture, cut))
    opaque = mask == 255
    if backdrop.any() and opaque.any():
        share, towards = _mixture(colour, inner, _spread(picture, backdrop)[rim][:, :3])
        stain = share * towards
        allowed = 255**2 / 10 ** (least_psnr / 10) * 3 * np.count_nonzero(opaque)
        counted = opaque[rim]
        # Where plain background alone is past the limit, the mask is loose and its rim no guide.
        if np.square(stain[counted & (share[:, 0] > _PLAINLY)]).sum() < allowed:
            stain[counted] = _within(stain[counted], allowed)
        colour -= stain
    own = (mask[rim].astype(np.float32)[:, None] / 255) ** 2
    # A cut-out's partial alpha is straight: that colour holds no background.
    alpha = picture[..., 3][rim]
    straight = (alpha > 0) & (alpha < 255) & (mask[rim] >= alpha)
    own[straight], colour[straight] = 1, picture[rim][straight, :3]
    cut = cv2.copyTo(np.ascontiguousarray(picture), core.view(np.uint8), cut)
    cut[*rim, :3] = np.rint(inner + (colour - inner) * own).clip(0, 255)
    cut[..., 3] = _soft_alpha(mask)
    return cut


def _choked(mask: NDArray[np.uint8], choke: float) -> NDArray[np.uint8]:
    """Return the mask eroded by a distance, or by half its thickness where that is less."""
    solid = mask >= 128
    inside, thick = distance_to(~solid), opened(solid, 2 * choke)
    thin = joined_to(solid & ~thick, ~grown(thick, choke))
    reach = np.ones((2 * int(2 * choke) + 3,) * 2, np.uint8)
    thickness = cv2.dilate(inside * thin, reach)
    kept = (inside - np.where(thickness > 0, np.minimum(choke, thickness / 2), choke)).clip(0, 1)
    return np.rint(mask * kept).astype(np.uint8)


def _soft_alpha(mask: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Keep a soft mask as it is, and feather a hard one outwards."""
    hard = (mask == 255) & ~_eroded(mask > 0, 1)
    feathered = cv2.GaussianBlur((mask >= 128) * np.uint8(255), (0, 0), _SOFTNESS)
    beside_hard = ~_eroded(~hard, 2) & (mask == 0)
    alpha = np.where(beside_hard, cv2.multiply(feathered, 1.3), mask)
    alpha *= alpha >= _FAINTEST
    _, labels = cv2.connectedComponents(alpha)
    return alpha * (labels == np.bincount(labels[mask >= 128]).argmax())


def _mixture(colour: Field, inner: Field, outer: Picture) -> tuple[Field, Field]:
    """Return how far each colour lies from the subject's to the background's, and that way."""
    towards = outer - inner
    contrast = np.square(towards).sum(axis=-1, keepdims=True) + _LEAST_CONTRAST**2
    share = ((colour - inner) * towards).sum(axis=-1, keepdims=True) / contrast
    return share.clip(0, 1), towards


def _within(stain: Field, allowed: float) -> Field:
    """Return as much of (k, 3) stains as a sum of squares allows. Hue shows most, so goes first."""
    grey = np.broadcast_to(stain.mean(axis=1, keepdims=True), stain.shape)
    kept = np.zeros_like(stain)
    for part in (stain - grey, grey):
        size = float(np.square(part).sum())
        kept += part * min(np.sqrt(max(allowed, 0) / max(size, 1)), 1)
        allowed -= size
    return kept


def _spread(picture: Picture, known: Mask) -> Picture:
    """Return each unknown pixel's nearest known colour, a little blurred."""
    shore = known & ~_eroded(known, 1)
    if not shore.any():
        return picture.copy()
    _, labels = cv2.distanceTransformWithLabels(
        (~shore).view(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    # Labels count the shore's pixels in reading order, from 1.
    colours = np.pad(picture[shore].view(np.uint32)[:, 0], (1, 0))
    return cv2.blur(colours.take(labels)[..., None].view(np.uint8), (3, 3))


def _eroded(mask: Mask, radius: int) -> Mask:
    if radius > 2 * _FRINGE:  # a kernel's cost grows with its area
        return cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 5) > radius
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
    return cv2.erode(mask.view(np.uint8), disc) > 0
