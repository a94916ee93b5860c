"""Which layer each pixel shows, and each layer's whole shape."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Mask
from ..model.plan import TRUNK_LAYER
from .easel import Easel
from .hands import fingers, round_hand
from .ink import find_ink
from .limbs import Limb
from .regions import NOBODY, Labels, blurred, discs, grown, strokes, union
from .roots import fair_roots
from .tidy import give_away, round_trunk, shed_barbs, shed_stumps, whole_shape
from .walker import walk_labels

_BAND = 0.2  # of a limb's slender radius: how far the picture's edges may move a boundary


@dataclass(frozen=True, eq=False)
class Stack:
    """The layers' shapes on the easel, from back to front."""

    limbs: tuple[Limb | None, ...]  # None is the trunk
    wholes: tuple[Mask, ...]  # seen and hidden
    labels: Labels  # the index of the layer that each solid pixel shows

    @property
    def names(self) -> list[str]:
        return _names(self.limbs)

    def twin(self, index: int) -> int | None:
        limb = self.limbs[index]
        name = limb.chain.plan.twin if limb else None
        return self.names.index(name) if name in self.names else None


def split_subject(
    easel: Easel, trunk: Mask, limbs: Sequence[Limb], regions: Mapping[str, Mask], certain: Mask
) -> Stack:
    """Return the stack in which each solid pixel shows the nearest layer that covers it.

    A layer named in `regions` shows there, and nowhere else that another layer can reach.
    What is `certain` to be the trunk's, as a skirt is, keeps its corners.
    """
    order = tuple(sorted([None, *limbs], key=lambda limb: limb.depth if limb else 0))
    shapes = [limb.region if limb else trunk for limb in order]
    given = {i: regions[name] for i, name in enumerate(_names(order)) if name in regions}
    band = max(_BAND * float(np.median([limb.slender for limb in limbs])), 1.5)
    fixed = union(easel.shape, given.values())
    seeds = _seeds(easel, {i: s & ~fixed for i, s in enumerate(shapes) if i not in given}, band)
    hands = {}
    for index, limb in enumerate(order):
        if limb and limb.chain.role == "arm" and limb.depth > 0:
            reach = round_hand(easel, limb) & (seeds < index)
            seeds[reach] = NOBODY
            hands[index] = fingers(easel, limb, reach & ~fixed)
        if limb and limb.chain.role == "tail" and limb.depth > 0:
            seeds[_beside_tail(easel, limb, shapes[:index]) & (seeds == index)] = NOBODY
    labels = _smoothed(walk_labels(easel, seeds, easel.solid & ~fixed), band)
    free = {index: limb for index, limb in enumerate(order) if limb and index not in given}
    if TRUNK_LAYER not in regions:
        takers = {index: limb for index, limb in free.items() if not limb.is_made_arm}
        shed_stumps(labels, order.index(None), trunk, takers)
    if ink := find_ink(easel):
        labels = ink.with_lines_in_front(labels, [_top(easel, limb) for limb in order])
    for index, region in given.items():
        labels[region & easel.solid] = index
    labels = walk_labels(easel, labels, easel.solid)

    for index, limb in reversed(list(enumerate(order))):
        if index in given:
            continue
        if limb:
            shed_barbs(labels, index, limb, fixed)
        whole = whole_shape(labels, index, shapes[index], band)
        give_away(labels, (labels == index) & ~whole, fixed)
    for index in hands.keys() & free.keys():
        labels[hands[index]] = index
    body = order.index(None)
    if body not in given:
        shapes[body] = round_trunk(labels, body, whole_shape(labels, body, trunk, band), fixed)
    wholes = [whole_shape(labels, i, shape, band) | (labels == i) for i, shape in enumerate(shapes)]
    legs = {i: limb for i, limb in free.items() if limb.chain.role == "leg"}
    held = fixed | certain | grown(easel.barrier, 4 * band) | (ink.lines if ink else False)
    wholes = fair_roots(easel, labels, wholes, body, legs, held)
    for index, whole in enumerate(wholes):
        labels[whole] = index
    stack = Stack(order, tuple(wholes), labels)
    for index, limb in enumerate(order):
        twin = stack.twin(index)
        if limb and twin is not None and limb.chain.made and not (labels == index).any():
            wholes[index] = wholes[twin] & (labels > index)
    return Stack(order, tuple(wholes), labels)


def _names(limbs: Sequence[Limb | None]) -> list[str]:
    return [limb.name if limb else TRUNK_LAYER for limb in limbs]


def _seeds(easel: Easel, shapes: Mapping[int, Mask], band: float) -> Labels:
    """Return the nearest layer that covers each pixel, but for a band along each boundary."""
    rough = np.full(easel.shape, NOBODY, np.int8)
    for index, shape in shapes.items():
        rough[shape] = index
    seeds = np.full(easel.shape, NOBODY, np.int8)
    for index in shapes:
        seeds[(rough == index) & ~grown((rough != index) & (rough != NOBODY), band)] = index
    seeds[easel.barrier] = NOBODY
    return seeds if (seeds != NOBODY).any() else rough


def _smoothed(labels: Labels, sigma: float) -> Labels:
    """Return each pixel's commonest label nearby."""
    votes = [blurred(labels == index, sigma) for index in range(max(labels.max(), 0) + 1)]
    return np.where(labels == NOBODY, NOBODY, np.argmax(votes, axis=0)).astype(np.int8)


def _beside_tail(easel: Easel, tail: Limb, behind: Sequence[Mask]) -> Mask:
    """A tail's width cannot be measured against the body, so there the picture's edges decide."""
    bones = grown(strokes(easel.shape, [tail.joints]), 0.3 * tail.slender)
    return union(easel.shape, behind) & ~bones


def _top(easel: Easel, limb: Limb | None) -> Mask:
    if limb is None:
        return np.zeros(easel.shape, bool)
    return discs(easel.shape, limb.joints[:1], np.array([1.5 * limb.top]))
