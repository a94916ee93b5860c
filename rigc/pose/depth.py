"""Which part lies in front of which, from whose colours show where they overlap."""

from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np

from .evidence import solid
from .layers import Layer, overlap

SLACK = 0.3
AGREEMENT = 0.03  # The error at which a pixel's agreement has fallen to 1/e.
MIN_LEAD = 2.0  # px


def front_to_back(layers: Sequence[Layer]) -> tuple[list[Layer], set[tuple[str, str]]]:
    """Return an order, and the pairs of names (in front, behind) that the picture shows."""
    leads = sorted(_leads(layers), key=lambda lead: -lead[0])
    before, shown = np.eye(len(layers), dtype=bool), set()
    for _, near, far in leads:  # The clearest first; one that contradicts those is dropped.
        if not before[far, near]:
            before |= np.outer(before[:, near], before[far])
            shown.add((layers[near].part.name, layers[far].part.name))
    return [layers[i] for i in np.argsort(before.sum(axis=0), kind="stable")], shown


def _leads(layers: Sequence[Layer]) -> list[tuple[float, int, int]]:
    if not layers:
        return []
    bodies = [solid(layer) for layer in layers]
    agreement = [
        np.exp(cv2.blur(layer.errors(SLACK), (3, 3)) / -AGREEMENT) * inside
        for layer, inside in zip(layers, bodies, strict=True)
    ]
    best = np.zeros_like(layers[0].frame.material)
    for layer, values in zip(layers, agreement, strict=True):
        best[layer.box] = np.maximum(best[layer.box], values)
    # Only the part that explains a pixel best may claim it: the others lie under a third.
    wins = [values >= best[each.box] for each, values in zip(layers, agreement, strict=True)]
    leads = []
    for i, j in combinations(range(len(layers)), 2):
        if shared := overlap(layers[i].box, layers[j].box):
            a, b = shared
            counted = bodies[i][a] & bodies[j][b] & (wins[i][a] | wins[j][b])
            lead = float((agreement[i][a] - agreement[j][b])[counted].sum())
            if abs(lead) >= MIN_LEAD:
                leads.append((lead, i, j) if lead > 0 else (-lead, j, i))
    return leads
