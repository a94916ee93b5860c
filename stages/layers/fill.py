"""Colour for hidden pixels: a smooth fill, and texture copied in patches."""

import math

import cv2
import numpy as np

from ..geometry.arrays import Mask
from ..geometry.distance import distance_to
from .regions import Field, blurred, local_mean

_FLOOR = 16  # levels
_SEARCH = 3  # patches: how far away a source may lie


def membrane(values: Field, known: Mask) -> Field:
    """Return (h, w, c) values, continued smoothly from the known pixels by push-pull."""
    weight = known.astype(np.float32)[..., None]
    return np.where(known[..., None], values, _push_pull(values * weight, weight))


def _push_pull(weighted: Field, weight: Field) -> Field:
    if max(weight.shape) <= 2:
        mean = weighted.sum(axis=(0, 1)) / max(float(weight.sum()), 1e-12)
        return np.broadcast_to(mean, weighted.shape).astype(np.float32)
    coarse = _push_pull(*(np.atleast_3d(cv2.pyrDown(each)) for each in (weighted, weight)))
    trust = (3 * weight).clip(0, 1)
    here = weighted / np.maximum(weight, 1e-12)
    return trust * here + (1 - trust) * np.atleast_3d(
        cv2.pyrUp(coarse, dstsize=weight.shape[1::-1])
    )


def graft(colour: Field, known: Mask, donor: Field, shared: Mask, reach: float = math.inf) -> Field:
    """Return the donor's texture outside what is known, tinted to meet it without a seam.

    The tint is learnt where both are known, which is `shared`. It fades over `reach` px.
    """
    if not shared.any():
        return np.where(known[..., None], colour, donor)
    # As logarithms, an offset is a gain. The floor keeps the ratio of two blacks near 1.
    own, given = (np.log(each.clip(0) + _FLOOR) for each in (colour, donor))
    gain = local_mean(own - given, shared, 1.5)
    gain = membrane(gain, shared) * np.exp(-distance_to(shared) / reach)[..., None]
    return np.where(known[..., None], colour, np.exp(given + gain) - _FLOOR)


def patch_fill(colour: Field, known: Mask, hole: Mask, size: int) -> Field:
    """Return the picture with a hole filled from its rim inwards by the best matching patches.

    `size` is a patch's radius. Broad shading comes from the smooth fill, so a patch from a
    lighter place does not show.
    """
    smooth = membrane(colour, known)
    square = np.ones((2 * size + 1,) * 2, np.uint8)
    sources = cv2.erode(known.astype(np.uint8), square, borderValue=0) > 0
    if not sources.any() or not hole.any():
        return smooth
    filled = cv2.copyMakeBorder(smooth, *(size,) * 4, cv2.BORDER_REPLICATE)
    original, trust = filled.copy(), np.pad(known, size).astype(np.float32)
    bell = np.hanning(2 * size + 3)[1:-1].astype(np.float32)
    window = np.outer(bell, bell)[..., None]
    total, cover = np.zeros_like(filled), np.zeros_like(filled[..., :1])
    from_known, from_sources = distance_to(known), distance_to(sources)
    rows, columns = np.nonzero(
        cv2.dilate(hole.astype(np.uint8), square[:size, :size])[::size, ::size]
    )
    for y, x in sorted(zip(rows * size, columns * size, strict=True), key=lambda p: from_known[p]):
        reach = _SEARCH * size + int(from_sources[y, x])
        y0, x0 = max(y - reach, 0), max(x - reach, 0)
        allowed = sources[y0 : y + reach + 1, x0 : x + reach + 1]
        area = original[
            y0 : y0 + allowed.shape[0] + 2 * size, x0 : x0 + allowed.shape[1] + 2 * size
        ]
        here = np.s_[y : y + 2 * size + 1, x : x + 2 * size + 1]
        errors = np.where(allowed, cv2.matchTemplate(area, filled[here], cv2.TM_SQDIFF), np.inf)
        dy, dx = np.unravel_index(errors.argmin(), errors.shape)
        total[here] += window * area[dy : dy + 2 * size + 1, dx : dx + 2 * size + 1]
        cover[here] += window
        fresh = (trust[here] == 0)[..., None] & (cover[here] > 0)
        filled[here] = np.where(fresh, total[here] / cover[here], filled[here])
    inner = np.s_[size:-size, size:-size]
    painted = cover[inner][..., 0] > 0
    donor = np.where(painted[..., None], (total / np.maximum(cover, 1e-9))[inner], smooth)
    broad = size / 2
    return np.where(
        known[..., None], colour, blurred(smooth, broad) + donor - blurred(donor, broad)
    )
