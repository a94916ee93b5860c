"""The five ways in which `diff` scores two lists of things against each other."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from operator import eq
from typing import Any

Score = tuple[int, int]  # matched, total


def count(ours: Collection[Any], theirs: Collection[Any]) -> Score:
    return min(len(ours), len(theirs)), max(len(ours), len(theirs))


def shared(ours: Iterable[Hashable], theirs: Iterable[Hashable]) -> Score:
    first, second = set(ours), set(theirs)
    return len(first & second), len(first | second)


def agreeing(
    ours: Mapping[Any, Any], theirs: Mapping[Any, Any], same: Callable[[Any, Any], bool] = eq
) -> Score:
    matched = sum(same(ours[name], theirs[name]) for name in ours.keys() & theirs.keys())
    return matched, max(len(ours), len(theirs))


def histogram(ours: Iterable[Hashable], theirs: Iterable[Hashable]) -> Score:
    first, second = Counter(ours), Counter(theirs)
    return (first & second).total(), max(first.total(), second.total())


def in_order(ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> Score:
    """Score the longest common subsequence, a row of its table at a time in one big integer.

    >>> in_order("abcde", "badce")
    (3, 5)
    """
    places: dict[Hashable, list[int]] = {}
    for index, item in enumerate(ours):
        places.setdefault(item, []).append(index)
    repeated = {item: sum(1 << i for i in at) for item, at in places.items() if len(at) > 1}
    row = everything = (1 << len(ours)) - 1
    for item in filter(places.__contains__, theirs):
        hits = row & (repeated.get(item) or 1 << places[item][0])
        row = ((row + hits) | (row - hits)) & everything
    return len(ours) - row.bit_count(), max(len(ours), len(theirs))
