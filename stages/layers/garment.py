"""A skirt or a coat: one piece across both legs, which ends at a hem."""

from collections.abc import Sequence

import numpy as np

from ..geometry.arrays import Mask
from .barrel import Barrel
from .easel import Easel
from .limbs import Limb
from .regions import grown, joined_to, opened, pixel_centres, union
from .ribbon import length_of

_HEMS = (0.25, 0.95)  # of the legs' length below their tops
_STEP = 0.06  # of the legs' length: the outline narrows within this
_NARROWING = 0.74  # of the width above the hem, at most, below it
_SHEER = 0.66  # the same, where the legs could fill all that is above


def find_garment(easel: Easel, barrel: Barrel, limbs: Sequence[Limb]) -> Mask:
    """Return what an upright body wears over its legs, if anything.

    Going down from the hips, the outline is one run that holds every leg until, at the hem, it
    suddenly narrows or parts. Trousers part early, and narrow slowly.
    """
    none = np.zeros(easel.shape, bool)
    legs = [limb for limb in limbs if limb.chain.role == "leg"]
    if not legs:
        return none
    top, foot = (np.mean([leg.joints[end] for leg in legs], axis=0) for end in (0, -1))
    length = max(float(np.hypot(*(foot - top))), 1)
    if length < 0.7 * max(length_of(leg.joints) for leg in legs):
        return none  # sitting or crouching
    levels = np.rint((pixel_centres(easel.shape) - top) @ (foot - top) / length).astype(int)
    arms = union(easel.shape, (limb.region for limb in limbs if limb.chain.role == "arm"))
    ribbons = union(easel.shape, (leg.region for leg in legs))
    slender = min(leg.slender for leg in legs)
    below = joined_to(opened(easel.solid & ~arms, 0.5 * slender), ribbons) | ribbons
    below &= (levels >= 0) & (levels < 1.2 * length)

    def widths(region: Mask) -> np.ndarray:
        return np.bincount(levels[region], minlength=int(1.2 * length) + 2)

    # A disc wider than any leg fits only in what spans two.
    broad = grown(opened(below | (easel.solid & (levels < 0)), 1.9 * slender), 0.6 * slender)
    width, step = widths(below), max(round(_STEP * length), 2)
    spanned = widths(joined_to(broad, barrel.region) & below) > 0.7 * width
    spare = widths(below & ~grown(ribbons, 1))
    hems = np.arange(max(round(_HEMS[0] * length), step), round(_HEMS[1] * length))
    hems = hems[(np.cumsum(spanned) > 0.9 * np.arange(1, len(spanned) + 1))[hems - step]]
    narrowing = width[hems + step] / np.maximum(width[hems - step], 1)
    flares = spare[hems - step] > 0.2 * width[hems - step]
    plain = narrowing < np.where(flares, _NARROWING, _SHEER * (hems < 0.8 * length))
    if not plain.any():
        return none
    hems, narrowing = hems[plain], narrowing[plain]
    hem = hems[narrowing.argmin()]
    return joined_to(easel.solid & ~arms & (levels >= 0) & (levels < hem - step / 2), ribbons)
