"""Tells the proof page, which cannot look for itself, whether it still shows the project."""

import contextlib
import json
from collections.abc import Collection

from .build import Build
from .plan import Node
from .staleness import PROVISIONAL
from .state import STATE, replace_text

PAGE_STEP = "proof:page"
STANDING = STATE / "standing.js"  # a script, since a page opened from a file can fetch nothing
_REPORTS = ("heat", "measure", "proof")


def note_standing(build: Build, fresh: Collection[str] = ()) -> None:
    """Record whether the page's frames, and its reviews, are outdated. `fresh` steps are not."""
    plan = build.plan
    if not (page := plan.nodes.get(PAGE_STEP)) or PAGE_STEP not in build.receipts:
        return

    def outdated(goals: list[Node]) -> bool:
        needed = plan.needed(goals)
        doubted = [node for node in needed if node.name not in fresh]
        doubted.sort(key=lambda node: not any(each.name in build.built for each in needed[node]))
        reasons = (reason for node in doubted for reason in build.inspector.reasons(node))
        return any(reason != PROVISIONAL for reason in reasons)

    extras = plan.makers([path for path in page.inputs if path not in page.required])
    frames = bool(plan.problems) or outdated([page])
    rest = frames or outdated([node for node in extras if node.name in build.receipts])
    with contextlib.suppress(OSError):
        replace_text(STANDING, f"showStanding({json.dumps({'frames': frames, 'rest': rest})});\n")


def page_after_failure(build: Build, done: dict[str, bool]) -> dict[Node, list[Node]]:
    """The steps that would still give a page which explains a refusal, if they only report."""
    page = build.plan.nodes.get(PAGE_STEP)
    if not page or done.get(PAGE_STEP, True):
        return {}
    needed = build.plan.needed([page])
    left = [node for node in needed if not done.get(node.name)]
    refused = any((receipt := build.receipts.get(n.name)) and receipt.refusal for n in needed)
    if not refused or any(node.name.partition(":")[0] not in _REPORTS for node in left):
        return {}
    return {node: [each for each in needed[node] if each in left] for node in left}
