"""The last lines of a run: what was built, what was refused and why, and where to look."""

import re
from collections.abc import Iterator

from ..plumbing.paths import KEPT
from .plan import Node
from .receipts import Receipt

MAX_LINES = 12  # of each kind
MAX_ALIKE = 3
FIGURES = re.compile(r"\d+|\(.*?\)|s\b")  # numbers, asides and plurals
RESULT_STAGES = ("spine", "clips", "proof", "film")


def summarise(
    receipts: list[Receipt], built: int, unfinished: int, results: list[str], kept: int = 0
) -> Iterator[str]:
    """`receipts` are those of the steps that are now up to date, earliest stage first."""
    refusals: dict[str, str] = {}
    for receipt in receipts:
        if receipt.refusal:
            refusals.setdefault(_subject_and_frame(receipt), receipt.refusal)
    warnings = [(_subject_and_frame(r), warning) for r in receipts for warning in r.warnings]
    yield from _grouped("Warning", warnings)
    yield from _grouped("Refused", list(refusals.items()))
    if kept:
        yield (
            f"Moved to {KEPT.as_posix()}/: {kept} file{'s' * (kept > 1)} that the build did not "
            "write. Edits belong in pipeline.yaml and archive/."
        )
    counts = f"{built} built, {len(receipts) - built} fresh, {len(refusals)} refused"
    yield f"{counts}, {unfinished} not done." if unfinished else f"{counts}."
    if results and not unfinished:
        yield "Results:"
        yield from _capped([f"  {path}" for path in results])
    yield from (line for receipt in receipts for line in receipt.conclusions)


def result_paths(goals: list[Node]) -> list[str]:
    """What a person opens: the finished products if any was asked for, else the goals' files."""
    products = [node for node in goals if node.name.partition(":")[0] in RESULT_STAGES]
    return list(dict.fromkeys(path for node in products or goals for path in node.outputs))


def _subject_and_frame(receipt: Receipt) -> str:
    return " ".join(receipt.name.split(":")[1:]) or receipt.name


def _grouped(kind: str, notes: list[tuple[str, str]]) -> list[str]:
    places: dict[str, list[str]] = {}
    for place, note in dict.fromkeys(notes):
        places.setdefault(note, []).append(place)
    places = _merged(places, 1 if len(places) > MAX_LINES else MAX_ALIKE)
    return _capped([f"{kind}: {_listed(names)}: {note}" for note, names in places.items()])


def _merged(places: dict[str, list[str]], most: int) -> dict[str, list[str]]:
    """Give one line to notes that differ only in figures, where there are more than `most`."""
    alike: dict[str, list[str]] = {}
    for note in places:
        alike.setdefault(FIGURES.sub("", note), []).append(note)
    merged: dict[str, list[str]] = {}
    for first, *others in alike.values():
        if len(others) < most:
            merged |= {note: places[note] for note in (first, *others)}
            continue
        names = [name for note in (first, *others) for name in places[note]]
        merged[f"{first} (the figures are those of {places[first][0]})"] = list(
            dict.fromkeys(names)
        )
    return merged


def _listed(names: list[str]) -> str:
    rest = len(names) - MAX_LINES
    return ", ".join(names[:MAX_LINES]) + (f" and {rest} more" if rest > 0 else "")


def _capped(lines: list[str]) -> list[str]:
    rest = len(lines) - MAX_LINES
    return lines if rest <= 1 else [*lines[:MAX_LINES], f"  ... and {rest} more"]
