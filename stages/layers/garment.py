"""A skirt or a coat: one piece across both legs, which ends at a hem."""

from collections.abc import Sequence

import numpy as np

from ..geometry.arrays import Mask, Points
from .barrel import Barrel
from .easel import Easel
from .limbs import Limb
from .regions import grown, joined_to, opened, pixel_centres, sample, strokes, union
from .ribbon import length_of

_HEMS = (0.25, 0.9)  # of the legs' length below their tops
_STEP = 0.06  # of the legs' length: the outline narrows within this
_NARROWING = 0.74  # of the width above the hem, at most, below it
_FLESH = 1.4  # slender radii from a leg's bones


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
    radii = [float(np.quantile(leg.ribbon.radii, 0.2)) for leg in legs]
    slender = min(radii)
    below = joined_to(opened(easel.solid & ~arms, 0.5 * slender), ribbons) | ribbons
    below &= (levels >= 0) & (levels < 1.2 * length)

    def widths(region: Mask) -> np.ndarray:
        return np.bincount(levels[region], minlength=int(1.2 * length) + 2)

    # A disc wider than any leg fits only in what spans two.
    broad = grown(opened(below | (easel.solid & (levels < 0)), 1.9 * slender), 0.6 * slender)
    width, step = widths(below), max(round(_STEP * length), 2)
    spanned = widths(joined_to(broad, barrel.region) & below) > 0.7 * width
    # Legs that cross or fold also make a step, but one that their own flesh accounts for.
    flesh = grown(strokes(easel.shape, [leg.joints for leg in legs]), _FLESH * max(radii))
    spare = widths(below & ~flesh) > 0.1 * width
    bare_from = min(float((_first_clear(easel, leg) - top) @ (foot - top)) for leg in legs) / length
    lowest = min(_HEMS[1] * length, bare_from + step)
    hems = np.arange(max(round(_HEMS[0] * length), step), round(lowest))
    unbroken = np.cumsum(spanned) > 0.9 * np.arange(1, len(spanned) + 1)
    hems = hems[(unbroken & spare)[hems - step]]
    own = widths(flesh & (levels >= 0) & (levels < 1.2 * length))
    narrowing, bare = ((each[hems + step] + 1) / (each[hems - step] + 1) for each in (width, own))
    narrowing /= np.minimum(bare, 1)
    if not (narrowing < _NARROWING).any():
        return none
    hem = hems[narrowing.argmin()]
    return joined_to(easel.solid & ~arms & (levels >= 0) & (levels < hem - step / 2), ribbons)


def _first_clear(easel: Easel, leg: Limb) -> Points:
    """Return where a leg first has the outline on both sides, or else its tip."""
    slack = 0.3 * leg.ribbon.radii[:, None] + 1
    clear = (sample(easel.inside, leg.ribbon.edges) < slack).all(axis=1)
    return leg.ribbon.centres[clear.argmax() if clear.any() else -1]
