"""Which steps a word on the command line means: a task, a group, a pattern or a file."""

import fnmatch
import os
from collections.abc import Collection, Iterable
from pathlib import Path

from ..plumbing.errors import InputError
from ..settings.document import suggest
from .plan import Node, Plan

EVERYTHING = "all"
FRAME_STAGES = ("mask", "handles", "layers", "mesh", "weights", "heat")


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
    return Path(os.path.relpath(word or ".")).as_posix()


def select(plan: Plan, word: str) -> list[Node]:
    if word == EVERYTHING:
        return [node for node in plan.nodes.values() if node.step.by_default]
    if names := named_by(word, plan.nodes):
        return [plan.nodes[name] for name in names]
    path = project_path(word)
    if node := plan.producer(path):
        return [node]
    inside = [node for output, node in plan.producers.items() if output.startswith(f"{path}/")]
    if inside:
        return inside
    raise unknown_task(word, plan.nodes, plan.producers)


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
