"""Clear a label map of barbs and stray islands, and give each layer its whole shape.

Labels count from back to front, and are changed in place. `fixed` pixels are the user's.
"""

from collections.abc import Mapping

import numpy as np

from ..geometry.arrays import Mask
from ..geometry.distance import distance_to
from .limbs import Limb
from .regions import (
    NOBODY,
    Labels,
    blurred,
    closed,
    grown,
    islands,
    joined_to,
    main_island,
    nearest,
    opened,
)

_BARB = 0.7  # of a limb's radius: its cut edge has no tighter corner
_TRUNK_CORNER = 0.42  # the same, of the trunk's greatest radius
_NOTCH = 20  # bands: the radius of the closing that fills a hidden notch


def whole_shape(labels: Labels, index: int, shape: Mask, band: float) -> Mask:
    """Return one island: what is seen of a layer, and its shape where nearer layers hide that."""
    seen, hidden = labels == index, labels > index
    whole = seen | (shape & hidden)
    whole |= closed(whole, _NOTCH * band) & hidden
    smooth = seen | (whole & (blurred(whole, band) > 0.45))
    return main_island(smooth if smooth.any() else whole)


def shed_barbs(labels: Labels, index: int, limb: Limb, fixed: Mask) -> None:
    """Give the tight corners that a limb has against the layers behind it to them."""
    core, outside = limb.ribbon.region(labels.shape, 0, -0.7), grown(labels == NOBODY, 1)
    for radius in _BARB * np.quantile(limb.ribbon.radii, (0.6, 0.25)):
        seen, behind = labels == index, grown((labels != NOBODY) & (labels < index), 1)
        corners = seen & ~opened(seen | (limb.region & (labels > index)), radius)
        for corner in islands(joined_to(corners, behind) & ~joined_to(corners, core)):
            # A toe has the outline all round it. A barb was cut from its neighbour.
            if (corner & behind).sum() > 0.4 * (corner & outside).sum():
                give_away(labels, corner, fixed)


def give_away(labels: Labels, stray: Mask, fixed: Mask) -> None:
    """Give each stray island to the layer that it touches most, if it touches any."""
    for island in islands(stray):
        neighbours = labels[grown(island, 1) & ~island & ~fixed & (labels != NOBODY)]
        if len(neighbours):
            labels[island] = np.bincount(neighbours).argmax()


def shed_stumps(labels: Labels, index: int, trunk: Mask, limbs: Mapping[int, Limb]) -> None:
    """Give what the trunk shows beyond its shape to the furthest limb that runs beside it.

    An edge cuts such a stump off from the near limb, which suggests that it is the far one's.
    """
    stumps = (labels == index) & ~grown(trunk, 2)
    for stump in islands(joined_to((labels == index) & ~trunk, stumps)):
        beside = {i: (grown(stump, limb.slender) & limb.region).sum() for i, limb in limbs.items()}
        if (most := max(beside.values(), default=0)) > 0:
            labels[stump] = min(i for i, area in beside.items() if area > most / 3)


def round_trunk(labels: Labels, index: int, whole: Mask, fixed: Mask) -> Mask:
    """Return the trunk less the corners where its new line meets the outline. Limbs take them."""
    limbs = (labels != NOBODY) & ~whole & ~fixed
    if not limbs.any():
        return whole
    radius = _TRUNK_CORNER * float(distance_to(~whole).max())
    from_limbs, takers = distance_to(limbs), labels[nearest(limbs)]
    for corner in islands(whole & ~opened(whole, radius)):
        away = from_limbs[corner]
        if away.min() < 2 and away.max() < 0.8 * radius and corner.sum() < radius**2 / 2:
            whole = whole & ~corner
            seen = corner & (labels == index)
            labels[seen] = takers[seen]
    return whole
