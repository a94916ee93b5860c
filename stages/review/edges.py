"""Checks of what a gait uncovers: outline and pixels that the picture never showed."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import cv2
import numpy as np

from ..geometry.arrays import Mask, Points
from ..geometry.distance import distance_to
from ..geometry.rasters import pixels_at
from .exposure import Exposure
from .findings import Finding
from .rest import Rest
from .showing import carried

_INSIDE = 3  # px from the picture's outline, past which a slot's edge is not part of it
_BLUNT = 3.5  # px: a corner of this radius is no thorn
_THINNING = 3  # one painted pixel in this many, each way, is followed


def uncovered(rest: Rest, shots: Sequence[Exposure]) -> Iterator[Finding]:
    """Yield each check's size in its worst shot, on the slot that has most of it."""
    slots = rest.shot.slots
    cuts = {s: o & (distance_to(~o) <= 1) & (rest.inside > _INSIDE) for s, o in slots.items()}
    outlines = [distance_to(~shot.opaque) <= 1.5 for shot in shots]
    yield from _worst("edge", rest, shots, cuts, lambda i, _: outlines[i], 1 / rest.tall)

    thorns = {slot: _thorns(opaque, cuts[slot]) for slot, opaque in slots.items()}
    sharp = [_sharp(shot.opaque) for shot in shots]
    yield from _worst("thorn", rest, shots, thorns, lambda i, _: sharp[i], 1 / rest.tall)

    grid = (np.indices(rest.shot.opaque.shape) % _THINNING == 0).all(axis=0)
    legs = (leg.name for leg in rest.limbs("leg"))
    painted = {leg: slots[leg] & grid & _covered(rest.shot, leg) for leg in legs}
    unit = _THINNING**2 / rest.shot.area
    yield from _worst("painted", rest, shots, painted, lambda i, s: ~_covered(shots[i], s), unit)


def _worst(
    kind: str,
    rest: Rest,
    shots: Sequence[Exposure],
    suspects: Mapping[str, Mask],
    showing: Callable[[int, str], Mask],
    unit: float,
) -> Iterator[Finding]:
    """Follow each slot's suspect pixels through the shots, and count those that show."""
    bared: list[dict[str, Points]] = [{} for _ in shots]
    for slot, pixels in suspects.items():
        if pixels.any():
            points = rest.shot.in_view(np.argwhere(pixels)[:, ::-1].astype(float))
            for index, moved in carried(points, slot, rest.setup, shots):
                shown = pixels_at(showing(index, slot), shots[index].in_pixels(moved))
                bared[index][slot] = moved[shown.astype(bool)]
    counts = [sum(map(len, slots.values())) for slots in bared]
    if any(counts):
        worst = int(np.argmax(counts))
        slot, points = max(bared[worst].items(), key=lambda item: len(item[1]))
        points = points[np.argsort(np.hypot(*(points - points.mean(axis=0)).T), kind="stable")]
        yield Finding(kind, unit * counts[worst], slot, shots[worst].moment, points)


def _sharp(opaque: Mask) -> Mask:
    """Return what a disc cannot reach inside a shape."""
    return opaque & (distance_to(distance_to(~opaque) > _BLUNT) > _BLUNT + 0.5)


def _thorns(opaque: Mask, cut: Mask) -> Mask:
    """Return a slot's sharp corners beside its cut edges. A thin shank is no corner."""
    sharp = _sharp(opaque)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(sharp.view(np.uint8))
    small = boxes[:, 2:4].max(axis=1) < 6 * _BLUNT
    return sharp & small[labels] & np.isin(labels, labels[sharp & (distance_to(cut) < 2 * _INSIDE)])


def _covered(shot: Exposure, slot: str) -> Mask:
    names = list(shot.slots)
    nearer = (shot.slots[name] for name in names[names.index(slot) + 1 :])
    return np.any([np.zeros_like(shot.opaque), *nearer], axis=0)
