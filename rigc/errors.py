"""The ways that a command stops without being a bug, and the wording they share."""

import json
import reprlib
from collections.abc import Iterable
from itertools import islice

MAX_COMPARED = 2000
MAX_LISTED = 40
MAX_SHOWN = 120


class RigcError(Exception):
    """A fault in what a file holds. The message says where, what was found and what to do."""

    exit_code = 1


class UsageError(RigcError):
    """A fault in how rigc was called: a bad flag, a missing path, an unknown animation."""

    exit_code = 2


def show(value: object) -> str:
    """Return a value from a user's file as one short, printable line."""
    if isinstance(value, list | dict):
        return reprlib.repr(value)
    text = json.dumps(value, ensure_ascii=False, default=str)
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
