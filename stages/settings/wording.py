"""PyYAML's and pydantic's complaints, put in a user's terms with the fix."""

import difflib
import re
import reprlib
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, get_args, get_origin

import yaml
from pydantic import BaseModel

MAX_NAMES_SHOWN = 30

_NEEDED = {
    "model_type": "key: value lines, indented under it, with a space after each colon",
    "dict_type": "key: value lines, indented under it, with a space after each colon",
    "tuple_type": "a list, written as [a, b] or as lines that start with a dash",
    "list_type": "a list, written as [a, b] or as lines that start with a dash",
    "string_type": "text. Put it in quotes",
    "path_type": "the path of one file or folder",
    "float_parsing": "a number with a decimal point and no unit, such as 1.5",
    "float_type": "a number, such as 1.5",
    "finite_number": "a finite number",
    "int_parsing": "a whole number, in digits alone",
    "int_type": "a whole number",
    "int_from_float": "a whole number",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
}


def suggest(name: str, known: Iterable[str]) -> str:
    """The nearest known name, if one is near, and the list of them."""
    names = list(known)
    near = difflib.get_close_matches(name.lower()[:100], names, n=1)
    listed = ", ".join(names[:MAX_NAMES_SHOWN]) or "none"
    if len(names) > MAX_NAMES_SHOWN:
        listed += f", ... {names[-1]} ({len(names):,} in all)"
    return (f'Did you mean "{near[0]}"? ' if near else "") + f"Known: {listed}."


def describe_problem(model: type[BaseModel], problem: Any) -> str:
    kind, location, found = problem["type"], problem["loc"], problem["input"]
    if kind == "extra_forbidden":
        key = str(location[-1])
        hint = " Put a space after the colon." if ":" in key else _odd_character(key)
        if found is None and not hint:
            hint = " Inside { }, a comma ends a value: put text that has one in quotes."
        return f"is not a known key here.{hint} " + suggest(key, _keys(model, location[:-1]))
    if kind == "missing":
        if isinstance(location[-1], int):
            return f"has too few values: {reprlib.repr(found)}. Separate them with commas"
        return f'"{location[-1]}" is missing. Add it'
    if kind == "value_error":
        return str(problem["ctx"]["error"]) + _odd_character(found)
    shown = "nothing" if found is None else reprlib.repr(found)
    if kind == "float_parsing" and (percent := re.fullmatch(r"(\d{1,6}(\.\d+)?) ?%", str(found))):
        return f"found {shown}, but this takes no percentage. Write {float(percent[1]) / 100:g}"
    if kind in _NEEDED:
        return f"found {shown}, but this needs {_NEEDED[kind]}.{_odd_character(found)}"
    needed = problem["msg"].replace(" after validation", "")
    return f"found {shown}, but it {needed[needed.find('should') :]}.{_odd_character(found)}"


def describe_syntax(error: yaml.YAMLError, source: bytes) -> tuple[int, str]:
    """The line of a syntax error, and what to do about it."""
    if isinstance(error, yaml.reader.ReaderError):
        line = source.count(b"\n", 0, error.position) + 1
        return line, f"is not UTF-8 text ({error.reason}). Save the file as UTF-8"
    assert isinstance(error, yaml.MarkedYAMLError) and error.problem_mark
    line = error.problem_mark.line + 1
    before, _, text = (
        b"\n".join(source.splitlines()[:line]).decode(errors="replace").rpartition("\n")
    )
    if text.startswith("```"):
        return line, "is a Markdown fence, copied along with the YAML. Remove the ``` lines"
    if "\t" in text:
        return line, "has a tab, which YAML does not allow here. Indent with spaces"
    if "escape" in str(error.problem) or "hexdecimal" in str(error.problem):
        return line, "has a backslash inside double quotes. Use / or single quotes"
    if pasted := re.search(r"(^ *|:)\xa0", f"{before}\n{text}", re.MULTILINE):
        line -= pasted.string.count("\n", pasted.end())
        return line, "has a no-break space, as text copied from a web page may. Retype its spaces"
    context = ""
    if error.context and error.context_mark:
        context = f" {error.context} that starts on line {error.context_mark.line + 1}"
    return line, (
        f"{error.problem}{context}.{_odd_character(text)} Check the indentation, brackets and "
        "quotes, and quote any text that holds a colon"
    )


def _odd_character(found: Any) -> str:
    """Name a character that a word processor or a web page put in place of a plain one."""
    for character in found[:500] if isinstance(found, str) else "":
        if character != " " and unicodedata.category(character) in ("Zs", "Cf", "Pi", "Pf"):
            return f" It holds a {unicodedata.name(character).lower()}: retype it plainly."
    return ""


def _keys(model: type[BaseModel], location: Sequence[str | int]) -> list[str]:
    """The keys that the models at this location accept."""
    kinds: list[Any] = [model]
    for step in location:
        kinds = [inner for kind in kinds for inner in _inside(kind, step)] or kinds
    models = [kind for kind in kinds if _is_model(kind)]
    return list({field.alias or n: 0 for m in models for n, field in m.model_fields.items()})


def _inside(kind: Any, step: str | int) -> Iterator[Any]:
    if _is_model(kind):
        for name, field in kind.model_fields.items():
            if step in (name, field.alias):
                yield from _alternatives(field.annotation)
    else:
        for argument in get_args(kind):
            yield from _alternatives(argument)


def _alternatives(kind: Any) -> Iterator[Any]:
    if _is_model(kind) or get_origin(kind) in (dict, list, tuple):
        yield kind
    else:
        for argument in get_args(kind):
            yield from _alternatives(argument)


def _is_model(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)
