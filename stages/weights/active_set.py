"""Minimise ½ xᵀ A x - bᵀ x over 0 ≤ x ≤ 1 by a primal-dual active set method."""

import numpy as np

from ..arrays import Floats, Indices
from .cholesky import kernel, solve_subset

LOW, FREE, HIGH = -1, 0, 1
TOLERANCE = 1e-12  # in units of weight, on both the bounds and the scaled gradient
PATIENCE = 30  # rounds without a new fewest number of wrong guesses, before a cycle is assumed


@kernel
def minimise(
    starts: Indices,
    columns: Indices,
    entries: Floats,
    right: Floats,
    guess: Floats,
    max_rounds: int,
) -> tuple[Floats, int]:
    """Return x and the number of factorisations, for A in CSR form with a unit diagonal..."""
    size = len(right)
    x = np.minimum(np.maximum(guess, 0.0), 1.0)
    state = np.zeros(size, np.int8)
    diagonal = np.zeros(size)
    for i in range(size):
        state[i] = LOW if guess[i] < -TOLERANCE else HIGH if guess[i] > 1 + TOLERANCE else FREE
        for k in range(starts[i], starts[i + 1]):
            if columns[k] == i:
                diagonal[i] = entries[k]
    changed = np.arange(size)
    fewest, stalled = size + 1, 0
    for rounds in range(max_rounds):
        subset, rim = _reach(starts, columns, state, changed)
        x[subset] = 0
        force = -_gradient(starts, columns, entries, right, x, subset)
        x[subset] = solve_subset(starts, columns, entries, subset, force)
        slopes = _gradient(starts, columns, entries, right, x, rim) / diagonal[rim]
        wrong = np.concatenate(
            (
                subset[np.abs(x[subset] - 0.5) > 0.5 + TOLERANCE],
                rim[slopes * state[rim] > TOLERANCE],
            )
        )
        if not len(wrong):
            return x, rounds + 1
        stalled = 0 if len(wrong) < fewest else stalled + 1
        fewest = min(fewest, len(wrong))
        for i in wrong:
            # Changing every wrong guess can cycle; changing a scattered half of them cannot.
            if stalled > PATIENCE and ((i + 1) * (rounds + 1) * 2654435761) >> 20 & 1:
                continue
            state[i] = FREE if state[i] != FREE else LOW if x[i] < 0 else HIGH
            x[i] = state[i] == HIGH
        changed = wrong
    return x, max_rounds


@kernel
def _reach(
    starts: Indices, columns: Indices, state: Indices, changed: Indices
) -> tuple[Indices, Indices]:
    """Return the free variables that a change can move, and the bound ones that it bears on."""
    seen = np.zeros(len(state), np.bool_)
    queue = np.empty(len(state), np.intp)
    seen[changed] = True
    count = len(changed)
    queue[:count] = changed
    while count:
        count -= 1
        i = queue[count]
        for k in range(starts[i], starts[i + 1]):
            j = columns[k]
            if not seen[j]:
                seen[j] = True
                if state[j] == FREE:
                    queue[count] = j
                    count += 1
    return np.flatnonzero(seen & (state == FREE)), np.flatnonzero(seen & (state != FREE))


@kernel
def _gradient(
    starts: Indices, columns: Indices, entries: Floats, right: Floats, x: Floats, rows: Indices
) -> Floats:
    gradient = np.empty(len(rows))
    for place, i in enumerate(rows):
        total = -right[i]
        for k in range(starts[i], starts[i + 1]):
            total += entries[k] * x[columns[k]]
        gradient[place] = total
    return gradient
