"""`doit run`: doit's tasks for the steps that may be stale, and the report of how they went."""

import os
import signal
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from doit.exceptions import BaseFail, TaskError, TaskFailed

from .build import Build
from .outputs import discard_orphans
from .plan import Node
from .progress import Progress
from .selection import project_path, select, unknown_task
from .summary import result_paths, summarise


class Run:
    def __init__(self, build: Build, words: tuple[str, ...]) -> None:
        self._build = build
        self._progress = Progress()
        self._failures: set[str] = set()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._interrupt)
        build.make_plan(words)
        self._chosen = {word: select(build.plan, word) for word in words}
        self._goals = [node for nodes in self._chosen.values() for node in nodes]
        discard_orphans(build.receipts, build.plan)
        self._needed = build.plan.needed(self._goals)
        self._pending = build.pending(self._needed)
        self._unfinished = set(self._pending)
        build.prepare(list(self._pending))
        for name in build.built:
            self._progress.finish(name, built=not sys.stdout.isatty())
        self._progress.start(len(self._pending))

    def tasks(self) -> Iterator[dict[str, Any]]:
        """Fresh steps are left out: with thousands, doit's cost for each would be most of a run."""
        for node, waits_for in self._pending.items():
            yield _task(node.name, partial(self._step, node), waits_for)
        taken = {node.name for node in self._pending}
        for word, nodes in self._chosen.items():
            if word not in taken:
                waits_for = [node for node in nodes if node in self._pending]
                yield _task(word, partial(self._check_target, word), waits_for)

    def report_failure(self, name: str, failure: BaseFail) -> None:
        # With --continue, every step that needed a failed one is reported too.
        if failure.get_name() != "UnmetDependency" and failure.message not in self._failures:
            self._failures.add(failure.message)
            print(f"ERROR in {name}: {failure.get_msg().strip()}", file=sys.stderr)

    def report_end(self) -> None:
        self._progress.stop()
        build = self._build
        finished = [node.name for node in self._needed if node not in self._unfinished]
        receipts = [build.receipts[name] for name in dict.fromkeys(finished + build.built)]
        results = result_paths(self._goals)
        for line in summarise(receipts, len(build.built), len(self._unfinished), results):
            print(line)

    def _step(self, node: Node) -> BaseFail | None:
        self._progress.begin(node.name)
        outcome = self._build.run(node, partial(self._progress.update, node.name))
        if outcome and outcome.failure:
            return (TaskError if outcome.crashed else TaskFailed)(outcome.failure)
        self._unfinished.discard(node)
        self._progress.finish(node.name, built=node.name in self._build.built)
        refusal = self._build.strict_failure(node)
        return TaskFailed(refusal) if refusal else None

    def _check_target(self, word: str) -> BaseFail | None:
        """Which files a built folder holds is known only once it is built."""
        path = project_path(word)
        maker = self._build.plan.producer(path)
        if maker is None or Path(path).exists():
            return None
        return TaskFailed(str(unknown_task(path, [], self._build.receipts[maker.name].outputs)))

    def _interrupt(self, number: int, _: object) -> None:
        self._progress.stop()
        self._build.close()
        os.write(2, b"Stopped. Finished steps are kept: run doit again to go on.\n")
        os._exit(128 + number)


def _task(name: str, action: Any, waits_for: list[Node]) -> dict[str, Any]:
    return {
        "basename": name,
        "actions": [action],
        "task_dep": [node.name for node in waits_for],
        "io": {"capture": False},  # capturing swaps sys.stdout under the other threads
    }
