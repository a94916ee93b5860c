"""How numbers are rounded, and how a skeleton is laid out as text."""

import re
from hashlib import sha256
from json.encoder import encode_basestring
from math import floor
from typing import Any

MILLION = 1e6
SMALLEST_PLAIN_REPR = 1e-4
HASH_DIGITS = 16
LINE_START = re.compile(r'\n *(?:("(?:[^"\\]|\\.)*":) )?')  # an indent, and a key with its space


def rounded(value: float) -> float:
    """Round to six decimals, halves toward +infinity."""
    return floor(value * MILLION + 0.5) / MILLION


def key_time(seconds: float) -> float:
    """Round down to a microsecond, so that a key is in force at the time it was written for.

    >>> key_time(1 / 6), key_time(0.7)
    (0.166666, 0.7)
    """
    ticks = floor(seconds * MILLION + 0.5)
    return (ticks - (ticks / MILLION > seconds)) / MILLION


def number_text(value: float) -> str:
    """Write a rounded number with no exponent, no ".0" and no "-0".

    >>> number_text(1e-6), number_text(2.0), number_text(-1e-9)
    ('0.000001', '2', '0')
    """
    value = rounded(value)
    if value.is_integer():
        return str(int(value))
    return repr(value) if abs(value) >= SMALLEST_PLAIN_REPR else f"{value:.6f}".rstrip("0")


class _NumberTexts(dict[float, str]):
    """Most numbers of a skeleton repeat, and a lookup is several times faster than formatting."""

    def __missing__(self, value: float) -> str:
        self[value] = text = number_text(value)
        return text


def skeleton_text(skeleton: dict[str, Any]) -> str:
    """Return the file's text, with a `hash` in its header: a digest of all the other lines."""
    numbers = _NumberTexts()

    def text(value: Any, indent: str) -> str:
        kind = type(value)
        if kind is float or kind is int:
            return numbers[value]
        if kind is str:
            return encode_basestring(value)
        inner = indent + "  "
        if kind is dict:
            lines = [
                f"{encode_basestring(k)}: {numbers[v] if type(v) is float else text(v, inner)}"
                for k, v in value.items()
            ]
            return f"{{{inner}{(',' + inner).join(lines)}{indent}}}" if lines else "{}"
        if kind is list:
            lines = [numbers[v] if type(v) is float else text(v, inner) for v in value]
            return f"[{inner}{(',' + inner).join(lines)}{indent}]" if lines else "[]"
        return {None: "null", True: "true", False: "false"}[value]

    unhashed = text(skeleton, "\n") + "\n"
    digest = sha256(unhashed.encode(errors="surrogatepass")).hexdigest()[:HASH_DIGITS]
    return unhashed.replace('"skeleton": {\n', f'"skeleton": {{\n    "hash": "{digest}",\n', 1)


def without_whitespace(text: str) -> str:
    r"""Return what `skeleton_text` wrote as one line.

    >>> without_whitespace('{\n  "a: b": [\n    "c: d"\n  ]\n}\n')
    '{"a: b":["c: d"]}\n'
    """
    return "".join(filter(None, LINE_START.split(text))) + "\n"
