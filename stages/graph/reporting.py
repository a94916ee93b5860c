"""Who tells the user how a run goes: our progress and summary, and one reporter for all rounds."""

import sys
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from doit.exceptions import BaseFail
from doit.reporter import ConsoleReporter, ZeroReporter
from doit.task import Task

from ..plumbing.errors import InputError
from ..settings.document import suggest
from .command import Command
from .progress import Progress


class Report:
    """A reporter that the user has chosen hears of the steps too, in place of our progress."""

    def __init__(self, command: Command, stack: ExitStack) -> None:
        options, known = command.options, command.doit.reporters
        stream, chosen = options["outfile"], options["reporter"]
        if isinstance(chosen, str) and chosen not in known:
            raise InputError(f'there is no reporter "{chosen}". {suggest(chosen, known)}')
        if isinstance(stream, str):
            stream = stack.enter_context(Path(stream).open("w", encoding="utf-8"))  # noqa: SIM115
        reporter = known[chosen] if isinstance(chosen, str) else chosen or ConsoleReporter
        if isinstance(reporter, type):
            reporter = reporter(stream, {"failure_verbosity": options["failure_verbosity"]})
        stack.callback(reporter.complete_run)
        reporter.complete_run = _later
        self.progress = Progress(silent=bool(chosen))
        self.for_own_tasks: dict[str, Any] = {"reporter": reporter, "outfile": stream}
        self.for_steps = self.for_own_tasks | ({} if chosen else {"reporter": _Failures(self)})
        self._quiet = isinstance(reporter, ZeroReporter)
        self._said: set[str] = set()

    def error(self, message: str, step: str | None = None) -> None:
        self._once(f"ERROR in {step}" if step else "ERROR", message)

    def warn(self, message: str) -> None:
        """Name a mistake that did not stand in this run's way."""
        self._once("Warning", message)

    def say(self, lines: Iterable[str]) -> None:
        for line in () if self._quiet else lines:
            print(line)

    def _once(self, label: str, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            print(f"{label}: {message}", file=sys.stderr)


class _Failures(ZeroReporter):
    def __init__(self, report: Report) -> None:
        super().__init__(sys.stdout, {})
        self._report = report

    def add_failure(self, task: Task, fail: BaseFail) -> None:
        # With --continue, every step that needed a failed one is reported too.
        if fail.get_name() != "UnmetDependency":
            self._report.error(fail.get_msg().strip(), task.name)


def _later() -> None:
    """A runner ends only its round, not the report."""
