"""A Spine 4.3 toolchain: compile, validate, play, draw and compare skeletons."""

from importlib import import_module
from typing import Any

# Each is imported on first use, so that a command pays only for its own code.
_HOMES = {
    "RigcError": "errors",
    "UsageError": "errors",
    "ValidationError": "validation",
    "Report": "validation",
    "build": "building",
    "validate": "validation",
    "explain": "explaining",
    "diff": "comparing",
    "preview": "pages.preview",
    "ballot": "voting.ballot",
    "record_vote": "voting.record",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
