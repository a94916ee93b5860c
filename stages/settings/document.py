"""A YAML file that a person wrote, and errors that point into it."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from ..plumbing.errors import InputError
from .wording import describe_problem, describe_syntax, suggest
from .yaml_tree import YamlError, YamlNode, read_tree

__all__ = ["Document", "read_document", "suggest"]

MAX_BYTES = 2_000_000
MAX_PROBLEMS_SHOWN = 5
REPAIR_ROUNDS = 3

Location = Sequence[str | int]
Parsed = TypeVar("Parsed", bound=BaseModel)


@dataclass(frozen=True)
class Document:
    path: Path
    root: YamlNode

    @property
    def data(self) -> Any:
        return self.root.plain()

    def parse(self, model: type[Parsed]) -> Parsed:
        data = self.data
        for _ in range(REPAIR_ROUNDS):
            try:
                return model.model_validate(data)
            except ValidationError as error:
                problems = error.errors(include_url=False)
            repaired = [self._repair(data, problem) for problem in problems]
            if not any(repaired):
                break
        raise self._refusal(model, problems)

    def error(self, location: Location, message: str) -> InputError:
        steps, node = self._follow(location)
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
        prefix = f"{place.removeprefix('.')}: " if place else ""
        return InputError(f"{self.path.as_posix()}, line {node.line}: {prefix}{message}")

    def line(self, location: Location) -> int:
        return self._follow(location)[1].line

    def texts(self) -> Iterator[tuple[Location, str]]:
        """Every scalar as it was typed, with its location."""
        return _texts(self.root, ())

    def _follow(self, location: Location) -> tuple[list[str | int], YamlNode]:
        """Walk as far as the file goes, skipping the labels that pydantic gives to unions."""
        steps: list[str | int] = []
        node = self.root
        for step in location:
            key = _key_in(node, step)
            if key is not None:
                steps.append(key)
                node = node.value[key]
        return steps, node

    def _repair(self, data: Any, problem: Any) -> bool:
        """Take an empty value as absent, and a number or `true` as typed where text is wanted."""
        steps, node = self._follow(problem["loc"])
        if not steps or problem["type"] in ("extra_forbidden", "missing"):
            return False
        with contextlib.suppress(LookupError):
            for step in steps[:-1]:
                data = data[step]
            value = data[steps[-1]]
            if value is None and isinstance(data, dict):
                if problem["type"] in ("model_type", "dict_type"):
                    data[steps[-1]] = {}
                else:
                    del data[steps[-1]]
                return True
            if isinstance(value, int | float) and problem["type"] in ("string_type", "path_type"):
                data[steps[-1]] = node.text
                return True
        return False

    def _refusal(self, model: type[BaseModel], problems: list[Any]) -> InputError:
        # A misspelt key is also reported as a missing one, and a bad item as a short list.
        causes = [p for p in problems if p["type"] not in ("missing", "too_short")] or problems
        by_place: dict[tuple[str | int, ...], str] = {}
        for problem in causes[:100]:
            inner = getattr(problem.get("ctx", {}).get("error"), "location", ())
            place = tuple(self._follow((*problem["loc"], *inner))[0])
            by_place.setdefault(place, describe_problem(model, problem))
        deepest = [p for p in by_place if not any(q != p and q[: len(p)] == p for q in by_place)]
        shown = sorted(deepest, key=self.line)[:MAX_PROBLEMS_SHOWN]
        return InputError("\n".join(str(self.error(place, by_place[place])) for place in shown))


def read_document(path: Path) -> Document:
    name = path.as_posix()
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{name}: is past the limit of {MAX_BYTES:,} bytes. Shorten it")
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"{name}: cannot be read ({error.strerror}). Check the path") from None
    try:
        return Document(path, read_tree(source))
    except YamlError as error:
        raise InputError(f"{name}, line {error.line}: {error}") from None
    except yaml.YAMLError as error:
        line, message = describe_syntax(error, source)
        raise InputError(f"{name}, line {line}: {message}") from None


def _key_in(node: YamlNode, step: str | int) -> str | int | None:
    if isinstance(node.value, list):
        return step if isinstance(step, int) and step < len(node.value) else None
    if not isinstance(node.value, dict):
        return None
    if str(step) in node.value:
        return str(step)
    # Frame 7 may have been typed as f007.
    wanted = str(step).lstrip("fF0")
    return next((key for key in node.value if key.lstrip("fF0") == wanted), None)


def _texts(node: YamlNode, location: tuple[str | int, ...]) -> Iterator[tuple[Location, str]]:
    if isinstance(node.value, dict | list):
        children = node.value.items() if isinstance(node.value, dict) else enumerate(node.value)
        for key, child in children:
            yield from _texts(child, (*location, key))
    else:
        yield location, node.text
