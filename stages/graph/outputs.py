"""Putting staged files in place, and removing those that receipts show the build wrote."""

import contextlib
import shutil
from collections.abc import Iterable
from pathlib import Path

from ..plumbing.paths import BUILD, PROOF
from .plan import Plan
from .receipts import Receipts
from .state import cache_folder


def place(staging: Path, files: Iterable[str]) -> None:
    for file in files:
        Path(file).parent.mkdir(parents=True, exist_ok=True)
        (staging / file).replace(file)


def remove(files: Iterable[str]) -> None:
    """Remove files and the folders that this empties, never through a link that leads away."""
    for path in map(Path, files):
        top = Path(*path.parts[:1])
        if top not in (BUILD, PROOF) or path.resolve() != top.resolve().joinpath(*path.parts[1:]):
            continue
        if path.is_file():
            path.unlink()
        with contextlib.suppress(OSError):
            for folder in path.parents[:-1]:
                folder.rmdir()


def discard(receipts: Receipts, names: list[str], keep: frozenset[str] = frozenset()) -> None:
    for name in names:
        remove(file for file in receipts[name].outputs if file not in keep)
        shutil.rmtree(cache_folder(name), ignore_errors=True)
    receipts.forget(names)


def discard_orphans(receipts: Receipts, plan: Plan) -> None:
    """Remove the outputs of steps no longer in the project, and those that a step has given up."""
    gone = [receipt for name, receipt in receipts.items() if name not in plan.nodes]
    # A step made on request, such as a still, is kept while all that it read is still made.
    orphans = [
        receipt.name
        for receipt in gone
        if receipt.by_default
        or not all(plan.producer(path) for path in receipt.inputs if path.startswith(f"{BUILD}/"))
    ]
    given_up = [
        file
        for name, receipt in receipts.items()
        if name in plan.nodes
        for file in receipt.outputs
        if not plan.producer(file)
    ]
    if orphans or given_up:
        # A user may have pointed a setting at an old output, such as tracked polygons.
        inputs = frozenset(path for node in plan.nodes.values() for path in node.required)
        discard(receipts, orphans, keep=inputs)
        remove(file for file in given_up if file not in inputs)
