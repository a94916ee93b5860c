"""What a JSON value may be. A kind returns the value it accepts, or raises Mismatch."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from .errors import show

# Holds every 32-bit event payload, and keeps six decimals exact in a double.
MAX_NUMBER = 2**31
MAX_TEXT = 65536

Kind = Callable[[Any], Any]  # No kind accepts null.
_NUMBER_TYPES = frozenset((int, float))
_UNPRINTABLE = re.compile("[\0\ud800-\udfff]")


class Mismatch(Exception):
    """Says what was found and what is needed; the catcher knows where."""

    def __init__(self, found: object, needed: str) -> None:
        super().__init__(f"found {show(found)}; write {needed}.")
        self.needed = needed


def is_number(value: object, limit: float = MAX_NUMBER) -> bool:
    return type(value) in _NUMBER_TYPES and -limit <= value <= limit  # type: ignore[operator]


def are_numbers(values: Any, limit: float = MAX_NUMBER) -> bool:
    if type(values) is not list:
        return False
    limit = float(limit)  # Floats compare fastest with a float.
    lowest = -limit
    for value in values:  # The hottest loop of a build: all() is slower.
        if type(value) not in _NUMBER_TYPES or not lowest <= value <= limit:
            return False
    return True


def is_index(value: Any, count: float) -> bool:
    return is_number(value) and 0 <= value < count and value == int(value)


def accepting(test: Callable[[Any], object], needed: str) -> Kind:
    def kind(value: Any) -> Any:
        if not test(value):
            raise Mismatch(value, needed)
        return value

    return kind


def integer(low: int = -MAX_NUMBER, high: int = MAX_NUMBER) -> Kind:
    def kind(value: Any) -> int:
        if not (is_number(value) and low <= value <= high and value == int(value)):
            raise Mismatch(value, f"a whole number from {low} to {high}")
        return int(value)

    return kind


def numbers(count: int) -> Kind:
    needed = f"an array of {count} finite number{'s' * (count > 1)} (within ±{MAX_NUMBER})"
    return accepting(lambda value: are_numbers(value) and len(value) == count, needed)


def list_of(item: Kind, at_least: int = 0) -> Kind:
    def kind(value: Any) -> list[Any]:
        if type(value) is not list or len(value) < at_least:
            raise Mismatch(value, f"an array of {at_least} or more" if at_least else "an array")
        return [item(each) for each in value]

    return kind


def choice(options: Sequence[str]) -> Kind:
    needed = "one of " * (len(options) > 1) + ", ".join(map(show, options))
    return accepting(lambda value: value in options, needed)


def spine_reads_as(value: object, options: Sequence[str]) -> bool:
    """Spine forgives the case of an enum's first letter, and no other."""
    return isinstance(value, str) and value[:1].lower() + value[1:] in options


def enum(options: Sequence[str]) -> Kind:
    """Accept any case. Keep the spelling if Spine reads it, and mend it if not."""
    folded = {option.lower(): option for option in options}

    def kind(value: Any) -> str:
        if spine_reads_as(value, options):
            return value
        return choice(options)(folded.get(value.lower(), value) if type(value) is str else value)

    return kind


def is_text(value: object) -> bool:
    return isinstance(value, str) and len(value) <= MAX_TEXT and not _UNPRINTABLE.search(value)


def is_colour(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("#?([0-9a-fA-F]{2}){3,4}", value))


NUMBER = accepting(is_number, f"a finite number (within ±{MAX_NUMBER}), without quotes")
POSITIVE = accepting(lambda value: is_number(value) and value > 0, "a number above 0")
NON_NEGATIVE = accepting(lambda value: is_number(value) and value >= 0, "a number, 0 or more")
UNIT = accepting(lambda value: is_number(value) and 0 <= value <= 1, "a number from 0 to 1")
NUMBERS = accepting(are_numbers, f"a flat array of finite numbers (within ±{MAX_NUMBER})")
POINT = numbers(2)
SIZE = accepting(
    lambda value: are_numbers(value) and len(value) == 2 and min(value) >= 1,
    "[width, height], each at least 1",
)
BOOLEAN = accepting(lambda value: type(value) is bool, "true or false, without quotes")
TEXT = accepting(is_text, f"a string of at most {MAX_TEXT} valid characters")
NAME = accepting(
    lambda value: is_text(value) and value, "a name: a non-empty string of valid characters"
)
COLOUR = accepting(is_colour, 'a colour in hex digits, as "rrggbbaa" or "rrggbb"')
