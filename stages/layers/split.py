"""Which layer each pixel shows, and each layer's whole shape."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Mask
from .easel import Easel
from .limbs import Limb
from .regions import NOBODY, Labels, blurred, closed, grown, main_island, nearest, opened, shrunk
from .walker import walk_labels

_BAND = 0.3  # of a limb's slender radius: how far the picture's edges may move a boundary


@dataclass(frozen=True, eq=False)
class Stack:
    """The layers' shapes on the easel, from back to front."""

    limbs: tuple[Limb | None, ...]  # None is the trunk
    wholes: tuple[Mask, ...]  # seen and hidden
    labels: Labels  # the index of the layer that each solid pixel shows


def split_subject(easel: Easel, trunk: Mask, limbs: Sequence[Limb]) -> Stack:
    """Return the stack in which each solid pixel shows the nearest layer that covers it."""
    order = tuple(sorted([None, *limbs], key=lambda limb: limb.depth if limb else 0))
    shapes = [limb.region if limb else trunk for limb in order]
    band = max(_BAND * float(np.median([limb.slender for limb in limbs])), 1.5)
    rough = np.full(easel.shape, NOBODY, np.int8)
    for index, shape in enumerate(shapes):
        rough[shape] = index
    seeds = np.full(easel.shape, NOBODY, np.int8)
    for index in range(len(order)):
        seeds[(rough == index) & ~grown((rough != index) & (rough != NOBODY), band)] = index
    seeds[easel.barrier] = NOBODY
    labels = _smoothed(walk_labels(easel, seeds if (seeds >= 0).any() else rough), 0.6 * band)

    for index in reversed(range(len(order))):
        whole = _whole(labels, index, shapes[index], band)
        stray = (labels == index) & ~whole
        others = (labels != NOBODY) & (labels != index)
        if stray.any() and others.any():
            labels[stray] = labels[nearest(others)][stray]
    wholes = [_whole(labels, i, shape, band) | (labels == i) for i, shape in enumerate(shapes)]
    return Stack(order, tuple(wholes), labels)


def _smoothed(labels: Labels, sigma: float) -> Labels:
    """Return each pixel's commonest label nearby."""
    votes = [blurred(labels == index, sigma) for index in range(labels.max() + 1)]
    return np.where(labels == NOBODY, NOBODY, np.argmax(votes, axis=0)).astype(np.int8)


def _whole(labels: Labels, index: int, shape: Mask, band: float) -> Mask:
    """Return one island: what is seen of a layer, and its shape where nearer layers hide that."""
    seen, hidden = labels == index, labels > index
    whole = seen | (shape & hidden)
    whole |= closed(whole, 2 * band) & hidden
    return main_island(seen | (whole & (blurred(whole, band) > 0.45)))
