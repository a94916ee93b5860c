"""`doit run`: rounds of steps and rounds of the user's tasks, each when the other needs it.

The two never run side by side. A user's tasks get doit's own runner, database and options; the
steps get threads that hand them to our workers.
"""

import os
import signal
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import groupby

from doit.task import Task

from ..plumbing.errors import InputError
from .command import Command
from .database import Gate
from .digests import digest_text
from .own_tasks import Reference
from .planning import PIPELINE
from .reporting import Report
from .selection import EVERYTHING, Choice, Demand
from .stepping import Stepper
from .why import explain


def run(command: Command) -> int:
    if command.words[:1] == ["why"] and not command.own.claims("why"):
        words = tuple(command.words[1:]) or (EVERYTHING,)
        command.build.make_plan(words)
        print(*[line for word in words for line in explain(command.build, word)], sep="\n")
        return 0
    with ExitStack() as stack:
        return Run(command, Report(command, stack)).all_words()


class Run:
    def __init__(self, command: Command, report: Report) -> None:
        self._command = command
        self._own = command.own
        self._report = report
        self._stepper = Stepper(command, report)
        self._gate = Gate(command.doit.dep_manager, self._prepare, command.options["always"])
        self._preparing: list[str] = []  # the user's tasks that now wait for steps
        self._in_own_task = False
        self._status = 0

    def all_words(self) -> int:
        """Take the command line from left to right, as doit does."""
        words = self._own.take_arguments(self._command.words)
        groups = [(own, tuple(names)) for own, names in groupby(words, self._own.claims)]
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._interrupt)
        try:
            self._check_names([name for own, names in groups[1:] if not own for name in names])
            for own, names in groups:
                if not self._stopped:
                    self._group(own, names)
        except KeyboardInterrupt as interrupt:
            self._stop(interrupt.args[0] if interrupt.args else signal.SIGINT)
        self._stepper.summarise()
        return self._status

    @property
    def _stopped(self) -> bool:
        return bool(self._status) and not self._command.options["continue_"]

    def _check_names(self, names: list[str]) -> None:
        """Stop at a misspelt name before the tasks to its left have run."""
        if names and not self._own.makers([PIPELINE.name]):
            self._stepper.choose(Demand(tuple(names)))

    def _group(self, own: bool, names: tuple[str, ...]) -> None:
        if not own:
            self._steps(Demand(names))
            return
        if patterns := tuple(name for name in names if "*" in name.partition(":")[0]):
            self._steps(Demand(patterns=patterns))
        if self._command.options["num_process"] and not self._command.options["single"]:
            self._steps(self._own.demand(self._own.closure(names)))  # all at once, in parallel
        if not self._stopped:
            self._own_round(list(names), asked=True)

    def _own_round(self, words: list[str], asked: bool = False) -> None:
        options = self._command.options
        outer, self._in_own_task = self._in_own_task, True
        self._own.rewind()
        streams = sys.stdout, sys.stderr
        try:
            status = self._command.delegate(
                self._own.with_references(),
                words,
                self._gate,
                always=False,  # the gate sees to it, once for each task
                single=asked and options["single"],
                num_process=options["num_process"] or 0,
                **self._report.for_own_tasks,
            )
        finally:
            self._in_own_task = outer
            sys.stdout, sys.stderr = streams  # doit's threads can leave theirs behind
        self._status = self._status or status

    def _prepare(self, task: Task) -> str | None:
        """Build what one of the user's tasks needs. Returns why that failed."""
        demand = self._own.demand([task])
        if not demand or self._command.options["single"]:
            return None
        self._preparing.append(task.name)
        choice = self._steps(demand)
        self._preparing.pop()
        if choice is None:
            return f"{', '.join(demand.all[:3])} could not be built"
        if isinstance(task, Reference):  # for `result_dep`
            receipts = self._command.build.receipts
            task.result = digest_text(str([receipts[node.name].outputs for node in choice.goals]))
        return None

    def _steps(self, demand: Demand) -> Choice | None:
        """Build what is asked, after the user's tasks that make its inputs. None on failure."""
        if not demand:
            return Choice([], [])
        outer, self._in_own_task = self._in_own_task, False
        try:
            self._make(self._waiting(self._own.makers([PIPELINE.name])))
            while not self._stopped:
                choice = self._stepper.choose(demand)
                if not (makers := self._makers(choice)):
                    return choice if self._build(demand, choice) else None
                self._make(makers)
            return None
        finally:
            self._in_own_task = outer

    def _build(self, demand: Demand, choice: Choice) -> bool:
        failed = {name for name, succeeded in self._gate.succeeded.items() if not succeeded}
        status = self._stepper.build(demand, choice, failed)
        self._status = self._status or status
        return not status

    def _makers(self, choice: Choice) -> list[str]:
        """The user's tasks that have yet to make what these steps read, or what planning lacked."""
        if not self._own.targets or self._command.options["single"]:
            return []
        plan = self._command.build.plan
        needed = plan.needed(choice.goals)
        problems = [*choice.problems, *plan.problems_of(needed)]
        lacking = self._waiting(self._own.makers(p for each in problems for p in each.paths))
        if possible := [name for name in lacking if not self._cycle(name)]:
            return possible
        if problems and not self._command.options["continue_"]:
            return []  # the run is about to be refused
        makers = self._waiting(self._own.makers(plan.grounds(needed)))
        for name in makers:
            if waiting := self._cycle(name):
                raise InputError(
                    f'the tasks form a cycle: your task "{name}" writes a file that is read by '
                    f'the steps which "{waiting}" waits for. Make it depend on an earlier step'
                )
        return makers

    def _waiting(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name not in self._gate.succeeded]

    def _cycle(self, maker: str) -> str | None:
        """The task that this one needs, and that itself waits for the steps at hand."""
        needs = (task.name for task in self._own.closure([maker]) if self._preparing)
        return next((name for name in needs if name in self._preparing), None)

    def _make(self, makers: list[str]) -> None:
        if not makers:
            return
        if self._command.options["num_process"]:
            # A round that begins inside a parallel one could start a task that is under way.
            for task in self._own.closure(makers):
                self._prepare(task)
        if not self._stopped:
            self._own_round(makers)
        for name in makers:
            self._gate.succeeded.setdefault(name, False)

    def _interrupt(self, number: int, _: object) -> None:
        if self._in_own_task:
            raise KeyboardInterrupt(number)  # so that doit tears down, as it does anywhere
        self._stop(number)

    def _stop(self, number: int) -> None:
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, signal.SIG_IGN)
        try:
            self._report.progress.stop()
            self._command.close()
            os.write(2, b"Stopped. Finished steps are kept: run doit again to go on.\n")
        finally:
            os._exit(128 + number)
