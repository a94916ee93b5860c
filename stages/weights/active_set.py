"""Minimise ½ xᵀ A x - bᵀ x over 0 ≤ x ≤ 1 by a primal-dual active set method.

Each round guesses which variables sit on a bound, solves for the others, and changes every guess
that the result contradicts. When none is left the optimality conditions hold, so x is exact.
"""

import numpy as np

from ..arrays import Floats, Indices
from .cholesky import Matrix, kernel, solve_subset

LOW, FREE, HIGH = -1, 0, 1
TOLERANCE = 1e-13  # in units of weight, on both the bounds and the scaled gradient
PATIENCE = 30  # rounds without a new fewest number of wrong guesses, before a cycle is assumed


def minimise(
    matrix: Matrix, diagonal: Floats, right: Floats, guess: Floats, max_rounds: int
) -> tuple[Floats, int]:
    """Return x and the number of rounds taken, starting from the bounds that `guess` breaks."""
    state = _broken_bounds(guess)
    x = (state == HIGH).astype(float)
    # Zero is already right wherever no force reaches.
    wrong = np.flatnonzero((right != 0) | (state == HIGH))
    fewest, stalled, chance = len(x) + 1, 0, np.random.default_rng(0)
    for rounds in range(1, max_rounds + 1):
        wrong = _solve_round(matrix, diagonal, right, state, wrong, x)
        if not len(wrong):
            return x, rounds
        stalled = 0 if len(wrong) < fewest else stalled + 1
        fewest = min(fewest, len(wrong))
        # Changing every wrong guess can go round in a cycle. Changing a random half escapes it.
        changed = wrong[chance.random(len(wrong)) < 0.5] if stalled > PATIENCE else wrong
        state[changed] = np.where(state[changed] == FREE, _broken_bounds(x[changed]), FREE)
        x[changed] = state[changed] == HIGH
    return x, max_rounds


def _broken_bounds(x: Floats) -> Indices:
    return (x > 1 + TOLERANCE).astype(np.intp) - (x < -TOLERANCE)


@kernel
def _solve_round(
    matrix: Matrix, diagonal: Floats, right: Floats, state: Indices, changed: Indices, x: Floats
) -> Indices:
    """Solve in place for the free variables that a change can move. Return the wrong guesses."""
    subset, rim = _reach(matrix, state, changed)
    for i in subset:
        x[i] = 0
    force = np.empty((1, len(subset)))
    for place, i in enumerate(subset):
        force[0, place] = -_slope(matrix, right, x, i)
    solve_subset(matrix, subset, force)
    wrong, count = np.empty(len(x), np.intp), 0
    for place, i in enumerate(subset):
        x[i] = force[0, place]
        wrong[count] = i
        count += x[i] < -TOLERANCE or x[i] > 1 + TOLERANCE
    for i in rim:
        wrong[count] = i
        count += _slope(matrix, right, x, i) * state[i] > TOLERANCE * diagonal[i]
    return wrong[:count]


@kernel
def _reach(matrix: Matrix, state: Indices, changed: Indices) -> tuple[Indices, Indices]:
    """Return the free variables joined to a change, and the bound ones that border them."""
    starts, columns, _ = matrix
    seen = np.zeros(len(state), np.bool_)
    free, bound = np.empty(len(state), np.intp), np.empty(len(state), np.intp)
    stack, depth = np.empty(len(state), np.intp), len(changed)
    for place, i in enumerate(changed):
        seen[i], stack[place] = True, i
    while depth:
        depth -= 1
        i = stack[depth]
        for k in range(starts[i], starts[i + 1]):
            j = columns[k]
            if not seen[j]:
                seen[j], stack[depth] = True, j
                depth += state[j] == FREE
    frees = bounds = 0
    for i in range(len(state)):
        free[frees] = bound[bounds] = i
        frees += seen[i] and state[i] == FREE
        bounds += seen[i] and state[i] != FREE
    return free[:frees], bound[:bounds]


@kernel
def _slope(matrix: Matrix, right: Floats, x: Floats, i: int) -> float:
    starts, columns, entries = matrix
    total = -right[i]
    for k in range(starts[i], starts[i + 1]):
        total += entries[k] * x[columns[k]]
    return total
