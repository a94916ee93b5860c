"""Each layer's coverage: crisp along its edges, and fading out round a limb's top."""

import numpy as np

from ..geometry.arrays import Mask
from ..geometry.distance import distance_to
from ..geometry.easing import lerp, smoothstep
from .easel import Easel
from .limbs import Limb
from .regions import NOBODY, Field, blurred, closed, discs, grown, nearest, pixel_centres, sample
from .ribbon import ALONG
from .split import Stack

_CRISP = 0.7  # px, the blur of a cut edge
# In radii of a limb's top: the fade's width at the joint, and where along the limb it closes up.
_FADE, _FADE_ENDS = 0.9, (0.9, 2.6)


def layer_mattes(easel: Easel, stack: Stack) -> list[Field]:
    """Return coverages from 0 to 1, back to front, of which one is 1 at each pixel.

    Each runs on past the subject's outline, which the cut-out's own alpha draws.
    """
    outwards = nearest(stack.labels != NOBODY)
    pixel = max(float(easel.scale[0]), 1)
    mattes: list[Field] = []
    behind = np.zeros(easel.shape, bool)
    for index, (limb, whole) in enumerate(zip(stack.limbs, stack.wholes, strict=True)):
        # The pixels that mix two layers' colours go with the nearer, so that it leaves no ghost.
        shape = whole | (grown(stack.labels == index, pixel) & behind)
        if not (limb and limb.chain.role == "leg" and limb.depth < 0):  # it runs on under already
            shape |= (
                grown(stack.labels == index, 3 * pixel) & (stack.labels > index) & grown(whole, 2)
            )
        matte = _crisp(shape[outwards], pixel)
        if limb and limb.depth > 0:
            under = behind & stack.wholes[stack.limbs.index(None)]
            matte = _with_soft_top(easel, limb, pixel, shape, under)[outwards]
        mattes.append(matte)
        behind |= whole
    unsealed = np.prod([1 - matte for matte in mattes], axis=0) > 0.004
    for index, matte in enumerate(mattes):
        matte[unsealed & (stack.labels[outwards] == index)] = 1
    return mattes


def _crisp(shape: Mask, pixel: float) -> Field:
    return smoothstep(blurred(shape, _CRISP * pixel), 0.15, 0.85)


def _with_soft_top(easel: Easel, limb: Limb, pixel: float, shape: Mask, trunk: Mask) -> Field:
    """Return a limb's matte, fading across its edge where that lies on the trunk near the joint."""
    shape = shape | (discs(easel.shape, limb.joints[:1], np.array([0.7 * limb.top])) & trunk)
    if limb.chain.role != "leg":  # a leg's fillets are already faired
        shape |= closed(shape, 3 * limb.top) & trunk
    away = np.linalg.norm(pixel_centres(easel.shape) - limb.joints[0], axis=-1) / limb.top
    width = _FADE * limb.top * (1 - smoothstep(away, *_FADE_ENDS))
    # Where the picture outlines a limb against the trunk, so does its layer.
    on_trunk = (sample(easel.inside, limb.ribbon.edges) > 2) & (ALONG < 0.5)[:, None]
    if on_trunk.any():
        width *= 1 - 0.8 * smoothstep(np.quantile(limb.ribbon.strengths[on_trunk], 0.25), 0.4, 0.85)
    # The fade narrows to nothing where the trunk ends, since nothing there would show through.
    width = np.minimum(width, distance_to(easel.solid & ~trunk) - 3)
    inwards = np.where(shape, distance_to(easel.solid & ~shape) - 0.5, 0.5 - distance_to(shape))
    faded = smoothstep(inwards / width.clip(1) + 0.5)
    return lerp(
        _crisp(shape[nearest(easel.solid)], pixel), faded, smoothstep(width, 1.5, 4)
    ).astype(np.float32)
