"""Inventing what no frame shows, from the rest of the picture.

This is coarse-to-fine patch synthesis (Wexler, Shechtman and Irani, 2007) with PatchMatch's search
(Barnes and others, 2009). Patches are compared in texture as well as colour, as Newson and others
(2014) propose, or smooth ones would win everywhere.
"""

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..geometry.arrays import Mask, Picture
from ..geometry.distance import distance_to
from ..layers.fill import membrane
from ..layers.regions import Field, blurred, box_round, nearest

Offsets = NDArray[np.int32]  # (height, width, 2): the row and column of each pixel's source

_RADIUS = 3  # of a patch
_TEXTURE = 2.5  # the weight of gradients beside colours
_LEVEL = 4e4  # the cost of a source a whole picture higher or lower: scale changes up a picture
_SEARCHED = 250_000  # pixels of the hole; at a finer level the sources are only enlarged


def synthesise(picture: Picture, hole: Mask) -> Picture:
    """Return an RGB picture with the hole filled by patches from round it."""
    if not hole.any() or hole.all():
        return picture
    depth = float(distance_to(~hole).max())
    box = box_round(hole, round(3 * depth) + 40)
    result = picture.copy()
    result[box] = _synthesised(picture[box], hole[box], depth)
    return result


def _synthesised(picture: Picture, hole: Mask, depth: float) -> Picture:
    levels = [(_features(picture, hole), hole)]
    while depth > 1.5 * _RADIUS and _sources(coarser := _halved(levels[-1][1]) > 0).sum() > 50:
        levels.append((_halved(levels[-1][0]), coarser))
        depth /= 2
    if not _sources(levels[-1][1]).any():
        return np.rint(membrane(picture.astype(np.float32), ~hole)).astype(np.uint8)
    offsets: Offsets | None = None
    for number, (features, gap) in reversed(list(enumerate(levels))):
        sources, targets = _sources(gap), _dilated(gap)
        if offsets is None:
            features, offsets = membrane(features, ~gap), _nearest_sources(sources)
        else:
            offsets = _enlarged(offsets, sources)
            _vote(features, gap, offsets, 1)
        for turn in range(0 if gap.sum() > _SEARCHED else min(2 + 3 * number, 10)):
            _search(features, targets, sources, offsets, 100 * number + turn)
            _vote(features, gap, offsets, _RADIUS)
    # A mean of whole patches is blurred, so the last vote is among near neighbours only.
    assert offsets is not None
    _vote(features, hole, offsets, 1)
    return np.rint(features[..., :3].clip(0, 255)).astype(np.uint8)


def _features(picture: Picture, hole: Mask) -> Field:
    light = picture.mean(axis=-1, dtype=np.float32)
    known = ~_dilated(hole)
    slopes = np.abs(np.dstack(np.gradient(light))) * known[..., None]
    texture = blurred(slopes, 2) / blurred(known, 2)[..., None].clip(1e-3)
    return np.dstack([picture, _TEXTURE * texture]).astype(np.float32)


def _halved(field: Field | Mask) -> Field:
    odd = [(0, side % 2) for side in field.shape[:2]] + [(0, 0)] * (field.ndim - 2)
    even = np.pad(field.astype(np.float32), odd, "edge")
    return cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _dilated(hole: Mask) -> Mask:
    return cv2.dilate(hole.view(np.uint8), np.ones((2 * _RADIUS + 1,) * 2, np.uint8)) > 0


def _sources(hole: Mask) -> Mask:
    """Return the centres of the patches that are wholly known."""
    inner = np.s_[_RADIUS:-_RADIUS, _RADIUS:-_RADIUS]
    sources = np.zeros_like(hole)
    sources[inner] = ~_dilated(hole)[inner]
    return sources


def _nearest_sources(sources: Mask) -> Offsets:
    return np.dstack(nearest(sources)).astype(np.int32)


def _enlarged(offsets: Offsets, sources: Mask) -> Offsets:
    rows, columns = np.indices(sources.shape, np.int32)
    doubled = 2 * offsets[rows // 2, columns // 2] + np.dstack([rows % 2, columns % 2])
    doubled = np.minimum(doubled, np.subtract(sources.shape, 1))
    return _nearest_sources(sources)[doubled[..., 0], doubled[..., 1]]


@njit(cache=True)
def _cost(features: Field, y: int, x: int, row: int, column: int, limit: float) -> float:
    height, width, channels = features.shape
    total = _LEVEL * (2 * _RADIUS + 1) ** 2 * ((row - y) / height) ** 2
    for down in range(max(-_RADIUS, -y), min(_RADIUS + 1, height - y)):
        for across in range(max(-_RADIUS, -x), min(_RADIUS + 1, width - x)):
            for c in range(channels):
                gap = features[y + down, x + across, c] - features[row + down, column + across, c]
                total += gap * gap
        if total >= limit:
            break
    return total


@njit(cache=True)
def _search(features: Field, targets: Mask, sources: Mask, offsets: Offsets, seed: int) -> None:
    """Improve each target's source: by its neighbours' sources, then at random ever nearer."""
    np.random.seed(seed)  # noqa: NPY002 - numba's own generator
    height, width = targets.shape
    way = 1 if seed % 2 else -1
    for index in range(height * width):
        y, x = divmod(index if way > 0 else height * width - 1 - index, width)
        if not targets[y, x]:
            continue
        best_row, best_column = np.int64(offsets[y, x, 0]), np.int64(offsets[y, x, 1])
        best = _cost(features, y, x, best_row, best_column, np.inf)
        trial, reach = 0, max(height, width)
        while reach:
            if trial < 2:
                down, across = way * trial, way * (1 - trial)
                if not (0 <= y - down < height and 0 <= x - across < width):
                    down = across = 0
                row = offsets[y - down, x - across, 0] + down
                column = offsets[y - down, x - across, 1] + across
            else:
                row = best_row + np.random.randint(-reach, reach + 1) // 2  # noqa: NPY002
                column = best_column + np.random.randint(-reach, reach + 1)  # noqa: NPY002
                reach //= 2
            trial += 1
            if 0 <= row < height and 0 <= column < width and sources[row, column]:
                cost = _cost(features, y, x, row, column, best)
                if cost < best:
                    best, best_row, best_column = cost, row, column
        offsets[y, x, 0], offsets[y, x, 1] = best_row, best_column


@njit(cache=True)
def _vote(features: Field, hole: Mask, offsets: Offsets, radius: int) -> None:
    """Set each pixel of the hole to the mean of what the patches within `radius` say of it."""
    height, width, channels = features.shape
    for y in range(height):
        for x in range(width):
            if not hole[y, x]:
                continue
            for c in range(channels):
                total, count = 0.0, 0
                for row in range(max(y - radius, 0), min(y + radius + 1, height)):
                    for column in range(max(x - radius, 0), min(x + radius + 1, width)):
                        source = offsets[row, column]
                        total += features[source[0] + y - row, source[1] + x - column, c]
                        count += 1
                features[y, x, c] = total / count
