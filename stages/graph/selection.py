"""Which steps a word on the command line means: a task, a group, a pattern or a file."""

import fnmatch
import os
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from ..plumbing.errors import InputError
from ..plumbing.paths import BUILD, PROOF
from ..settings.document import suggest
from .plan import Node, Plan, Problem

EVERYTHING = "all"
FRAME_STAGES = ("mask", "joints", "handles", "layers", "mesh", "weights", "heat")


@dataclass(frozen=True)
class Demand:
    """What is asked of the build. Only `words` must mean something to it."""

    words: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  # as `project_path` spells them

    @property
    def all(self) -> tuple[str, ...]:
        return self.words + self.patterns + self.files

    def __bool__(self) -> bool:
        return bool(self.all)


@dataclass(frozen=True)
class Choice:
    goals: list[Node]
    problems: list[Problem]  # those that may have kept more goals from being declared


def task_names(step_name: str) -> list[str]:
    """The step's name, and the names of the tasks that include it without depending on it."""
    stage, _, rest = step_name.partition(":")
    if stage not in FRAME_STAGES:
        return [step_name]
    return [step_name, f"frame:{rest}", *(["proof"] if stage == "heat" else [])]


def named_by(word: str, step_names: Iterable[str]) -> list[str]:
    def meant(name: str) -> bool:
        return f"{name}:".startswith(f"{word}:") or (wild and fnmatch.fnmatchcase(name, word))

    wild = "*" in word
    return [name for name in step_names if any(map(meant, task_names(name)))]


def project_path(word: str) -> str:
    """Spell a path as the steps do, even if it is absolute or reaches build/ by another way."""
    path = Path(os.path.abspath(word))  # noqa: PTH100 - links are not to be followed
    plain = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    if plain.parts[:1] not in (BUILD.parts, PROOF.parts):
        real = Path(os.path.realpath(path))
        for top in (BUILD, PROOF):
            if real.is_relative_to(top.resolve()):
                return (top / real.relative_to(top.resolve())).as_posix()
    return plain.as_posix()


def choose(plan: Plan, demand: Demand, own_tasks: Iterable[str] = ()) -> Choice:
    """Raises InputError for a word that means nothing, unless a problem may be the reason."""
    goals, problems = [], []
    for word in demand.all:
        if word in demand.files:
            nodes = plan.makers([word])
            hiding = [] if nodes or Path(word).exists() else _hiding(plan, word, nodes)
        else:
            nodes = _select(plan, word)
            hiding = _hiding(plan, word, nodes)
        if word in demand.words and not nodes and not hiding:
            raise unknown_task(word, [*plan.nodes, *own_tasks], plan.producers)
        goals += nodes
        problems += hiding
    return Choice(goals, list(dict.fromkeys(problems)))


def _select(plan: Plan, word: str) -> list[Node]:
    if word == EVERYTHING:
        return [node for node in plan.nodes.values() if node.step.by_default]
    if names := named_by(word, plan.nodes):
        return [plan.nodes[name] for name in names]
    path = project_path(word)
    if node := plan.producer(path):
        return [node]
    return [node for output, node in plan.producers.items() if output.startswith(f"{path}/")]


def _hiding(plan: Plan, word: str, nodes: list[Node]) -> list[Problem]:
    """The problems that may have kept steps of this name from being declared."""
    if not plan.problems or word in (EVERYTHING, "*") or project_path(word) == BUILD.name:
        return plan.problems
    named = set(re.split(r"[:/\\]", word)).intersection(plan.subjects)
    found = {plan.subject_of(node) for node in nodes}

    def hides(subject: str | None) -> bool:
        if subject is None or (named and subject not in named):
            return subject is None and not nodes
        return subject not in found and found != {None}

    return [problem for problem in plan.problems if hides(problem.subject)]


def unknown_task(word: str, step_names: Iterable[str], outputs: Collection[str]) -> InputError:
    """Say which part of the name is wrong, and what could stand there."""
    if "/" in word:
        return InputError(f'no task writes "{word}". {_nearest(project_path(word), "/", outputs)}')
    names = [name for step in step_names for name in task_names(step)]
    return InputError(f'there is no task "{word}" in this project. {_nearest(word, ":", names)}')


def _nearest(word: str, separator: str, names: Collection[str]) -> str:
    prefix = ""
    for part in word.split(separator):
        rests = [name.removeprefix(prefix) for name in names if name.startswith(prefix)]
        known = dict.fromkeys(rest.partition(separator)[0] for rest in rests)
        if not any(rest.startswith(part + separator) for rest in rests):
            break
        prefix += part + separator
    return suggest(prefix + part, [prefix + name for name in known])
