"""Tell the seams where parts grow from each other from the places where they merely touch."""

import cv2
import numpy as np

from ..arrays import Floats, Indices, Mask
from .model import Puppet
from .sampling import smoothstep

SQUARE = np.ones((3, 3), np.uint8)
TRUNK_WEIGHT = 0.1  # a place with more is part of the trunk
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_FAR_END_WEIGHT = 0.35
_REACH = 40  # cells beyond which a contact is not felt


def joined_cells(
    puppet: Puppet, visible: Mask, labels: Indices, weights: Floats, body: int
) -> Floats:
    """Return 1 where neighbouring parts move as one skin, falling to 0 where they only touch.

    Parts touch where a boundary is cut off from the trunk, as between a tail and a hock, or
    runs between the far ends of limbs, as between two paws.
    """
    far_ends = [i for i, b in enumerate(puppet.bones) if b.name.endswith(("_lower", "_foot"))]
    trunk = sorted({0} | {b.parent for b in puppet.bones if b.name.endswith("_upper")})
    at_far_end = weights[..., far_ends].sum(axis=-1)
    regions = [visible & (labels == label) for label in range(labels.max() + 1)]
    beside = [(cv2.dilate(region.astype(np.uint8), SQUARE) > 0) & visible for region in regions]
    boundary = np.sum(beside, axis=0) > 1
    _, networks = cv2.connectedComponents(boundary.astype(np.uint8))
    on_trunk = networks[boundary & (weights[..., trunk].sum(axis=-1) > TRUNK_WEIGHT)]
    seams = boundary & np.isin(networks, on_trunk) & (at_far_end < _FAR_END_WEIGHT)
    for label in set(range(len(regions))) - {body}:
        if body < len(regions):
            seams |= _root(beside[label] & beside[body], at_far_end - weights[..., 0])
    if not (touches := boundary & ~seams).any():
        return np.ones(visible.shape)
    from_touch, from_seam = (steps_from(cells, visible, _REACH) for cells in (touches, seams))
    return np.where(from_touch > _REACH, 1, smoothstep(from_touch / (from_touch + from_seam), 0.3, 0.8))


def steps_from(start: Mask, inside: Mask, most: int) -> Floats:
    """Return distances in cells by paths that stay inside, and `most` + 1 beyond `most`."""
    reached, steps = start.astype(np.uint8), np.where(start, 0, 1).astype(np.uint8)
    for step in range(most):
        reached = cv2.dilate(reached, SQUARE if step % 2 else _CROSS) & inside
        steps += 1 - reached
    return steps.astype(float)


def _root(contact: Mask, remoteness: Floats) -> Mask:
    """However short a limb is, the stretch of its boundary nearest the trunk holds it on."""
    _, stretches = cv2.connectedComponents(contact.astype(np.uint8))
    return contact & (stretches == stretches.flat[np.where(contact, remoteness, np.inf).argmin()])
