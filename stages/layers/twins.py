"""The far limb of a merged pair, made from the near one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..geometry.arrays import Mask
from ..geometry.easing import smoothstep
from ..model.skeleton import BoneChain
from .easel import Easel
from .limbs import Limb
from .regions import grown, joined_to, opened, sample, union
from .ribbon import ALONG, ROWS, trace_ribbon

_SECOND_LEG = 0.3  # of a limb's width: this much beside it, for some way, is its twin


def made_twin(
    easel: Easel, near: Limb, chain: BoneChain, depth: float, limbs: Sequence[Limb], trunk: Mask
) -> Limb:
    """Return the hidden twin of a limb. It keeps whatever shows of a second leg beside the first.

    `trunk` is what cannot be that leg.
    """
    ribbon = near.ribbon
    taken = grown(union(easel.shape, (limb.region for limb in limbs)), 1) | trunk
    spare = opened(easel.solid & ~taken, 0.25 * near.slender)
    # A belly or a jaw beside the limb goes on further than a leg would.
    reach = ribbon.region(easel.shape, 0.4, 2.6) | ribbon.region(easel.shape, 0, 1.2)
    beyond = grown(opened(spare & ~reach, 0.5 * near.slender), 3 * near.slender)
    spare = joined_to(spare & ~beyond, grown(near.region, 2.5))
    # How much is spare on each side of each row, in the limb's widths: (2, k).
    offsets = np.outer((-1, 1), np.linspace(1, 3, 16))[:, None] * ribbon.radii[:, None]
    places = ribbon.centres[:, None] + offsets[..., None] * ribbon.normals[:, None]
    left, right = sample(spare.astype(np.float32), places).mean(axis=-1)
    shift = gaussian_filter1d((right - left) * (ALONG > 0.3), ROWS / 24, mode="nearest")
    if np.abs(shift[ALONG > 0.5]).max() < _SECOND_LEG:
        return replace(near, chain=chain, depth=depth)
    # Rows that show nothing of it follow those that do.
    weight = np.abs(shift) + 0.05
    shift = np.divide(*gaussian_filter1d([shift * weight, weight], ROWS / 10, mode="nearest"))
    shift *= smoothstep(ALONG, 0, 0.45) * 2 * ribbon.radii
    far = trace_ribbon(
        easel,
        ribbon.centres + shift[:, None] * ribbon.normals,
        ribbon.radii,
        snug=True,
        rivals=[ribbon.centres],
    )
    return Limb(chain, near.joints, depth, far, far.region(easel.shape) & easel.solid)
