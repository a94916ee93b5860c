"""Easing curves, for plain numbers and arrays alike. No NumPy, so that planning can use them."""

from collections.abc import Callable
from typing import Any, TypeVar

Value = TypeVar("Value", bound=Any)


def smoothstep(value: Value, start: float = 0, end: float = 1) -> Value:
    """Return the cubic Hermite step: 0 up to `start`, 1 from `end`, and level at both.

    >>> smoothstep(1.5, 1, 2), smoothstep(7.0)
    (0.5, 1.0)
    """
    share: Any = (value - start) / (end - start)
    share = share.clip(0, 1) if hasattr(share, "clip") else min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)


def lerp(start: Value, end: Value, share: Any) -> Value:
    """Return the linear interpolation that is `start` at 0 and `end` at 1."""
    return start + (end - start) * share


EASES: dict[str, Callable[[float], float]] = {
    "smooth": smoothstep,
    "linear": lambda share: share,
    "in": lambda share: share * share,
    "out": lambda share: share * (2 - share),
}
