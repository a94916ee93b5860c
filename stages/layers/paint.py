"""Each layer's colours, with what nearer layers hid of it painted in."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from ..geometry.arrays import Floats, Mask
from .easel import Easel
from .fill import graft, membrane, patch_fill
from .regions import Box, Field, box_round, grown, pixel_centres, sample, shrunk
from .ribbon import Ribbon
from .split import Stack

_PATCH = 0.018  # of the easel's long side: a patch's radius
FAR_SHADE = 0.72  # of a far limb's brightness against its twin's, where none of it is seen


def paint_layers(easel: Easel, stack: Stack, mattes: Sequence[Field]) -> list[Field]:
    """Return each layer's (h, w, 3) colours, from back to front."""
    painted: dict[int, Field] = {}
    clear = np.ones(easel.shape, np.float32)  # how much the nearer layers let through
    for index in reversed(range(len(mattes))):
        limb, own = stack.limbs[index], (mattes[index] > 0) & easel.solid
        box = box_round(own, 10)
        known = _trusted(easel, (mattes[index] * clear > 0.02) & easel.solid, clear > 0.02)[box]
        colour = easel.colour.copy()
        twin = stack.twin(index)
        if limb and twin in painted and (other := stack.limbs[twin]):
            donor = sample(painted[twin], _across(limb.ribbon, other.ribbon, box))
            colour[box] = graft(colour[box], known, donor * FAR_SHADE, known)
        elif known.any():
            size = max(round(_PATCH * max(easel.shape)), 3)
            hole = (own & (clear <= 0.02))[box]
            colour[box] = patch_fill(colour[box], known, hole, size)
        painted[index] = colour
        clear *= 1 - mattes[index]
    return [painted[index] for index in range(len(mattes))]


def _trusted(easel: Easel, seen: Mask, bare: Mask) -> Mask:
    """Return the seen pixels less those beside a nearer layer or the outline, which are mixed."""
    inner = seen & shrunk(bare, 1.5) & (easel.inside > 1)
    return inner if inner.any() else seen


def _across(ribbon: Ribbon, twin: Ribbon, box: Box) -> Floats:
    """Return the point of the twin that matches each pixel of a box round a ribbon."""
    rows, columns = box
    points = pixel_centres((rows.stop, columns.stop))[box]
    _, found = KDTree(ribbon.centres).query(points, 2)
    places = []
    for row in np.moveaxis(found, -1, 0):
        offset, normal, other = points - ribbon.centres[row], ribbon.normals[row], twin.normals[row]
        across = (offset * normal).sum(axis=-1) / ribbon.radii[row]
        along = (offset * normal[..., ::-1] * (1, -1)).sum(axis=-1)
        sideways = (across * twin.radii[row])[..., None] * other
        places.append(twin.centres[row] + sideways + along[..., None] * other[..., ::-1] * (1, -1))
    return np.mean(places, axis=0)
