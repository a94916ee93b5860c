"""The kinds of field that only playing needs. Whatever cannot be played is refused by its place."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from ..errors import show
from ..kinds import COLOUR, NAME, enum, list_of
from ..node import Node
from ..spine import MAX_ITEMS

T = TypeVar("T")


def read_choice(node: Node, key: str, options: Collection[str], default: str) -> str:
    """Return one of the options, in their spelling."""
    value = node.get(key, enum(tuple(options)), default)
    return value[:1].lower() + value[1:]


def read_colour(node: Node, key: str, default: str | None = None) -> tuple[float, ...]:
    """Return red, green, blue and alpha, from 0 to 1. Without a default, the field is needed."""
    digits = node.get(key, COLOUR, default) or node.need(key, COLOUR)
    return tuple(byte / 255 for byte in bytes.fromhex(digits.lstrip("#").ljust(8, "f")))


def find(node: Node, kind: str, name: str, known: Mapping[str, T], key: str | None = None) -> T:
    node.check_known(name, kind, known, key)
    return known[name]


def reference(node: Node, key: str, kind: str, known: Mapping[str, T]) -> T:
    return known[node.resolve(key, kind, known)]


def references(node: Node, key: str, kind: str, known: Mapping[str, T]) -> list[T]:
    return [find(node, kind, name, known, key) for name in node.get(key, list_of(NAME), [])]


def named(node: Node, key: str) -> dict[str, Node]:
    """Return an array's objects by their names, which must differ."""
    found: dict[str, Node] = {}
    for item in node.items(key, at_most=MAX_ITEMS):
        name = item.need("name", NAME)
        if found.setdefault(name, item) is not item:
            raise item.error(f"{show(name)} is used twice. Rename one.", "name")
    return found
