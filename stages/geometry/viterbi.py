"""Viterbi's algorithm for a sequence of two-way choices, such as which leg of a pair is which."""

from collections.abc import Callable
from itertools import product

import numpy as np

from .arrays import Floats, Indices


def cheapest_readings(
    own: Floats, span: int, together: Callable[[int, Indices], Floats | float]
) -> Indices:
    """Return the reading of each step, 0 or 1, that costs least over the whole sequence: (n,).

    `own` is (n, 2): what each reading costs by itself. `together(index, runs)` gives the further
    cost of each of `runs`, (r, span): the readings of the `span` steps that end at `index`, oldest
    first. It must ignore those before step 0. `span` is at least 2.

    >>> own = np.array([[0, 5], [1, 0], [0, 5]])
    >>> cheapest_readings(own, 2, lambda index, runs: (index > 0) * np.ptp(runs, axis=1))
    array([0, 0, 0])
    """
    runs = np.array(list(product((0, 1), repeat=span)))
    costs, choices = np.zeros(len(runs) // 2), []
    for index in range(len(own)):
        total = np.repeat(costs, 2) + own[index, runs[:, -1]] + together(index, runs)
        choices.append(total.reshape(2, -1).argmin(axis=0))
        costs = total.reshape(2, -1).min(axis=0)
    state, readings = int(costs.argmin()), []
    for oldest in reversed(choices):
        readings.append(state & 1)
        state = (int(oldest[state]) * len(costs) + state) >> 1
    return np.array(readings[::-1], np.intp)
