"""The far limb of a merged pair, made from the near one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..geometry.arrays import Mask
from ..geometry.easing import smoothstep
from ..model.skeleton import BoneChain
from .easel import Easel
from .limbs import Limb
from .regions import grown, joined_to, opened, sample, union
from .ribbon import ALONG, trace_ribbon

_SECOND_LEG = 0.2  # of a limb's width, on average: more than this beside it is its twin


def made_twin(
    easel: Easel, near: Limb, chain: BoneChain, depth: float, limbs: Sequence[Limb], trunk: Mask
) -> Limb:
    """Return the hidden twin of a limb. It keeps whatever of a second leg shows beside the first."""
    ribbon = near.ribbon
    taken = grown(union(easel.shape, (limb.region for limb in limbs)), 1) | trunk
    spare = joined_to(opened(easel.solid & ~taken, 0.2 * near.slender), grown(near.region, 2.5))
    # How much is spare on each side of each row, in the limb's widths: (2, k).
    offsets = np.outer((-1, 1), np.linspace(1, 3, 16))[:, None] * ribbon.radii[:, None]
    places = ribbon.centres[:, None] + offsets[..., None] * ribbon.normals[:, None]
    beside = sample(spare.astype(np.float32), places).mean(axis=-1)
    shin = (ALONG > 0.5) & (ALONG < 0.97)
    side = int(beside[:, shin].sum(axis=1).argmax())
    if beside[side, shin].mean() < _SECOND_LEG:
        return replace(near, chain=chain, depth=depth)
    shift = np.polyval(np.polyfit(ALONG[shin], beside[side, shin], 1), ALONG).clip(0, 1)
    shift *= smoothstep(ALONG, 0, 0.5) * 2 * ribbon.radii * (2 * side - 1)
    far = trace_ribbon(easel, ribbon.centres + shift[:, None] * ribbon.normals, ribbon.radii)
    return Limb(chain, near.joints, depth, far, far.region(easel.shape) & easel.solid)
