"""Near twins, such as a left and a right boot, each fit the other's place. Try them both ways."""

from collections.abc import Sequence
from itertools import combinations
from math import log

import numpy as np

from .evidence import clear_of, line_agreement
from .layers import Layer, stacked
from .part import Part
from .placement import Placement, Windows
from .polish import polish

BEYOND_DOUBT = 0.96  # of a part's lines
POLISHES = 2  # A twin's place is further off than a guess is.


def untangled(layers: Sequence[Layer], windows: Windows) -> list[Layer]:
    """Exchange two look-alikes wherever more of their lines then agree. Layers come front first."""
    stack = list(layers)
    for pair in combinations(range(len(stack)), 2):
        one, other = (stack[index] for index in pair)
        if not one.part.resembles(other.part):
            continue
        lines = [_lines(stack, index) for index in pair]
        if min(lines) >= BEYOND_DOUBT:
            continue
        trial = list(stack)
        trial[pair[0]] = _in_place_of(one, other.part, windows)
        trial[pair[1]] = _in_place_of(other, one.part, windows)
        for index in pair * POLISHES:
            trial[index] = polish(trial[index], trial[:index], trial[index + 1 :], windows)
        if sum(_lines(trial, index) for index in pair) > sum(lines):
            stack = trial
    return stack


def _lines(stack: Sequence[Layer], index: int) -> float:
    return line_agreement(stack[index], clear_of(stacked(stack[:index], stack[index].box)))


def _in_place_of(layer: Layer, part: Part, windows: Windows) -> Layer:
    same_area = np.add(layer.place, (0, 0, 0, log(layer.part.area / part.area) / 2))
    place = Placement(*np.clip(same_area, *windows.limits).tolist())
    return Layer(part, place, layer.frame, layer.softness)
