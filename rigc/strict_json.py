"""Parsing JSON within limits, with no NaN and no repeated key."""

import json
import re
from typing import Any, NoReturn

from .errors import RigcError, show

MAX_CONTAINERS = 8_000_000
MAX_VALUES = 24_000_000
SYNTAX_ADVICE = "JSON needs straight double quotes, and allows no comments or trailing commas."
TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:)?|[{}]|NaN|-?Infinity')


def parse_json(data: str | bytes, source: str) -> Any:
    """`source` names the data in errors."""
    try:
        return json.loads(data, cls=_Decoder)
    except json.JSONDecodeError as error:
        problem = (
            f"line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}). "
            + SYNTAX_ADVICE
        )
    except UnicodeDecodeError as error:
        problem = f"byte {error.start} is not UTF-8. Save it as UTF-8."
    except RecursionError:
        problem = "objects or arrays are nested too deeply. No rigc file needs 20 levels."
    except ValueError as error:
        problem = str(error)
    raise RigcError(f"{source}: {problem}")


class _NotStrict(Exception):
    """The parser's hooks are not told where they are, so the place is looked for afterwards."""


class _Decoder(json.JSONDecoder):
    def __init__(self) -> None:
        super().__init__(object_pairs_hook=_unique_keys, parse_constant=_refuse_constant)

    def decode(self, s: str, *_: Any) -> Any:  # type: ignore[override]
        if not s or s.isspace():
            raise ValueError("it is empty. Save it again, or name another file.")
        containers, values = s.count("[") + s.count("{"), s.count(",")
        if containers > MAX_CONTAINERS or values > MAX_VALUES:
            raise ValueError(
                f"{containers:,} objects and arrays hold {values:,} values; the limits are "
                f"{MAX_CONTAINERS:,} and {MAX_VALUES:,}. Split the file."
            )
        try:
            return super().decode(s)
        except _NotStrict:
            at, problem = _first_lapse(s)
            line = s.count("\n", 0, at) + 1
            raise ValueError(f"line {line}: {problem}") from None


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        raise _NotStrict
    return result


def _refuse_constant(_: str) -> NoReturn:
    raise _NotStrict


def _first_lapse(text: str) -> tuple[int, str]:
    """Return the offset of the first repeated key or non-finite number, and what is wrong."""
    open_objects: list[set[str]] = []
    for token in TOKEN.finditer(text):
        string, colon = token.groups()
        if token[0] == "{":
            open_objects.append(set())
        elif token[0] == "}":
            open_objects.pop()
        elif string is None:
            return token.start(), f"{token[0]} is not a JSON number. Write a finite one."
        elif colon:
            if (key := json.loads(string)) in open_objects[-1]:
                return token.start(), f"the key {show(key)} is repeated in its object. Keep one."
            open_objects[-1].add(key)
    raise AssertionError("the parser found a lapse that the tokens do not show")
