"""The build: the only part that knows doit, receipts, workers and Dask."""

from typing import Any

__all__ = ["load"]


def load(namespace: dict[str, Any]) -> None:
    """Add the project's tasks to a dodo.py: call `load(globals())` on its last line."""
    from .tasks import definitions  # here, so that a worker does not import the planner

    namespace.update(definitions(namespace))
