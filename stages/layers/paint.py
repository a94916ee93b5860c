"""Each layer's colours, with what nearer layers hid of it painted in.

The sources, best first: nearby frames, the twin limb, patches of the same layer, a smooth fill.
"""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from ..geometry.arrays import Floats, Mask
from ..geometry.easing import lerp
from .easel import Easel
from .fill import graft, patch_fill
from .ink import find_ink
from .neighbours import Glimpses, Neighbour
from .regions import Box, Field, blurred, box_round, pixel_centres, sample, shrunk
from .ribbon import Ribbon
from .split import Stack

_PATCH = 0.02  # of the easel's long side: a patch's radius
FAR_SHADE = 0.72  # of a far limb's brightness against its twin's, where none of it is seen
_SHADES = (0.55, 1.0)
_TELLING = 0.3  # of a limb: with this much seen, its shade is known
_SEAM = 1.5  # slender radii: how far the colour that is seen runs on into the twin's
_SHOWS = 0.02  # a layer shows where nearer ones let this much through


def paint_layers(
    easel: Easel, stack: Stack, mattes: Sequence[Field], neighbours: Sequence[Neighbour] = ()
) -> list[Field]:
    """Return each layer's (h, w, 3) colours, from back to front."""
    painted: dict[int, Field] = {}
    ink, glimpses = find_ink(easel), Glimpses(easel, neighbours)
    clear = np.ones(easel.shape, np.float32)
    for index, limb in reversed(list(enumerate(stack.limbs))):
        whole, bare = (mattes[index] > 0) & easel.solid, clear > _SHOWS
        seen = (mattes[index] * clear > _SHOWS) & easel.solid
        # Pixels beside a nearer layer or the outline are mixtures, and no guide to this one.
        pure = seen & shrunk(bare, 1.5) & (easel.inside > 1)
        pure = pure & ~ink.lines if ink else pure
        known = pure if pure.any() else seen
        colour, box = easel.colour.copy(), box_round(whole, 10)
        elsewhere, found = glimpses.of_layer(
            stack.labels == index, whole, whole & (mattes[index] > 0.5)
        )
        if (found & ~known).any():
            colour[box] = graft(colour[box], known[box], elsewhere[box], (known & found)[box])
            known = known | found
        twin = stack.twin(index)
        if limb and twin in painted and (other := stack.limbs[twin]):
            donor = sample(painted[twin], _across(limb.ribbon, other.ribbon, box))
            donor *= _shade(colour[box], donor, known[box], whole.sum())
            colour[box] = graft(colour[box], known[box], donor, known[box], _SEAM * limb.slender)
        elif known.any():
            size = max(round(_PATCH * max(easel.shape)), 3)
            colour[box] = patch_fill(colour[box], known[box], (whole & ~bare & ~known)[box], size)
        if ink:
            colour[seen] = easel.colour[seen]
            colour = ink.drawn_round(colour, whole, ~bare)
        painted[index] = colour
        clear *= 1 - mattes[index]
    return [painted[index] for index in range(len(mattes))]


def _shade(colour: Field, donor: Field, known: Mask, area: int) -> float:
    """Return a far limb's brightness against its twin's, believed as far as the limb is seen."""
    if not known.any():
        return FAR_SHADE
    ratios = (colour[known].mean(axis=1) + 1) / (donor[known].mean(axis=1) + 1)
    seen = np.clip(np.median(ratios), *_SHADES)
    return float(lerp(FAR_SHADE, seen, min(known.sum() / (_TELLING * area), 1)))


def _across(ribbon: Ribbon, twin: Ribbon, box: Box) -> Floats:
    """Return the point of the twin that matches each pixel of a box round a ribbon."""
    rows, columns = box
    points = pixel_centres((rows.stop, columns.stop))[box]
    # As complex numbers, one product turns and scales each row's neighbourhood onto the twin's.
    centres, normals, twin_centres, twin_normals = (
        each @ (1, 1j) for each in (ribbon.centres, ribbon.normals, twin.centres, twin.normals)
    )
    row = KDTree(ribbon.centres).query(points)[1]
    local = (points @ (1, 1j) - centres[row]) * normals[row].conj()
    local = local.real * (twin.radii / ribbon.radii)[row] + 1j * local.imag
    places = twin_centres[row] + local * twin_normals[row]
    return points + blurred(np.dstack([places.real, places.imag]) - points, 2)
