"""Solves with part of a sparse positive definite matrix, by an envelope Cholesky factor.

The factor is kept in strips of four rows. A strip is dense from its first nonzero column to the
diagonal, so the inner loop is sixteen dot products over eight rows, which fills the vector units.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..geometry.arrays import Floats, Indices

STRIP = 4
kernel = njit(cache=True, fastmath={"reassoc", "contract", "nsz"}, error_model="numpy")


class Matrix(NamedTuple):
    """A symmetric matrix in CSR form, with each row's columns ascending."""

    starts: NDArray[np.uint32]
    columns: NDArray[np.uint32]
    entries: Floats


@kernel
def solve_subset(matrix: Matrix, subset: Indices, rights: Floats) -> None:
    """Replace each row b of `rights` (k, s) by the x with A[subset, subset] x = b.

    The subset (s,) ascends.
    """
    factor, offsets, firsts = _gather(matrix, subset)
    for strip in range(len(firsts)):
        _factor_strip(factor, offsets, firsts, strip)
    for right in rights:
        _substitute(factor, offsets, firsts, right)


@kernel
def _gather(matrix: Matrix, subset: Indices) -> tuple[Floats, Indices, Indices]:
    """Copy the lower triangle into strips. Return them, their offsets and their first columns."""
    starts, columns, entries = matrix
    size = len(subset)
    count = (size + STRIP - 1) // STRIP
    place = np.full(len(starts) - 1, STRIP * count)
    for row in range(size):
        place[subset[row]] = row
    firsts = np.arange(0, STRIP * count, STRIP)
    for row in range(size):
        for k in range(starts[subset[row]], starts[subset[row] + 1]):
            if place[columns[k]] <= row:  # columns ascend, so this is the row's first
                firsts[row // STRIP] = min(firsts[row // STRIP], place[columns[k]] & -STRIP)
                break
    offsets = np.zeros(count + 1, np.intp)
    for strip in range(count):
        offsets[strip + 1] = offsets[strip] + STRIP * (STRIP * (strip + 1) - firsts[strip])
    factor = np.zeros(offsets[count])
    for row in range(STRIP * count):
        strip = row // STRIP
        base = offsets[strip] + row % STRIP * (STRIP * (strip + 1) - firsts[strip]) - firsts[strip]
        if row >= size:
            factor[base + row] = 1.0
            continue
        for k in range(starts[subset[row]], starts[subset[row] + 1]):
            if columns[k] > subset[row]:
                break
            if place[columns[k]] <= row:
                factor[base + place[columns[k]]] = entries[k]
    return factor, offsets, firsts


@kernel
def _factor_strip(factor: Floats, offsets: Indices, firsts: Indices, strip: int) -> None:
    """Factor one strip in place. The diagonal is stored as its reciprocal."""
    first = firsts[strip]
    width = STRIP * (strip + 1) - first
    for other in range(first // STRIP, strip + 1):
        column = STRIP * other
        other_width = column + STRIP - firsts[other]
        shared = max(first, firsts[other])
        _subtract_products(
            factor,
            offsets[strip] + shared - first,
            width,
            offsets[other] + shared - firsts[other],
            other_width,
            column - shared,
        )
        block = offsets[strip] + column - first
        pivots = offsets[other] + column - firsts[other]
        for j in range(STRIP):
            pivot = np.uintp(pivots + j * other_width)
            for i in range(j if other == strip else 0, STRIP):
                row = np.uintp(block + i * width)
                value = factor[row + np.uintp(j)]
                for k in range(np.uintp(j)):
                    value -= factor[row + k] * factor[pivot + k]
                if other == strip and i == j:
                    factor[row + np.uintp(j)] = 1 / np.sqrt(value)
                else:
                    factor[row + np.uintp(j)] = value * factor[pivot + np.uintp(j)]


@njit(inline="always")
def _subtract_products(
    factor: Floats, upper: int, upper_width: int, lower: int, lower_width: int, length: int
) -> None:
    """Subtract the 4 x 4 products of two strips' rows from the block that follows the first's."""
    # Unsigned indices spare numba its test for negative ones, which would stop vectorisation.
    a0, a1 = np.uintp(upper), np.uintp(upper + upper_width)
    a2, a3 = np.uintp(upper + 2 * upper_width), np.uintp(upper + 3 * upper_width)
    b0, b1 = np.uintp(lower), np.uintp(lower + lower_width)
    b2, b3 = np.uintp(lower + 2 * lower_width), np.uintp(lower + 3 * lower_width)
    s00 = s01 = s02 = s03 = s10 = s11 = s12 = s13 = 0.0
    s20 = s21 = s22 = s23 = s30 = s31 = s32 = s33 = 0.0
    for k in range(np.uintp(length)):
        x0, x1, x2, x3 = factor[a0 + k], factor[a1 + k], factor[a2 + k], factor[a3 + k]
        y0, y1, y2, y3 = factor[b0 + k], factor[b1 + k], factor[b2 + k], factor[b3 + k]
        s00, s01, s02, s03 = s00 + x0 * y0, s01 + x0 * y1, s02 + x0 * y2, s03 + x0 * y3
        s10, s11, s12, s13 = s10 + x1 * y0, s11 + x1 * y1, s12 + x1 * y2, s13 + x1 * y3
        s20, s21, s22, s23 = s20 + x2 * y0, s21 + x2 * y1, s22 + x2 * y2, s23 + x2 * y3
        s30, s31, s32, s33 = s30 + x3 * y0, s31 + x3 * y1, s32 + x3 * y2, s33 + x3 * y3
    sums = (s00, s01, s02, s03, s10, s11, s12, s13, s20, s21, s22, s23, s30, s31, s32, s33)
    for i in range(STRIP):
        for j in range(STRIP):
            factor[np.uintp(upper + i * upper_width + length + j)] -= sums[STRIP * i + j]


@kernel
def _substitute(factor: Floats, offsets: Indices, firsts: Indices, x: Floats) -> None:
    """Solve L Lᵀ x = b in place: forwards by rows, then backwards by columns."""
    for row in range(len(x)):
        start, first, length = _row_extent(offsets, firsts, row)
        total = 0.0
        for k in range(length):
            total += factor[start + k] * x[first + k]
        x[row] = (x[row] - total) * factor[start + length]
    for row in range(len(x) - 1, -1, -1):
        start, first, length = _row_extent(offsets, firsts, row)
        value = x[row] = x[row] * factor[start + length]
        for k in range(length):
            x[first + k] -= factor[start + k] * value


@kernel
def _row_extent(offsets: Indices, firsts: Indices, row: int) -> tuple[np.uintp, np.uintp, np.uintp]:
    """Return where a row is stored, its first column, and its length before the diagonal."""
    strip = row // STRIP
    start = offsets[strip] + row % STRIP * (STRIP * (strip + 1) - firsts[strip])
    return np.uintp(start), np.uintp(firsts[strip]), np.uintp(row - firsts[strip])
