"""The tasks that a user defines in dodo.py, and what ties them to the steps."""

import fnmatch
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import Any

from doit.loader import generate_tasks
from doit.task import DelayedLoaded, Task

from ..plumbing.paths import BUILD, PROOF
from .selection import Demand, project_path


class Reference(Task):
    """Stands among the user's tasks for one of ours that a `task_dep` names."""


class OwnTasks:
    def __init__(self, tasks: list[Task]) -> None:
        self.tasks = {task.name: task for task in tasks}
        self._duplicates = [task for task in tasks if self.tasks[task.name] is not task]
        for task in tasks:
            if task.loader:
                name, creator = task.name, task.loader.creator
                task.loader.creator = partial(_create_late, self.tasks, name, creator)

    def with_references(self) -> list[Task]:
        """What doit needs in order to run, clean or forget any of these tasks."""
        _add_references(self.tasks, list(self.tasks.values()))
        return [*self.tasks.values(), *self._duplicates]  # doit refuses the duplicates

    @cached_property
    def targets(self) -> dict[str, str]:
        """The name of the task that writes each path."""
        tasks = self.tasks.values()
        return {project_path(target): task.name for task in tasks for target in task.targets}

    def makers(self, paths: Iterable[str]) -> list[str]:
        """The tasks that write these paths, a folder around one, or a file inside one."""
        if not self.targets:
            return []
        names: list[str] = []
        for path in map(project_path, paths):
            names += self._inside.get(path, ())
            names += [self.targets[p] for p in (path, *_folders(path)) if p in self.targets]
        return list(dict.fromkeys(names))

    def claims(self, word: str) -> bool:
        """Whether a word on the command line means a task of the user's, as doit reads it."""
        if "*" in word:
            return any(self.claims(n) for n in fnmatch.filter(self.tasks, word) if "*" not in n)
        if task := self.tasks.get(word):
            return not isinstance(task, Reference)
        if (group := self.tasks.get(word.partition(":")[0])) and group.loader is not None:
            return True  # its sub-tasks are created later
        patterns = [t.loader.target_regex for t in self.tasks.values() if t.loader]
        return project_path(word) in self.targets or any(p and re.match(p, word) for p in patterns)

    def take_arguments(self, words: list[str]) -> Iterator[str]:
        """The tasks of a command line. The user's are handed their options and arguments."""
        while words:
            word, *words = words
            if task := self.tasks.get(word):
                words = task.init_options(words) or []
                if task.pos_arg and task.pos_arg_val is None:
                    task.pos_arg_val, words = words, []
            yield self.name_of(word)

    def name_of(self, word: str) -> str:
        """The task whose target a word is, or else the word."""
        return word if word in self.tasks else self.targets.get(project_path(word), word)

    def rewind(self) -> None:
        """Let a new round name any task: doit drops the words after one whose options are set."""
        for task in self.tasks.values():
            if task.options is not None:
                task.cfg_values, task.options = task.options, None
            if task.pos_arg and task.pos_arg_val is None:
                task.pos_arg_val = []

    def closure(self, words: Iterable[str]) -> list[Task]:
        """These tasks and all that doit may run for them, each after those that it needs."""
        self.with_references()
        seen: set[str] = set()
        ordered = []

        def visit(word: str) -> None:
            for name in fnmatch.filter(self.tasks, word) if "*" in word else [word]:
                if name in self.tasks and name not in seen:
                    seen.add(name)
                    task = self.tasks[name]
                    files = [self.targets.get(project_path(path), "") for path in task.file_dep]
                    for other in (*_named(task), *sorted(task.calc_dep), *sorted(files)):
                        visit(other)
                    ordered.append(task)

        for word in words:
            visit(word)
        return ordered

    def demand(self, tasks: Iterable[Task]) -> Demand:
        """What these tasks themselves need of the build."""
        tasks = list(tasks)
        names = [task.name for task in tasks if isinstance(task, Reference)]
        files = sorted({project_path(path) for task in tasks for path in task.file_dep})
        built = (f"{BUILD}/", f"{PROOF}/")
        return Demand(
            words=tuple(name for name in names if "*" not in name),
            patterns=tuple(name for name in names if "*" in name),
            files=tuple(f for f in files if f.startswith(built) and f not in self.targets),
        )

    @cached_property
    def _inside(self) -> dict[str, list[str]]:
        inside: dict[str, list[str]] = {}
        for target, name in self.targets.items():
            inside.setdefault(target.rpartition("/")[0], []).append(name)
        return inside


def _folders(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path


def _named(task: Task) -> list[str]:
    return [*task.task_dep, *task.setup_tasks, *task.wild_dep]


def _add_references(known: dict[str, Task], tasks: list[Task]) -> list[Task]:
    """Stand in for each task that these name and the user has not defined."""
    added = []
    for name in (name for task in tasks for name in _named(task)):
        group = known.get(name.partition(":")[0])
        if name not in known and not ("*" in name and group and group.has_subtask):
            known[name] = Reference(name, None)
            added.append(known[name])
    return added


def _create_late(
    known: dict[str, Task], name: str, creator: Callable[..., Any], **arguments: Any
) -> Iterator[Task]:
    """Call a `create_after` creator, whose tasks may name ours too, and keep them for later."""
    tasks = list(generate_tasks(name, creator(**arguments), creator.__doc__))
    for task in tasks:
        task.loader = task.loader or DelayedLoaded
        known[task.name] = task
    _add_references(known, tasks)
    yield from tasks
    named = dict.fromkeys(name for task in tasks for name in _named(task))
    yield from (known[name] for name in named if isinstance(known.get(name), Reference))
