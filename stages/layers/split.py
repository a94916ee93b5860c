"""Which layer each pixel shows, and each layer's whole shape."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Mask
from ..geometry.distance import distance_to
from ..model.plan import TRUNK_LAYER
from .easel import Easel
from .ink import find_ink
from .limbs import Limb
from .regions import (
    NOBODY,
    Labels,
    blurred,
    closed,
    discs,
    grown,
    islands,
    joined_to,
    main_island,
    opened,
    union,
)
from .walker import walk_labels

_BAND = 0.2  # of a limb's slender radius: how far the picture's edges may move a boundary
_BARB = 0.7  # of the same: a limb's cut edge has no tighter corner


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
    easel: Easel, trunk: Mask, limbs: Sequence[Limb], regions: Mapping[str, Mask]
) -> Stack:
    """Return the stack in which each solid pixel shows the nearest layer that covers it.

    A layer named in `regions` shows there, and nowhere else that another layer can reach.
    """
    order = tuple(sorted([None, *limbs], key=lambda limb: limb.depth if limb else 0))
    shapes = [limb.region if limb else trunk for limb in order]
    given = {i: regions[name] for i, name in enumerate(_names(order)) if name in regions}
    band = max(_BAND * float(np.median([limb.slender for limb in limbs])), 1.5)
    fixed = union(easel.shape, given.values())
    seeds = _seeds(easel, {i: s & ~fixed for i, s in enumerate(shapes) if i not in given}, band)
    for index, limb in enumerate(order):
        if limb and limb.chain.role == "arm" and limb.depth > 0:
            seeds[_round_hand(easel, limb) & (seeds < index)] = NOBODY
    labels = _smoothed(walk_labels(easel, seeds, easel.solid & ~fixed), band)
    if ink := find_ink(easel):
        labels = ink.with_lines_in_front(labels, [_top(easel, limb) for limb in order])
    for index, region in given.items():
        labels[region & easel.solid] = index
    labels = walk_labels(easel, labels, easel.solid)

    thick = np.array([0.3 * distance_to(~trunk).max()])
    for index, limb in reversed(list(enumerate(order))):
        if index not in given:
            core = limb.ribbon.region(easel.shape, 0, -0.7) if limb else np.zeros_like(trunk)
            for radius in _BARB * (np.quantile(limb.ribbon.radii, (0.6, 0.25)) if limb else thick):
                _disown(labels, _barbs(easel, labels, index, shapes[index], radius, core), fixed)
            _disown(labels, (labels == index) & ~_whole(labels, index, shapes[index], band), fixed)
    wholes = [_whole(labels, i, shape, band) | (labels == i) for i, shape in enumerate(shapes)]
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


def _round_hand(easel: Easel, arm: Limb) -> Mask:
    """Fingers spread past a ribbon's end, so only the picture's edges can say where they stop."""
    centres = arm.ribbon.centres
    ahead = (centres[-1] - centres[-8]) / max(np.hypot(*(centres[-1] - centres[-8])), 1e-6)
    return discs(easel.shape, centres[-1:] + arm.slender * ahead, np.array([2.4 * arm.slender]))


def _top(easel: Easel, limb: Limb | None) -> Mask:
    if limb is None:
        return np.zeros(easel.shape, bool)
    return discs(easel.shape, limb.joints[:1], np.array([1.5 * limb.top]))


def _barbs(
    easel: Easel, labels: Labels, index: int, shape: Mask, radius: float, core: Mask
) -> Mask:
    """Return the corners tighter than a radius that a layer has against the layers behind it."""
    seen = labels == index
    corners = seen & ~opened(seen | (shape & (labels > index)), radius)
    others = labels < index if core.any() else ~seen  # the trunk gives to those before it too
    behind, outside = grown((labels != NOBODY) & others, 1), grown(~easel.solid, 1)
    # A toe or an ear has the outline all round it. A barb was cut from its neighbour.
    found = islands(joined_to(corners, behind) & ~joined_to(corners, core))
    return union(easel.shape, (b for b in found if (b & behind).sum() > 0.4 * (b & outside).sum()))


def _disown(labels: Labels, stray: Mask, fixed: Mask) -> None:
    """Give each stray island to the layer that it touches most, if it touches any."""
    for island in islands(stray):
        neighbours = labels[grown(island, 1) & ~island & ~fixed & (labels != NOBODY)]
        if len(neighbours):
            labels[island] = np.bincount(neighbours).argmax()


def _whole(labels: Labels, index: int, shape: Mask, band: float) -> Mask:
    """Return one island: what is seen of a layer, and its shape where nearer layers hide that."""
    seen, hidden = labels == index, labels > index
    whole = seen | (shape & hidden)
    whole |= closed(whole, 20 * band) & hidden
    smooth = seen | (whole & (blurred(whole, band) > 0.45))
    return main_island(smooth if smooth.any() else whole)
