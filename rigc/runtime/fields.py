"""Typed access to a JSON object. A wrong value is refused with its place in the file."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NoReturn, TypeVar

from ..errors import RigcError, show, unknown

MAX_NUMBER = 1e30  # Inside the range of the 32-bit floats that Spine keeps.
HEX_COLOUR = re.compile(r"#?((?:[0-9a-fA-F]{2}){3,4})")
REQUIRED: Any = object()

T = TypeVar("T")


def _is_number(value: object) -> bool:
    return type(value) is not bool and isinstance(value, int | float) and abs(value) <= MAX_NUMBER


class Fields:
    """A JSON object and its place. A field that is null counts as absent."""

    def __init__(self, data: Any, source: str, path: str = "") -> None:
        self.data, self.source, self.path = data, source, path
        if not isinstance(data, dict):
            self.refuse(f"found {show(data)}; it must be an object.")

    def __contains__(self, key: str) -> bool:
        return self.data.get(key) is not None

    def refuse(self, problem: str, key: str = "") -> NoReturn:
        place = f"{self.path}.{key}".strip(".")
        raise RigcError(": ".join(filter(None, (self.source, place, problem))))

    def _otherwise(self, key: str, default: Any, wanted: str) -> Any:
        if key in self:
            self.refuse(f"found {show(self.data[key])}; it must be {wanted}.", key)
        if default is REQUIRED:
            self.refuse(f"missing; it must be {wanted}.", key)
        return default

    def number(self, key: str, default: float = REQUIRED) -> float:
        value = self.data.get(key)
        return float(value) if _is_number(value) else self._otherwise(key, default, "a number")

    def whole(self, key: str, default: int = REQUIRED, *, least: int = 0, most: int) -> int:
        value = self.data.get(key)
        if _is_number(value) and value == int(value) and least <= value <= most:
            return int(value)
        return self._otherwise(key, default, f"a whole number from {least} to {most}")

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.data.get(key)
        return value if isinstance(value, bool) else self._otherwise(key, default, "true or false")

    def text(self, key: str, default: str = REQUIRED) -> str:
        value = self.data.get(key)
        return value if isinstance(value, str) else self._otherwise(key, default, "a string")

    def choice(self, key: str, choices: Collection[str], default: str = REQUIRED) -> str:
        """Return one of the choices. As in Spine, the first letter may be a capital."""
        value = self.text(key, default)
        chosen = value[:1].lower() + value[1:]
        if chosen not in choices:
            self.refuse(unknown("value", value, choices), key)
        return chosen

    def colour(self, key: str, default: str = REQUIRED) -> tuple[float, ...]:
        """Return red, green, blue and alpha, from 0 to 1."""
        match = HEX_COLOUR.fullmatch(self.text(key, default))
        if not match:
            return self._otherwise(key, REQUIRED, "a colour, rrggbb or rrggbbaa")
        return tuple(byte / 255 for byte in bytes.fromhex(match[1].ljust(8, "f")))

    def numbers(self, key: str, default: list[float] = REQUIRED) -> list[float]:
        value = self.data.get(key)
        if isinstance(value, list) and all(map(_is_number, value)):
            return value
        return self._otherwise(key, default, "an array of numbers")

    def array(self, key: str) -> list[Any]:
        value = self.data.get(key)
        return value if isinstance(value, list) else self._otherwise(key, [], "an array")

    def child(self, key: str) -> "Fields":
        return Fields(self.data[key] if key in self else {}, self.source, f"{self.path}.{key}")

    def children(self, key: str) -> list["Fields"]:
        return [
            Fields(item, self.source, f"{self.path}.{key}[{index}]")
            for index, item in enumerate(self.array(key))
        ]

    def entries(self) -> Iterator[tuple[str, "Fields"]]:
        return ((key, self.child(key)) for key in self.data)

    def find(self, kind: str, name: object, known: Mapping[str, T], key: str = "") -> T:
        if not isinstance(name, str) or name not in known:
            self.refuse(unknown(kind, name, known), key)
        return known[name]

    def reference(self, key: str, kind: str, known: Mapping[str, T]) -> T:
        return self.find(kind, self.text(key), known, key)

    def references(self, key: str, kind: str, known: Mapping[str, T]) -> list[T]:
        return [self.find(kind, name, known, key) for name in self.array(key)]

    def named(self, key: str, limit: int) -> dict[str, "Fields"]:
        """Return an array's objects by their names, which must differ."""
        if len(self.array(key)) > limit:
            self.refuse(f"has {len(self.array(key)):,} entries; the limit is {limit:,}.", key)
        found: dict[str, Fields] = {}
        for item in self.children(key):
            if found.setdefault(item.text("name"), item) is not item:
                item.refuse(f"{show(item.text('name'))} is used twice. Rename one.", "name")
        return found
