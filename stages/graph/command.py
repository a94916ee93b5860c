"""One doit command at work: its options, the user's tasks, and the build once that is needed."""

import copy
import gc
import os
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

from doit.cmd_base import DoitCmdBase
from doit.dependency import Dependency
from doit.task import Task

from ..plumbing.errors import InputError
from .build import SCHEDULER_VARIABLE, Build
from .own_tasks import OwnTasks
from .selection import EVERYTHING
from .workers import core_count

WORKERS_VARIABLE = "FOUNDRIG_WORKERS"
MAX_WORKERS = 1000
CLUSTER_STEPS_IN_FLIGHT = 64


class Command:
    def __init__(self, doit: DoitCmdBase, own: OwnTasks, options: dict[str, Any]) -> None:
        self.doit = doit
        self.own = own
        self.options = options
        self.words: list[str] = [EVERYTHING] if doit.sel_tasks is None else list(doit.sel_tasks)
        count = options.get("num_process")
        if count is not None and not (isinstance(count, int) and 0 <= count <= MAX_WORKERS):
            raise InputError(f"-n (num_process) is {count!r}. Give 1 to {MAX_WORKERS} workers")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def build(self) -> Build:
        """Takes the project's lock, so tasks that need no step never ask for it."""
        return Build(self.workers, bool(self.options.get("always")))

    @cached_property
    def workers(self) -> int:
        if (chosen := self.options.get("num_process")) is not None:
            return int(chosen) or 1  # to doit, 0 is one task at a time
        count = os.environ.get(WORKERS_VARIABLE, "").strip()
        if not count:
            return CLUSTER_STEPS_IN_FLIGHT if os.environ.get(SCHEDULER_VARIABLE) else core_count()
        if not count.isdecimal() or not 0 < int(count) <= MAX_WORKERS:
            raise InputError(
                f'{WORKERS_VARIABLE} is "{count}". Set it to a number from 1 to {MAX_WORKERS}'
            )
        return int(count)

    def delegate(
        self,
        tasks: Iterable[Task],
        words: list[str] | None,
        database: Dependency | None = None,
        **changes: Any,
    ) -> int:
        """Have doit carry out this command on these words, or all tasks. Returns its status."""
        _resume_collecting()
        doit = copy.copy(self.doit)
        doit.task_list, doit.sel_tasks = list(tasks), words
        doit.dep_manager = database or doit.dep_manager
        return int(doit._execute(**self.options | changes) or 0)

    def close(self) -> None:
        _resume_collecting()
        if "build" in vars(self):
            self.build.close()
        if self.doit.dep_manager:
            self.doit.dep_manager.close()


def _resume_collecting() -> None:
    """End the pause that `load` began. What was made meanwhile is never searched for garbage."""
    if not gc.isenabled():
        gc.freeze()
        gc.enable()
