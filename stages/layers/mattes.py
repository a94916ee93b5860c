"""Each layer's coverage: crisp along its edges, and fading out round a limb's top."""

import numpy as np

from ..geometry.distance import distance_to
from ..geometry.easing import lerp, smoothstep
from .easel import Easel
from .limbs import Limb
from .regions import NOBODY, Field, blurred, grown, nearest, pixel_centres, signed_distance
from .split import Stack

_CRISP = 0.7  # px, the blur of a cut edge


def layer_mattes(easel: Easel, stack: Stack) -> list[Field]:
    """Return coverages from 0 to 1, back to front. Each runs on past the subject's outline."""
    outwards = nearest(stack.labels != NOBODY)
    pixel = max(float(easel.scale[0]), 1)
    mattes = []
    behind = np.zeros(easel.shape, bool)
    for index, (limb, whole) in enumerate(zip(stack.limbs, stack.wholes, strict=True)):
        seen = (stack.labels == index)[outwards] & grown(whole, 3 * pixel)
        # The pixels that mix two layers' colours go with the nearer, so it leaves no ghost.
        shape = whole | seen | (grown(seen & easel.solid, pixel) & behind)
        matte = smoothstep(blurred(shape, _CRISP * pixel), 0.15, 0.85)
        if limb and limb.depth > 0:
            matte *= _fade(easel, limb, shape, behind)
        mattes.append(matte)
        behind |= whole
    return mattes


def _fade(easel: Easel, limb: Limb, shape: np.ndarray, behind: np.ndarray) -> Field:
    """Return the share that is kept of a limb which lies over the trunk."""
    top = float(limb.ribbon.radii[:6].mean())
    away = np.linalg.norm(pixel_centres(easel.shape) - limb.joints[0], axis=-1)
    width = lerp(top, 0.5, smoothstep(away, 0.8 * top, 2.4 * top))
    inwards = distance_to(behind & ~shape)
    bare = distance_to(easel.solid & shape & ~behind)
    return smoothstep(inwards / np.minimum(width, inwards + bare).clip(0.5)).astype(np.float32)
