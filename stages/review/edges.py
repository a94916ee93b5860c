"""Check how much of the moving outline was cut or painted in, and never seen in the picture."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..geometry.distance import distance_to
from ..geometry.rasters import pixels_at
from .exposure import Exposure
from .findings import Finding
from .rest import Rest
from .showing import carried

_INSIDE = 3  # px from the picture's outline, past which a slot's edge is not part of it


def cut_edges(rest: Rest, shots: Sequence[Exposure]) -> Iterator[Finding]:
    """Yield the length of such outline in the worst shot, on the slot that has most of it."""
    bared: list[dict[str, np.ndarray]] = [{} for _ in shots]
    outlines = [distance_to(~shot.opaque) <= 1.5 for shot in shots]
    for slot, opaque in rest.shot.slots.items():
        edge = opaque & (distance_to(~opaque) <= 1) & (rest.inside > _INSIDE)
        if edge.any():
            points = rest.shot.in_view(np.argwhere(edge)[:, ::-1].astype(float))
            for index, moved in carried(points, slot, rest.setup, shots):
                shown = pixels_at(outlines[index], shots[index].in_pixels(moved))
                bared[index][slot] = moved[shown.astype(bool)]
    lengths = [sum(map(len, slots.values())) for slots in bared]
    if any(lengths):
        worst = int(np.argmax(lengths))
        slot, points = max(bared[worst].items(), key=lambda item: len(item[1]))
        points = points[np.argsort(np.hypot(*(points - points.mean(axis=0)).T), kind="stable")]
        yield Finding("edge", lengths[worst] / rest.tall, slot, shots[worst].moment, points)
