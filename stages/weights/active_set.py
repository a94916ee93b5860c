"""Minimise ½ xᵀ A x - bᵀ x over 0 ≤ x ≤ 1 by a primal-dual active set method.

Each round guesses which variables sit on a bound, solves for the others, and changes every guess
that the result contradicts. When none is left the optimality conditions hold, so x is exact.
"""

from functools import partial

import numpy as np

from ..geometry.arrays import Floats, Indices
from .cholesky import Matrix, kernel, solve_subset

LOW, FREE, HIGH = -1, 0, 1
TOLERANCE = 1e-13  # in units of weight, on both the bounds and the scaled gradient
# A variable that keeps returning to its bound is being freed by rounding noise, which slivers
# magnify. Each time, it takes a steeper slope to free it again.
DOUBT, MOST_DOUBT = 3.0, 1e4
LOCAL_ROUNDS = 3
LOCAL_RINGS = 2
PATIENCE = 15  # rounds with no new fewest wrong guesses, before each step towards caution


def minimise(
    matrix: Matrix, diagonal: Floats, right: Floats, guess: Floats, max_rounds: int
) -> tuple[Floats, int]:
    """Return x and the number of full rounds, starting from the bounds that `guess` breaks."""
    state = (guess > 1 + TOLERANCE).astype(np.intp) - (guess < -TOLERANCE)
    x = (state == HIGH).astype(float)
    slack = np.full(len(x), TOLERANCE)
    solve_round = partial(_solve_round, matrix, diagonal, slack, right, state, x)
    # Zero is already right wherever no force reaches.
    changed = (right != 0) | (state == HIGH)
    fewest, stalled, chance = len(x) + 1, 0, np.random.default_rng(0)
    for rounds in range(1, max_rounds + 1):
        wrong = solve_round(np.flatnonzero(changed), len(x))
        if not len(wrong):
            return x, rounds
        stalled = 0 if len(wrong) < fewest else stalled + 1
        fewest = min(fewest, len(wrong))
        changed[:] = False
        changed[wrong] = True
        if stalled > 2 * PATIENCE:
            # Changing every wrong guess can go round in a cycle. A random half escapes it.
            wrong = wrong[chance.random(len(wrong)) < 0.5]
        _change_guesses(state, x, slack, wrong)
        # A round moves the edge of a bound region by one ring, so walk it on with cheap ones.
        for _ in range(LOCAL_ROUNDS if rounds > 1 and stalled <= PATIENCE else 0):
            wrong = solve_round(wrong, LOCAL_RINGS)
            if not len(wrong):
                break
            changed[wrong] = True
            _change_guesses(state, x, slack, wrong)
    return x, max_rounds


@kernel
def _change_guesses(state: Indices, x: Floats, slack: Floats, wrong: Indices) -> None:
    for i in wrong:
        if state[i] != FREE:
            slack[i] = min(slack[i] * DOUBT, TOLERANCE * MOST_DOUBT)
        state[i] = FREE if state[i] != FREE else LOW if x[i] < 0 else HIGH
        x[i] = state[i] == HIGH


@kernel
def _solve_round(
    matrix: Matrix,
    diagonal: Floats,
    slack: Floats,
    right: Floats,
    state: Indices,
    x: Floats,
    changed: Indices,
    rings: int,
) -> Indices:
    """Solve in place for the free variables within `rings` of a change. Return wrong guesses."""
    subset, rim = _reach(matrix, state, changed, rings)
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
        count += _slope(matrix, right, x, i) * state[i] > slack[i] * diagonal[i]
    return wrong[:count]


@kernel
def _reach(matrix: Matrix, state: Indices, changed: Indices, rings: int) -> tuple[Indices, Indices]:
    """Return the free variables joined to a change, and the bound ones that border them."""
    starts, columns, _ = matrix
    seen = np.zeros(len(state), np.bool_)
    free, bound = np.empty(len(state), np.intp), np.empty(len(state), np.intp)
    queue, head, tail = np.empty(len(state), np.intp), 0, len(changed)
    for place, i in enumerate(changed):
        seen[i], queue[place] = True, i
    while rings and head < tail:
        ring, head, rings = queue[head:tail], tail, rings - 1
        for i in ring:
            for k in range(starts[i], starts[i + 1]):
                j = columns[k]
                if not seen[j]:
                    seen[j], queue[tail] = True, j
                    tail += state[j] == FREE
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
