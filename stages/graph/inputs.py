"""The user's own files: which the settings name, and whether the steps can safely read them."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from pydantic import BaseModel

from ..plumbing.errors import InputError
from ..plumbing.inputs import misplaced
from ..settings.document import Document, read_document, suggest
from .plan import Node, Plan

Place = tuple[str | int, ...]


def named_paths(value: object, place: Place = ()) -> Iterator[tuple[Place, Path]]:
    """Every path in some settings, with the keys that lead to it."""
    if isinstance(value, Path):
        yield place, value
    elif isinstance(value, BaseModel | dict | tuple | list):
        items = vars(value) if isinstance(value, BaseModel) else value
        for key, inner in items.items() if isinstance(items, dict) else enumerate(items):
            if not isinstance(inner, int | float | str | None):
                yield from named_paths(inner, (*place, key))


def texts_in(file: Path) -> list[str]:
    """All that may be a path in a YAML file whose settings cannot be had."""
    with contextlib.suppress(InputError):
        return [
            text.replace("\\", "/")
            for _, text in read_document(file).texts()
            if text and "\0" not in text
        ]
    return []


def missing_input(document: Document, path: Path) -> InputError:
    folder = next(parent for parent in path.parents if parent.is_dir())
    beside = sorted(p.name for p in folder.iterdir() if not p.name.startswith("."))
    return _located(
        document,
        path,
        f"{path.as_posix()} does not exist. Paths start from the project's folder. "
        f"In {folder.as_posix()}/: {suggest(path.relative_to(folder).parts[0], beside)}",
    )


def check_overlap(plan: Plan, nodes: Iterable[Node]) -> None:
    """Refuse to run steps that read a user's file in build/, or would write one through a link."""
    assert plan.document
    nodes = list(nodes)
    if not nodes:
        return
    for path in map(Path, plan.own_inputs(nodes)):
        if complaint := misplaced(path):
            raise _located(plan.document, path, complaint)
    real = cache(os.path.realpath)
    read = {real(path): path for path in plan.watched}
    for output in (output for node in nodes for output in node.outputs):
        folder, _, name = output.rpartition("/")
        if clash := read.get(f"{real(folder)}{os.sep}{name}") or read.get(real(folder)):
            raise _located(
                plan.document,
                Path(clash),
                f"a link makes the build write {output} into {clash}. Remove the link",
            )


def _located(document: Document, path: Path, message: str) -> InputError:
    for location, text in document.texts():
        if text and Path(text.replace("\\", "/")) == path:
            return document.error(location, message)
    return InputError(message)
