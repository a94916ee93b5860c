"""A hand that lies on the body or on a leg."""

import numpy as np

from ..geometry.arrays import Mask
from .easel import Easel
from .limbs import Limb
from .regions import closed, discs, grown, joined_to, opened

_PLAIN_CONTRAST = 3.0  # in the easel's tones


def round_hand(easel: Easel, arm: Limb) -> Mask:
    """Fingers spread past a ribbon's end, so only the picture's edges can say where they stop."""
    centres = arm.ribbon.centres
    ahead = (centres[-1] - centres[-8]) / max(np.hypot(*(centres[-1] - centres[-8])), 1e-6)
    return discs(
        easel.shape, centres[-1:] + 1.5 * arm.slender * ahead, np.array([2.9 * arm.slender])
    )


def fingers(easel: Easel, arm: Limb, reach: Mask) -> Mask:
    """Return what has the hand's colour, where the hand lies on something plainly different."""
    hand = arm.ribbon.region(easel.shape, 0.85, -0.3) & easel.solid
    under = grown(reach, arm.slender) & ~reach & ~grown(arm.region, 2) & easel.solid
    if not hand.any() or not under.any():
        return np.zeros(easel.shape, bool)
    skin, cloth = (np.median(easel.tones[each], axis=0) for each in (hand, under))
    if np.linalg.norm(skin - cloth) < _PLAIN_CONTRAST:
        return np.zeros(easel.shape, bool)
    from_skin, from_cloth = (np.linalg.norm(easel.tones - each, axis=-1) for each in (skin, cloth))
    alike = opened(reach & easel.solid & (from_skin < from_cloth), 1.5)
    return grown(joined_to(closed(alike | hand, arm.slender / 2), hand), 1) & reach & easel.solid
