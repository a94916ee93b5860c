"""The random walker (Grady, 2006): each open pixel goes to the seed that it most likely reaches."""

import numpy as np
from scipy.sparse import coo_array, diags_array
from scipy.sparse.linalg import splu

from .easel import Easel
from .regions import NOBODY, Labels, nearest

_LEAST_WEIGHT = 2e-3
_SHARPNESS = 3.0
_CUT_WEIGHT = 1e-6


def walk_labels(easel: Easel, seeds: Labels) -> Labels:
    """Return a label for each solid pixel. Seeds keep theirs, and NOBODY is open."""
    open_ = easel.solid & (seeds == NOBODY)
    labels = np.where(easel.solid, seeds[nearest(seeds != NOBODY)], NOBODY).astype(np.int8)
    if not open_.any():
        return labels
    index = np.arange(seeds.size).reshape(seeds.shape)
    first = np.concatenate([index[:, :-1].ravel(), index[:-1].ravel()])
    second = np.concatenate([index[:, 1:].ravel(), index[1:].ravel()])
    solid, free, barrier = easel.solid.ravel(), open_.ravel(), easel.barrier.ravel()
    kept = solid[first] & solid[second] & (free[first] | free[second])
    first, second = first[kept], second[kept]
    tones = easel.tones.reshape(-1, 3)
    contrast = np.square(tones[first] - tones[second]).sum(axis=1)
    weights = np.exp(-_SHARPNESS * contrast.astype(float)) + _LEAST_WEIGHT
    weights[barrier[first] | barrier[second]] = _CUT_WEIGHT
    graph = coo_array((weights, (first, second)), shape=(seeds.size,) * 2)
    graph = (graph + graph.T).tocsr()[free]
    # A faint pull to the nearest seed settles the pixels that can reach none.
    pull, classes = _CUT_WEIGHT**2, np.arange(seeds.max() + 1)
    laplacian = diags_array(graph.sum(axis=1) + pull) - graph[:, free]
    arrivals = graph @ (seeds.reshape(-1, 1) == classes) + pull * (
        labels[open_][:, None] == classes
    )
    labels[open_] = (
        splu(laplacian.tocsc(), permc_spec="MMD_AT_PLUS_A").solve(arrivals).argmax(axis=1)
    )
    return labels
