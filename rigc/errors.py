"""The ways that a command stops without being a bug, and the wording they share."""

import json
from collections.abc import Iterable
from itertools import islice

MAX_COMPARED = 2000
MAX_LISTED = 40
MAX_SHOWN = 120
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)


class RigcError(Exception):
    """A fault in what a file holds. The message says where, what was found and what to do."""

    exit_code = 1


class UsageError(RigcError):
    """A fault in how rigc was called: a bad flag, a missing path, an unknown animation."""

    exit_code = 2


def show(value: object) -> str:
    """Return a value from a user's file as one short, printable line of JSON.

    >>> print(show({"b": [None, "é"], "a": True}))
    {"b": [null, "é"], "a": true}
    """
    # Most values are names, which `encode` writes far faster.
    pieces = [_ENCODER.encode(value)] if type(value) is str else _ENCODER.iterencode(value)
    # No piece is empty, so this many fill the line, however large the value is.
    text = "".join(islice(pieces, MAX_SHOWN + 1))
    text = text.encode("utf-8", "backslashreplace").decode("utf-8")
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + "..."


def nearest(name: object, known: Iterable[str], *, cutoff: float = 0.6) -> str | None:
    """Return the known name most like this one, ignoring case."""
    import difflib

    folded = {candidate[:MAX_SHOWN].lower(): candidate for candidate in islice(known, MAX_COMPARED)}
    matches = difflib.get_close_matches(str(name)[:MAX_SHOWN].lower(), folded, 1, cutoff)
    return folded[matches[0]] if matches else None


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that a name is unknown, and list the ones that exist.

    >>> unknown("bone", "fun", ["root", "fin"])
    'unknown bone "fun". Did you mean "fin"? Known: "root", "fin".'
    """
    names = list(known)
    if not names:
        return f"unknown {kind} {show(name)}. None is declared; declare it first."
    listed = ", ".join(show(each) for each in islice(names, MAX_LISTED))
    more = f" and {len(names) - MAX_LISTED} more" if len(names) > MAX_LISTED else ""
    guess = nearest(name, names)
    hint = f" Did you mean {show(guess)}?" if guess is not None else ""
    return f"unknown {kind} {show(name)}.{hint} Known: {listed}{more}."
