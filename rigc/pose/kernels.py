"""The inner loops of the search.

A cell of the frame holds the colour of its open material (that which no placed part explains yet),
the share of it that is open, and the share that is background. The rest is hidden: there, a part
neither gains nor loses.

Loops stand in for arithmetic on whole arrays and slices, which takes seconds to compile.
"""

import math
from typing import Any

import numpy as np
from numba import njit
from numpy import float32

from ..lanes import channels, least, load_four, load_run, most, store_four, store_run
from ..raster.kernels import Array, inlined

RED, GREEN, BLUE, ALPHA, SHARPNESS, WEIGHT, SHOWS, X, Y = range(9)
RUN = 16  # positions scanned at once
MISMATCH = float32(0.3)  # The most that a wrong colour costs: it may be a part not yet placed.
SPILL = float32(2.0)  # what lying on the background costs
OFF_CANVAS = float32(0.05)  # counts as this much background
GROWTH = 0.7  # A climb favours this power of the scale, or it would shrink into flat colour.
ZERO, ONE, TINY = float32(0), float32(1), float32(1e-4)

kernel = njit(cache=True, nogil=True, error_model="numpy")
tight = njit(cache=True, nogil=True, error_model="numpy", _nrt=False)


@tight
def shrink(source: Array, target: Array, ratio: float, box: tuple[int, int, int, int]) -> None:
    """Fill a box of `target` with the means of `source`. With a ratio of 1.5 or 2, four suffice."""
    height, width = source.shape[:2]
    for y in range(box[1], min(box[3], target.shape[0])):
        j = min(int(y * ratio), height - 1)
        row, down = width * (j + 1 < height), float32(1 - (j + 1 - y * ratio) / ratio)
        for x in range(box[0], min(box[2], target.shape[1])):
            i = min(int(x * ratio), width - 1)
            step, across = int(i + 1 < width), float32(1 - (i + 1 - x * ratio) / ratio)
            mean = between(source, j * width + i, step, row, across, down)
            store_four(target, y * target.shape[1] + x, mean)


@kernel
def spread_out(free: Array, empty: Array, margin: int) -> Array:
    """Return a level as planes for `scan`: straight red, green and blue; open; background."""
    height, width = empty.shape
    planes = np.zeros((5, height + 2 * margin, -(-width // RUN) * RUN + 2 * margin), float32)
    for y in range(height):
        for x in range(width):
            share = free[y, x, 3]
            for channel in range(3):
                planes[channel, y + margin, x + margin] = free[y, x, channel] / (share + TINY)
            planes[3, y + margin, x + margin], planes[4, y + margin, x + margin] = (
                share,
                empty[y, x],
            )
    return planes


@kernel
def _stencil(grid: Array, origin: complex, step: complex, reach: int, width: int) -> Any:
    """Resample a template on the frame's cells. `step` is one of those, in the template's."""
    offsets = np.empty((2 * reach + 1) ** 2, np.intp)
    cells = np.empty((len(offsets), X), float32)
    count = 0
    for y in range(-reach, reach + 1):
        for x in range(-reach, reach + 1):
            point = origin + step * complex(x, y)
            u, v = point.real, point.imag
            if not (0 <= u < grid.shape[1] - 1 and 0 <= v < grid.shape[0] - 1):
                continue
            i, j = int(u), int(v)
            if not grid[int(v + 0.5), int(u + 0.5), WEIGHT]:
                continue
            for k in range(X):
                above = grid[j, i, k] + (grid[j, i + 1, k] - grid[j, i, k]) * (u - i)
                below = grid[j + 1, i, k] + (grid[j + 1, i + 1, k] - grid[j + 1, i, k]) * (u - i)
                cells[count, k] = above + (below - above) * (v - j)
            offsets[count] = y * width + x
            count += 1
    return offsets[:count], cells[:count]


@inlined
def _apart(run: Any, value: Any) -> Any:
    return most(run - value, value - run)


@kernel
def scan(
    planes: Array,
    starts: Array,
    grid: Array,
    origin: complex,
    steps: Array,
    reach: int,
    strictness: float,
) -> Array:
    """Score a template at each turn in `steps` and at each cell of the runs that begin at `starts`.

    `planes` is (5, height, width), with `reach` cells of margin. Returns (turns, height, width).
    """
    _, height, width = planes.shape
    plane, scores = height * width, np.zeros((len(steps), height, width), float32)
    for turn in range(len(steps)):
        offsets, cells = _stencil(grid, origin, steps[turn], reach, width)
        whole = ZERO
        for k in range(len(cells)):
            whole += cells[k, WEIGHT] * cells[k, ALPHA]
        for k in range(len(cells)):
            cells[k, SHARPNESS] *= strictness
            cells[k, WEIGHT] /= whole + TINY
        for start in starts:
            total = load_run(scores, start) * 0
            for k in range(len(offsets)):
                at, alpha = start + offsets[k], cells[k, ALPHA]
                error = _apart(load_run(planes, at), cells[k, RED])
                error = error + _apart(load_run(planes, at + plane), cells[k, GREEN])
                error = error + _apart(load_run(planes, at + 2 * plane), cells[k, BLUE])
                match = most(1 - error * cells[k, SHARPNESS], -MISMATCH)
                gain = match * least(load_run(planes, at + 3 * plane), alpha)
                spill = most(load_run(planes, at + 4 * plane) + (alpha - ONE), 0)
                total = (
                    total
                    + (gain - spill * (cells[k, SHOWS] * SPILL * float32(strictness)))
                    * cells[k, WEIGHT]
                )
            store_run(scores, turn * plane + start, total)
    return scores


@kernel
def peaks(scores: Array, starts: Array, floor: float) -> Array:
    """Return the flat indices of the scores over `floor` that no neighbour beats."""
    turns, height, width = scores.shape
    flat, plane, found = scores.ravel(), height * width, []
    for turn in range(turns):
        for start in starts:
            for at in range(turn * plane + start, turn * plane + start + RUN):
                score = flat[at]
                if score <= floor or score <= max(flat[at - 1], flat[at - width]):
                    continue
                cell = at - turn * plane
                before, after = (turn + turns - 1) % turns * plane, (turn + 1) % turns * plane
                rival = max(flat[at + 1], flat[at + width], flat[before + cell], flat[after + cell])
                if score >= rival:
                    found.append(at)
    return np.array(found, np.intp)


@tight
def tally(level: Any, samples: Array, place: Any, strictness: float) -> Any:
    """Return the shares of a placed template that match, mismatch, are open, and spill.

    `level` is a `Level`, at least two cells each way.
    """
    cell, colours, background = level
    height, width = background.shape
    scale = math.exp(place[3]) / cell
    cos, sin = float32(math.cos(place[2]) * scale), float32(math.sin(place[2]) * scale)
    left, top = float32(place[0] / cell - 0.5), float32(place[1] / cell - 0.5)
    matched = missed = seen = spilt = whole = ZERO
    for k in range(len(samples)):
        x, y, alpha, weight = samples[k, X], samples[k, Y], samples[k, ALPHA], samples[k, WEIGHT]
        u, v = left + cos * x - sin * y, top + sin * x + cos * y
        whole += alpha * weight
        if not (-1 < u < width and -1 < v < height):
            spilt += OFF_CANVAS * alpha * weight
            continue
        u, v = min(max(u, ZERO), float32(width - 1)), min(max(v, ZERO), float32(height - 1))
        i, j = min(int(u), width - 2), min(int(v), height - 2)
        across, down = u - float32(i), v - float32(j)
        red, green, blue, free = channels(between(colours, j * width + i, 1, width, across, down))
        i, j, i1, j1 = np.uintp(i), np.uintp(j), np.uintp(i + 1), np.uintp(j + 1)
        above = background[j, i] + (background[j, i1] - background[j, i]) * across
        below = background[j1, i] + (background[j1, i1] - background[j1, i]) * across
        empty = above + (below - above) * down
        error = abs(red - free * samples[k, RED]) + abs(green - free * samples[k, GREEN])
        error += abs(blue - free * samples[k, BLUE])
        match = ONE - error * samples[k, SHARPNESS] * float32(strictness) / (free + TINY)
        share = min(free, alpha) * weight
        matched += max(match, ZERO) * share
        missed += min(max(-match, ZERO), MISMATCH) * share
        seen += share
        spilt += max(empty + alpha - ONE, ZERO) * samples[k, SHOWS] * weight
    return matched / whole, missed / whole, seen / whole, spilt / whole


@inlined
def between(level: Array, at: int, step: int, row: int, across: Any, down: Any) -> Any:
    above = load_four(level, at) * (ONE - across) + load_four(level, at + step) * across
    below = load_four(level, at + row) * (ONE - across) + load_four(level, at + row + step) * across
    return above + (below - above) * down


@tight
def _score(level: Any, samples: Array, place: Array, strictness: float) -> float:
    matched, missed, _, spilt = tally(level, samples, place, strictness)
    return matched - missed - SPILL * spilt


@kernel
def climb(
    level: Any, samples: Array, places: Array, limits: Array, halvings: int, strictness: float
) -> Array:
    """Move each placement uphill in place, first by steps of half a cell. Return the scores."""
    scores = np.empty(len(places))
    signs, squares = np.empty(4), ZERO
    for k in range(len(samples)):
        squares += samples[k, X] ** 2 + samples[k, Y] ** 2
    spread = math.sqrt(float32(squares / len(samples))) + 1
    for index in range(len(places)):
        place, stride = places[index], level[0] / 2
        first, lever = place[3], 1 / (spread * math.exp(place[3]))
        best, halved = _score(level, samples, place, strictness), 0
        signs[0] = signs[1] = signs[2] = signs[3] = 1
        for _ in range(6 + 3 * halvings):
            moved = False
            for axis in range(4):
                was = place[axis]
                for _ in range(2):
                    move = signs[axis] * (stride if axis < 2 else min(stride * lever, 0.2))
                    place[axis] = min(max(was + move, limits[0, axis]), limits[1, axis])
                    score = _score(level, samples, place, strictness)
                    score *= math.exp(GROWTH * (place[3] - first))
                    if score > best:
                        best, was, moved = score, place[axis], True
                        break
                    signs[axis] = -signs[axis]
                place[axis] = was
            if not moved:
                stride, halved = stride / 2, halved + 1
                if halved > halvings:
                    break
        scores[index] = best * math.exp(-GROWTH * (place[3] - first))
    return scores
