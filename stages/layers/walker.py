"""The random walker (Grady, 2006): each open pixel goes to the seed that it most likely reaches."""

import numpy as np
from scipy.sparse import coo_array, diags_array
from scipy.sparse.linalg import splu

from ..geometry.arrays import Mask
from .easel import Easel
from .regions import NOBODY, Labels, nearest

_LEAST_WEIGHT = 2e-3
_SHARPNESS = 6.0
_CUT_WEIGHT = 1e-6
_GUESS_WEIGHT = 1e-10  # settles the pixels that can reach no seed


def walk_labels(easel: Easel, seeds: Labels, open_: Mask, guess: Labels | None = None) -> Labels:
    """Return the seeds with each open pixel labelled. Walkers keep to seeds and open pixels.

    One that can reach no seed takes the `guess`, which is by default the nearest seed's label.
    """
    open_, labels = open_ & (seeds == NOBODY), seeds.copy()
    if not open_.any() or (seeds == NOBODY).all():
        return labels
    guess = seeds[nearest(seeds != NOBODY)] if guess is None else guess
    index = np.arange(seeds.size).reshape(seeds.shape)
    first = np.concatenate([index[:, :-1].ravel(), index[:-1].ravel()])
    second = np.concatenate([index[:, 1:].ravel(), index[1:].ravel()])
    free, barrier = open_.ravel(), easel.barrier.ravel()
    ground = (free | (seeds != NOBODY).ravel()) & easel.solid.ravel()
    kept = ground[first] & ground[second] & (free[first] | free[second])
    first, second = first[kept], second[kept]
    tones = easel.tones.reshape(-1, 3)
    contrast = np.square(tones[first] - tones[second]).sum(axis=1)
    weights = np.exp(-_SHARPNESS * contrast.astype(float)) + _LEAST_WEIGHT
    weights[barrier[first] | barrier[second]] = _CUT_WEIGHT
    graph = coo_array((weights, (first, second)), shape=(seeds.size,) * 2)
    graph = (graph + graph.T).tocsr()[free]
    classes = np.arange(max(seeds.max(), guess.max()) + 1)
    laplacian = diags_array(graph.sum(axis=1) + _GUESS_WEIGHT) - graph[:, free]
    arrivals = graph @ (seeds.reshape(-1, 1) == classes)
    arrivals = arrivals + _GUESS_WEIGHT * (guess[open_][:, None] == classes)
    factors = splu(laplacian.tocsc(), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
    labels[open_] = factors.solve(arrivals).argmax(axis=1)
    return labels


def walk_between(
    easel: Easel, ours: Mask, theirs: Mask, open_: Mask, guess: Mask | None = None
) -> Mask:
    """Return our seeds and the open pixels that go to them."""
    seeds = np.select([ours, theirs], [1, 0], NOBODY).astype(np.int8)
    return walk_labels(easel, seeds, open_, None if guess is None else guess.astype(np.int8)) == 1
