"""Bounded biharmonic weights."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .bbw import ConvergenceError, Solution, solve_bbw

__all__ = ["ConvergenceError", "Solution", "solve_bbw"]


def __getattr__(name: str) -> Any:
    # Planning a build imports this package, and must not pay for numba.
    if name in __all__:
        return getattr(import_module(".bbw", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
