"""A far limb that its twin hides, wholly or in part."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..geometry.arrays import Mask
from ..geometry.easing import smoothstep
from .barrel import Barrel
from .easel import Easel
from .limbs import Limb
from .regions import discs, grown, joined_to, opened, sample, union
from .ribbon import ALONG, ROWS, trace_ribbon

_THICK = 0.7  # of the trunk's radius: what is thicker is no leg
_SECOND_LEG = 0.3  # of a limb's width: this much beside it, for some way, is its twin


def unexplained(easel: Easel, barrel: Barrel, limbs: Sequence[Limb], bones: Mask) -> Mask:
    """Return what is in no limb's ribbon, nor in the thick of the body or round its `bones`."""
    on_bones = np.argwhere(bones)[::3, ::-1].astype(float)
    reach = 1.3 * sample(easel.inside, on_bones).astype(float) if len(on_bones) else np.zeros(0)
    body = opened(easel.solid, _THICK * barrel.radius) | discs(easel.shape, on_bones, reach)
    taken = grown(union(easel.shape, (limb.region for limb in limbs)), 1)
    return easel.solid & ~joined_to(body, barrel.region) & ~taken


def beside_twin(easel: Easel, far: Limb, near: Limb, spare: Mask) -> Limb:
    """Return a far limb traced again, to take in the `spare` pixels beside the twin that hides it.

    Its bones are a guess there, and what shows of a second leg is better evidence.
    """
    ribbon = far.ribbon
    hidden = sample(near.region.astype(np.float32), ribbon.centres) * (ALONG > 0.25)
    second = joined_to(opened(spare, 0.25 * near.slender), grown(near.region | far.region, 2.5))
    # How much is spare on each side of each row, in the limb's widths: (2, k).
    offsets = np.outer((-1, 1), np.linspace(1, 3, 16))[:, None] * ribbon.radii[:, None]
    places = ribbon.centres[:, None] + offsets[..., None] * ribbon.normals[:, None]
    left, right = sample(second.astype(np.float32), places).mean(axis=-1)
    shift = gaussian_filter1d((right - left) * hidden, ROWS / 24, mode="nearest")
    if np.abs(shift).max() < _SECOND_LEG:
        return far
    # Hidden rows that show nothing of it follow those that do.
    weight = np.abs(shift) + 0.05 + (1 - hidden) * (ALONG > 0.25)
    shift = np.divide(*gaussian_filter1d([shift * weight, weight], ROWS / 10, mode="nearest"))
    shift *= smoothstep(ALONG, 0, 0.4) * 2 * ribbon.radii
    ribbon = trace_ribbon(
        easel,
        ribbon.centres + shift[:, None] * ribbon.normals,
        ribbon.radii,
        snug=True,
        rivals=[near.ribbon.centres],
        wanted=second | (far.region & ~near.region),
    )
    return replace(far, ribbon=ribbon, region=ribbon.region(easel.shape) & easel.solid)
