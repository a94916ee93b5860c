"""Vertices bound to bones, and the keys that displace them."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ..kinds import NUMBERS, integer
from ..node import Node
from .draws import Points
from .frames import Frame, cross
from .tracks import Timeline

MAX_VERTICES = 65_535
MAX_DEFORM_OFFSET = 1 << 30


@dataclass(frozen=True)
class Geometry:
    """Each vertex is a weighted sum of bindings. `k` counts bindings."""

    points: Points  # (k, 2), each in its bone's space
    bones: tuple[int, ...] = ()  # Empty when each vertex simply rides on its slot's bone.
    owners: NDArray[np.intp] | None = None  # (k,) indices into `bones`
    weights: NDArray[np.float64] | None = None  # (k,)
    starts: NDArray[np.intp] | None = None  # (n,) each vertex's first binding

    def place(self, frames: Sequence[Frame], shift: Points | None) -> Points:
        """Return world vertices, given the frames of `bones` or else of the slot's bone."""
        x, y = (self.points if shift is None else self.points + shift).T
        if self.starts is None or self.owners is None:
            across, up, origin = frames[0]
            world = across * x + up * y + origin
        else:
            across, up, origin = as_rows(frames).T.take(self.owners, axis=1)
            world = np.add.reduceat((across * x + up * y + origin) * self.weights, self.starts)
        return world.view(np.float64).reshape(-1, 2)


def as_rows(frames: Iterable[Frame]) -> NDArray[np.complex128]:
    """Return each frame's axes and origin: (frames, 3). `np.array` is slow on named tuples."""
    return np.fromiter(chain.from_iterable(frames), np.complex128).reshape(-1, 3)


def read_geometry(node: Node, count: int, bone_count: int) -> Geometry:
    numbers = node.need("vertices", NUMBERS)
    flat = np.array(numbers, dtype=np.float64)
    if len(numbers) == 2 * count:
        return Geometry(flat.reshape(-1, 2))
    heads: list[int] = []
    at = 0
    while at < len(numbers) and numbers[at] >= 1 and len(heads) < count:
        heads.append(at)
        at += 1 + 4 * int(numbers[at])
    if len(heads) != count or at != len(numbers):
        raise node.error(
            f"must hold {count} vertices: each as x, y, or each as a count of bones and then, "
            "for each bone, its index, x, y and weight.",
            "vertices",
        )
    bindings = np.delete(flat, heads).reshape(-1, 4)
    if not 0 <= bindings[:, 0].min() <= bindings[:, 0].max() < bone_count:
        raise node.error(f"a bone index is outside 0 to {bone_count - 1}.", "vertices")
    bones, owners = np.unique(bindings[:, 0].astype(np.intp), return_inverse=True)
    starts = (np.array(heads) - np.arange(count)) // 4
    return Geometry(bindings[:, 1:3], tuple(bones.tolist()), owners, bindings[:, 3], starts)


class Deform:
    """Displacements of a geometry's bindings, over time."""

    def __init__(self, timeline: Timeline) -> None:
        self._progress = timeline.progress()
        self._runs = [
            (
                key.get("offset", integer(0, MAX_DEFORM_OFFSET), 0),
                np.array(key.get("vertices", NUMBERS, [])),
            )
            for key in timeline.keys
        ]

    def at(self, time: float, bindings: int) -> Points | None:
        span = bisect_right(self._progress.times, time) - 1
        if span < 0:
            return None
        share, shift = self._progress.at(time) - span, np.zeros(2 * bindings)
        for (offset, run), weight in zip(self._runs[span : span + 2], (1 - share, share)):  # noqa: B905
            inside = shift[offset : offset + len(run)]
            inside += run[: len(inside)] * weight
        return shift.reshape(-1, 2)


def convex_hull(points: Points) -> Points:
    """Return the corners of the smallest convex polygon around the points."""
    ordered = [complex(x, y) for x, y in sorted(points.tolist())]
    hull: list[complex] = []
    for side in (ordered, ordered[::-1]):
        half: list[complex] = []
        for point in side:
            while len(half) > 1 and cross(half[-1] - half[-2], point - half[-2]) <= 0:
                half.pop()
            half.append(point)
        hull += half[:-1]
    return np.array(hull, dtype=np.complex128).view(np.float64).reshape(-1, 2)
