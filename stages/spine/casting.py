"""Choose which of a subject's views go in its skeleton, holding only one in memory at a time."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import fmean

from ..model.character import Character
from ..plumbing.errors import InputError, Refusal
from ..poses.figure import Figure
from ..poses.stance import stance_of
from ..puppet.stored import read_character
from .rig import Cast


def rank_views(paths: Mapping[str, Path]) -> tuple[dict[str, float], dict[str, Refusal]]:
    """Return how well each rigged view would walk, and why each of the others was refused."""
    merits, refusals = {}, {}
    for label, path in paths.items():
        try:
            merits[label] = _merit(read_character(path))
        except Refusal as refusal:
            refusals[label] = refusal
    return merits, refusals


def choose_cast(
    subject: str, paths: Mapping[str, Path], main: str | None, needed: Iterable[str], most: int
) -> Cast:
    """Take the main view and those `needed`, then an even spread of the rest, up to `most`."""
    merits, refusals = rank_views(paths)
    if not merits:
        label, refusal = next(iter(refusals.items()))
        others = f" The other {len(refusals) - 1} were refused too." if len(refusals) > 1 else ""
        raise InputError(f"{subject} has no rigged frame.\n  {label}: {refusal}{others}")
    main = main or max(merits, key=merits.__getitem__)
    chosen = {main, *needed}
    if label := min(chosen & refusals.keys(), default=""):
        raise InputError(
            f"{subject} {label} is named as a view, but could not be rigged.\n  {refusals[label]}\n"
            f"  Mend it, or name a rigged frame such as {max(merits, key=merits.__getitem__)}."
        )
    rest = [label for label in merits if label not in chosen]
    room = min(most - len(chosen), len(rest))
    chosen |= {rest[(2 * i + 1) * len(rest) // (2 * room)] for i in range(room)}
    return Cast(
        subject, {k: read_character(path) for k, path in paths.items() if k in chosen}, main
    )


def _merit(character: Character) -> float:
    """Separate legs count most, then a true profile, then standing square."""
    figure, feet = Figure(character), stance_of(character).feet
    legs = [leg for leg in character.skeleton.legs if not leg.made]
    moves = [abs(feet[leg.name].ankle - figure.heads[leg.bones[-1]]) for leg in legs] or [0]
    profile = abs(figure.chord(figure.skeleton.trunk.bones).real) / character.height
    return 0.3 * len(legs) + profile - 2 * character.head_on - 2 * fmean(moves) / character.height
