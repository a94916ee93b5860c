"""Solves with part of a sparse positive definite matrix, by an envelope Cholesky factor.

The factor is kept in strips of four rows. A strip is dense from its first nonzero column to the
diagonal, and each of its columns is one vector: column c of strip s is `factor[bases[s] + c]`.
So the vector units are filled with no sum reordered, and every compilation rounds alike.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from rigc.lanes import channels, load_four, multiply_add, store_four

from ..geometry.arrays import Floats, Indices

STRIP = 4
kernel = njit(cache=True, error_model="numpy")
tight = njit(cache=True, error_model="numpy", _nrt=False)  # for kernels that allocate nothing
inlined = njit(inline="always")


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
    factor, bases, firsts = _gather(matrix, subset)
    for strip in range(len(firsts)):
        _factor_strip(factor, bases, firsts, strip)
    for right in rights:
        x = np.zeros(STRIP * len(firsts))
        for row in range(len(right)):
            x[row] = right[row]
        _substitute_forwards(factor, bases, firsts, x)
        _substitute_backwards(factor, bases, firsts, x)
        for row in range(len(right)):
            right[row] = x[row]


@kernel
def _gather(matrix: Matrix, subset: Indices) -> tuple[Floats, Indices, Indices]:
    """Copy the lower triangle into strips. Return them, their bases and their first columns."""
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
    bases, stored = np.empty(count, np.intp), 0
    for strip in range(count):
        bases[strip] = stored - firsts[strip]
        stored += STRIP * (strip + 1) - firsts[strip]
    factor = np.zeros((stored, STRIP))
    for row in range(STRIP * count):
        base, lane = bases[row // STRIP], row % STRIP
        if row >= size:
            factor[base + row, lane] = 1.0
            continue
        for k in range(starts[subset[row]], starts[subset[row] + 1]):
            if columns[k] > subset[row]:
                break
            if place[columns[k]] <= row:
                factor[base + place[columns[k]], lane] = entries[k]
    return factor, bases, firsts


@tight
def _factor_strip(factor: Floats, bases: Indices, firsts: Indices, strip: int) -> None:
    """Factor one strip in place, a 4 x 4 block at a time."""
    for other in range(firsts[strip] // STRIP, strip + 1):
        own, theirs, column = bases[strip], bases[other], STRIP * other
        # Even and odd columns have their own sums, so that no addition waits for the last.
        e0 = e1 = e2 = e3 = o0 = o1 = o2 = o3 = load_four(factor, own + column) * 0
        for k in range(max(firsts[strip], firsts[other]), column, 2):
            e0, e1, e2, e3 = _add_outer_product(factor, own + k, theirs + k, e0, e1, e2, e3)
            o0, o1, o2, o3 = _add_outer_product(factor, own + k + 1, theirs + k + 1, o0, o1, o2, o3)
        block = own + column
        store_four(factor, block, load_four(factor, block) - (e0 + o0))
        store_four(factor, block + 1, load_four(factor, block + 1) - (e1 + o1))
        store_four(factor, block + 2, load_four(factor, block + 2) - (e2 + o2))
        store_four(factor, block + 3, load_four(factor, block + 3) - (e3 + o3))
        _divide_block(factor, block, theirs + column)


@inlined
def _add_outer_product(
    factor: Floats, left: int, right: int, s0: Any, s1: Any, s2: Any, s3: Any
) -> tuple[Any, Any, Any, Any]:
    column, at = load_four(factor, left), np.uintp(right)  # unsigned, to spare a test of its sign
    return (
        multiply_add(column, factor[at, 0], s0),
        multiply_add(column, factor[at, 1], s1),
        multiply_add(column, factor[at, 2], s2),
        multiply_add(column, factor[at, 3], s3),
    )


@inlined
def _divide_block(factor: Floats, block: int, diagonal: int) -> None:
    """Divide a block by the transpose of its diagonal block's factor, or factor that block.

    The diagonal's own entries are stored as their reciprocals, and those above it mean nothing.
    """
    for j in range(STRIP):
        column, pivot = load_four(factor, block + j), np.uintp(diagonal + j)
        for k in range(j):
            column = column - load_four(factor, block + k) * factor[np.uintp(diagonal + k), j]
        if block == diagonal:
            reciprocal = 1 / np.sqrt(channels(column)[j])
            store_four(factor, block + j, column * reciprocal)
            factor[pivot, j] = reciprocal
        else:
            store_four(factor, block + j, column * factor[pivot, j])


@tight
def _substitute_forwards(factor: Floats, bases: Indices, firsts: Indices, x: Floats) -> None:
    """Solve L x = b in place."""
    for strip in range(len(firsts)):
        base, row = bases[strip], STRIP * strip
        even = odd = load_four(x, strip) * 0
        for k in range(firsts[strip], row, 2):
            even = multiply_add(load_four(factor, base + k), x[np.uintp(k)], even)
            odd = multiply_add(load_four(factor, base + k + 1), x[np.uintp(k + 1)], odd)
        store_four(x, strip, load_four(x, strip) - (even + odd))
        for i in range(STRIP):
            for j in range(i):
                x[row + i] -= factor[base + row + j, i] * x[row + j]
            x[row + i] *= factor[base + row + i, i]


@kernel
def _substitute_backwards(factor: Floats, bases: Indices, firsts: Indices, x: Floats) -> None:
    """Solve Lᵀ x = b in place."""
    sums = np.zeros((len(x), STRIP))  # for each column, added across only when its turn comes
    for strip in range(len(firsts) - 1, -1, -1):
        base, row = bases[strip], STRIP * strip
        for j in range(STRIP - 1, -1, -1):
            a, b, c, d = channels(load_four(sums, row + j))
            value = x[row + j] - ((a + b) + (c + d))
            for i in range(j + 1, STRIP):
                value -= factor[base + row + j, i] * x[row + i]
            x[row + j] = value * factor[base + row + j, j]
        solved = load_four(x, strip)
        for k in range(firsts[strip], row):
            column = load_four(factor, base + k)
            store_four(sums, k, multiply_add(column, solved, load_four(sums, k)))
