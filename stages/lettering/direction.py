"""The Unicode bidirectional algorithm (UAX #9), without explicit embeddings and isolates."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

# One letter for each class, so that the rules can be written as substitutions. The rest are `n`.
CLASSES = {"L": "L", "R": "R", "AL": "A", "EN": "e", "AN": "a"}
CLASSES |= {"ES": "+", "ET": "%", "CS": ",", "NSM": "m", "BN": "m"}
BRACKETS = {")": "(", "]": "[", "}": "{"}


def base_level(paragraph: str) -> int:
    """Return 1 if the paragraph's first letter is written from right to left, else 0."""
    classes = map(unicodedata.bidirectional, paragraph)
    return int(next((each for each in classes if each in ("L", "R", "AL")), "L") != "L")


def levels_of(line: str, base: int) -> list[int]:
    """Return each character's embedding level. Odd levels run from right to left.

    >>> levels_of("a אב 12", 0)
    [0, 0, 1, 1, 1, 2, 2]
    """
    side = "LR"[base]
    kinds = side + "".join(CLASSES.get(unicodedata.bidirectional(c), "n") for c in line) + side
    kinds = re.sub(r"([^m])m+", lambda m: m[1] * len(m[0]), kinds)  # W1
    kinds = re.sub(r"A[^LR]*", lambda m: m[0].replace("e", "a"), kinds).replace("A", "R")  # W2-3
    kinds = re.sub(r"(?<=a),(?=a)", "a", re.sub(r"(?<=e)[+,](?=e)", "e", kinds))  # W4
    kinds = re.sub(r"%*e[%e]*", lambda m: "e" * len(m[0]), kinds)  # W5
    kinds = re.sub(r"L[^R]*", lambda m: m[0].replace("e", "L"), re.sub("[+,%]", "n", kinds))  # W6-7
    kinds = _with_brackets(f" {line} ", kinds, side)  # N0
    kinds = re.sub(r"(?<=L)n+(?=L)", lambda m: "L" * len(m[0]), kinds)  # N1
    kinds = re.sub(r"(?<=[Rea])n+(?=[Rea])", lambda m: "R" * len(m[0]), kinds)
    levels = {"n": base, "L": 2 * base, "R": 1, "e": 2, "a": 2}  # N2, I1-2
    return [levels[kind] for kind in kinds[1:-1]]


def visual_order(levels: Sequence[int]) -> list[int]:
    """Return the indices of things at these levels, from left to right."""
    order = list(range(len(levels)))
    for level in range(max(levels, default=0), 0, -1):
        deep = [each >= level for each in levels]
        groups = groupby(order, deep.__getitem__)
        order = [i for turned, group in groups for i in list(group)[:: -1 if turned else 1]]
    return order


def _with_brackets(text: str, kinds: str, side: str) -> str:
    """Give both brackets of a pair one direction, by what they hold and what comes before."""
    pairs, opened = [], list[int]()
    for index, character in enumerate(text):
        if character in BRACKETS.values():
            opened.append(index)
        elif matches := [each for each in opened if text[each] == BRACKETS.get(character)]:
            pairs.append((matches[-1], index))
            del opened[opened.index(matches[-1]) :]
    for first, last in sorted(pairs):
        strong = re.sub("[ea]", "R", kinds)
        if inside := strong[first:last].replace("n", ""):
            kind = side if side in inside else strong[:first].rstrip("n")[-1]
            kinds = kinds[:first] + kind + kinds[first + 1 : last] + kind + kinds[last + 1 :]
    return kinds
