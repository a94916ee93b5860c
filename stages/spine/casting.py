"""Choose which of a subject's views go in its skeleton."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from ..plumbing.errors import InputError
from ..puppet.stored import read_character
from .rig import Cast
from .trial import Trial, try_views

# A fit's view is the main one too unless it costs this much more than the best: half a made leg.
_NEARLY_AS_GOOD = 0.15


def choose_cast(
    subject: str,
    paths: Mapping[str, Path],
    main: str | None,
    needed: Iterable[str],
    most: int,
    fitted: Collection[str] = (),
) -> Cast:
    """Take the main view, those `needed` or `fitted`, then an even spread, up to `most`."""
    trial = try_views(paths, fitted)
    if not trial.rigged:
        label, refusal = next(iter(trial.refusals.items()))
        others = f" The other {len(paths) - 1} were refused too." if len(paths) > 1 else ""
        raise InputError(f"{subject} has no rigged frame.\n  {label}: {refusal}{others}")
    main = main or _main_view(trial, fitted)
    chosen = {main, *needed, *fitted}
    if label := min(chosen & trial.refusals.keys(), default=""):
        raise InputError(
            f"{subject} {label} is named as a view, but could not be rigged.\n"
            f"  {trial.refusals[label]}\n  Mend it, or name a rigged frame such as {trial.best}."
        )
    rest = [label for label in trial.rigged if label not in chosen]
    room = min(most - len(chosen), len(rest))
    chosen |= {rest[(2 * i + 1) * len(rest) // (2 * room)] for i in range(room)}
    return Cast(
        subject, {k: read_character(path) for k, path in paths.items() if k in chosen}, main
    )


def whole_cast(subject: str, paths: Mapping[str, Path]) -> Cast | None:
    """Take every view that was rigged, for a set that plays no clips. None if there is none."""
    trial = try_views(paths, most_bent=1)
    characters = {label: read_character(paths[label]) for label in trial.rigged}
    return Cast(subject, characters, trial.best) if characters else None


def _main_view(trial: Trial[str], fitted: Collection[str]) -> str:
    """One view for clips and fits lets a game blend between them."""
    bar = trial.costs[trial.best] + _NEARLY_AS_GOOD
    return next((v for v, cost in trial.costs.items() if v in fitted and cost <= bar), trial.best)
