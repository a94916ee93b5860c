"""The names that a dodo.py needs: doit's settings, and one creator for all the tasks."""

import atexit
import gc
import io
import sys
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from doit.exceptions import BaseFail, InvalidDodoFile
from doit.reporter import ZeroReporter

from ..plumbing.errors import InputError
from . import outputs
from .build import Build
from .execute import system_failure
from .invocation import Invocation, parse_invocation
from .listing import listed_tasks
from .running import Run
from .selection import EVERYTHING, named_by, project_path, select
from .why import explain

# Receipts decide what is stale, so doit's own records need not outlive the run.
NO_DATABASE = {"backend": "sqlite3", "dep_file": ":memory:"}
DATABASE_COMMANDS = ("forget", "ignore", "reset-dep")


def definitions(namespace: dict[str, Any]) -> dict[str, Any]:
    invocation = parse_invocation(sys.argv[1:])
    own = {name.removeprefix("task_") for name in namespace if name.startswith("task_")}
    names = tuple(takewhile(lambda word: not word.startswith("-"), invocation.words))
    words = tuple(word for word in names if word.partition(":")[0] not in own)
    if names and not words:
        gc.enable()
        return {"DOIT_CONFIG": NO_DATABASE | {"verbosity": 2}}

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a name's letters
    tasks = Tasks(invocation, words or (EVERYTHING,))
    config = {
        "default_tasks": [EVERYTHING],
        "num_process": invocation.workers,
        "par_type": "thread",  # a thread only hands a step to a worker and waits
        "reporter": tasks,
        "verbosity": 2,
    }
    return {"DOIT_CONFIG": NO_DATABASE | config, "task_foundrig": tasks.create}


class Tasks(ZeroReporter):
    """Creates the tasks for the command at hand, and hears from doit how they went."""

    def __init__(self, invocation: Invocation, words: tuple[str, ...]) -> None:
        super().__init__(sys.stdout, {})
        self._invocation = invocation
        self._words = words
        self._run: Run | None = None

    def create(self) -> Iterator[dict[str, Any]]:
        try:
            yield from self._for_command(self._invocation.command)
        except InputError as error:
            raise InvalidDodoFile(str(error)) from None  # which doit shows without a traceback
        except OSError as error:
            raise InvalidDodoFile(system_failure(error)) from None
        gc.freeze()
        gc.enable()

    def add_failure(self, task: Any, fail: BaseFail) -> None:
        if self._run:
            self._run.report_failure(task.name, fail)

    def complete_run(self) -> None:
        if self._run:
            self._run.report_end()

    def _for_command(self, command: str) -> Iterator[dict[str, Any]]:
        if command in DATABASE_COMMANDS:
            raise InputError(f"`doit {command}` has no effect on receipts. Use: doit clean TASK")
        build = Build(self._invocation.workers, self._invocation.always)
        atexit.register(build.close)
        if command == "clean":
            yield from (_cleaning(build, word) for word in self._words)
        elif command != "run":
            build.make_plan(())
            yield from listed_tasks(build, self._invocation.status)
        elif self._words[0] == "why":
            yield _explaining(build, self._words[1:] or (EVERYTHING,))
        else:
            self._run = Run(build, self._words)
            yield from self._run.tasks()


def _cleaning(build: Build, word: str) -> dict[str, Any]:
    """Cleaning goes by receipts, so that it works even when pipeline.yaml does not."""
    receipts = build.receipts
    path = project_path(word)
    names = list(receipts) if word == EVERYTHING else named_by(word, receipts)
    names = names or [name for name, receipt in receipts.items() if path in receipt.outputs]
    if not names and word != EVERYTHING:
        build.make_plan((word,))
        names = [node.name for node in select(build.plan, word) if node.name in receipts]

    def clean(dryrun: bool) -> None:
        left = [name for name in names if name in receipts]
        count = sum(len(receipts[name].outputs) for name in left)
        print(f"{'Would remove' if dryrun else 'Removing'} {count} built files.")
        if not dryrun:
            outputs.discard(receipts, left)

    return {"basename": word, "actions": None, "clean": [clean]}


def _explaining(build: Build, words: tuple[str, ...]) -> dict[str, Any]:
    build.make_plan(words)
    lines = [line for word in words for line in explain(build, word, select(build.plan, word))]
    return {"basename": "why", "actions": [lambda _: print(*lines, sep="\n")], "pos_arg": "_"}
