"""`doit why TASK`: the input, setting or code that made each step stale."""

from collections.abc import Iterator
from itertools import islice

from .build import Build
from .selection import Demand, choose

MAX_STEPS = 20
MAX_REASONS = 6


def explain(build: Build, word: str) -> Iterator[str]:
    choice = choose(build.plan, Demand((word,)))
    goals, needed = choice.goals, build.plan.needed(choice.goals)
    if problems := [*choice.problems, *build.plan.problems_of(needed)]:
        yield f"{word} cannot be built:"
        yield from dict.fromkeys(f"  {problem.error}" for problem in problems)
        return
    pending = build.pending(needed)
    if not pending:
        yield f"{word} is up to date."
        if len(goals) == 1:
            yield f"It last ran because {build.receipts[goals[0].name].cause}."
        return
    stale = {
        node: reasons
        for node, waits_for in pending.items()
        if (reasons := list(islice(build.inspector.reasons(node), MAX_REASONS)))
        and (node.name in build.receipts or not waits_for)
    }
    yield f"{word} is not up to date."
    for node, reasons in islice(stale.items(), MAX_STEPS):
        yield f"{node.name} is stale:"
        yield from (f"  {reason}" for reason in reasons)
    if len(stale) > MAX_STEPS:
        yield f"... and {len(stale) - MAX_STEPS} more stale steps."
    if following := len(pending) - len(stale):
        yield f"{following} later steps depend on these, and run if what they read changes."
