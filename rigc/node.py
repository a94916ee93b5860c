"""A JSON object that knows where it is, so that every complaint names its file and place."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .errors import RigcError, nearest, show, unknown
from .kinds import NAME, Kind, Mismatch, is_text

MAX_WARNINGS = 100
Schema = Mapping[str, Kind]


@dataclass
class Source:
    """A file being read, and the warnings about it so far."""

    path: Path
    warnings: list[str] = field(default_factory=list)
    is_spec: bool = False  # Specs may have a `note` anywhere; Spine's own files may not.


class Node:
    """One object of a file. A field that is null counts as absent."""

    __slots__ = ("data", "parent", "source", "step")

    def __init__(
        self, data: Any, source: Source, parent: "Node | None" = None, step: Any = ()
    ) -> None:
        self.data, self.source, self.parent, self.step = data, source, parent, step
        if type(data) is not dict:
            raise self.error(f"found {show(data)}; write an object, in braces.")

    def place(self, key: str | None = None) -> str:
        """Return the way here, such as `bones[1] "fin".parent`. Only complaints pay for it."""
        text = self.parent.place() if self.parent else ""
        for step in self.step:
            text += f"[{step}]" if isinstance(step, int) else f".{show(step)[1:-1]}"
        if self.step and isinstance(self.step[-1], int) and isinstance(self.data, dict):
            labels = (self.data.get(each) for each in ("name", "bone", "slot", "constraint"))
            text += next((f" {show(label)}" for label in labels if isinstance(label, str)), "")
        return (text + (f".{show(key)[1:-1]}" if key else "")).removeprefix(".")

    def _located(self, problem: str, key: str | None) -> str:
        return f"{self.source.path}: {self.place(key) or 'top level'}: {problem}"

    def error(self, problem: str, key: str | None = None) -> RigcError:
        return RigcError(self._located(problem, key))

    def warn(self, problem: str, key: str | None = None) -> None:
        if len(self.source.warnings) < MAX_WARNINGS:
            self.source.warnings.append(self._located(problem, key))

    def has(self, key: str) -> bool:
        return self.data.get(key) is not None

    def get(self, key: str, kind: Kind, default: Any = None) -> Any:
        value = self.data.get(key)
        if value is None:
            return default
        try:
            return kind(value)
        except Mismatch as mismatch:
            raise self.error(str(mismatch), key) from None

    def need(self, key: str, kind: Kind) -> Any:
        value = self.data.get(key)
        try:
            return kind(value)
        except Mismatch as mismatch:
            self.require(key, mismatch.needed)
            raise self.error(str(mismatch), key) from None

    def require(self, key: str, needed: str) -> None:
        if self.data.get(key) is None:
            stray = nearest(key, self.data.keys() - {key}, cutoff=0.75)
            fix = f"Is {show(stray)} meant to be it?" if stray else f"Add it, as {needed}."
            raise self.error(f"the field {show(key)} is missing. {fix}")

    def take(self, schema: Schema) -> dict[str, Any]:
        """Return the schema's fields that are stated, in the schema's order."""
        return {key: self.get(key, kind) for key, kind in schema.items() if self.has(key)}

    def allow(self, *known: str) -> None:
        """Warn of every other field, except `note`."""
        for key in self.data:
            if key not in known and key != "note" and len(self.source.warnings) < MAX_WARNINGS:
                guess = nearest(key, known, cutoff=0)
                self.warn(f"unknown field, ignored. The nearest known one is {show(guess)}.", key)

    def one_of(self, *keys: str) -> str | None:
        """Return which of these rival fields is stated."""
        stated = None
        for key in keys:
            if self.data.get(key) is not None:
                if stated:
                    raise self.error(f"has {show(stated)} and {show(key)}. Keep only one.")
                stated = key
        return stated

    def resolve(self, key: str, kind: str, known: Collection[str]) -> str:
        """Return the name in a field, which must be one of the known ones."""
        name = self.need(key, NAME)
        self.check_known(name, kind, known, key)
        return name

    def check_known(
        self, name: str, kind: str, known: Collection[str], key: str | None = None
    ) -> None:
        if name not in known:
            raise self.error(unknown(kind, name, known), key)

    def child(self, key: str) -> "Node":
        """Return the object in a field; an empty one if the field is absent."""
        value = self.data.get(key)
        return Node({} if value is None else value, self.source, self, (key,))

    def array(self, key: str) -> list[Any]:
        value = self.data.get(key)
        if value is not None and type(value) is not list:
            raise self.error(f"found {show(value)}; write an array, in brackets.", key)
        return value or []

    def items(self, key: str, *, at_most: int | None = None) -> list["Node"]:
        """Return the objects of an array field."""
        values = self.array(key)
        if at_most is not None and len(values) > at_most:
            raise self.error(f"has {len(values):,} entries; the limit is {at_most:,}.", key)
        return [Node(value, self.source, self, (key, i)) for i, value in enumerate(values)]

    def names(self) -> list[str]:
        """Return the keys of an object that maps names to things, without its `note`."""
        for name in self.data:
            if not is_text(name):
                raise self.error(f"the name {show(name)} is too long or not valid text. Rename it.")
        noted = self.source.is_spec and type(self.data.get("note")) is str
        return [name for name in self.data if not (noted and name == "note")]

    def entries(self) -> Iterator[tuple[str, "Node"]]:
        for name in self.names():
            yield name, Node(self.data[name], self.source, self, (name,))

    def path(self, name: str) -> Path:
        """Return a path written in this file. Backslashes separate folders on every system."""
        return self.source.path.parent / name.replace("\\", "/")
