"""The build: the only part that knows doit, receipts, workers and Dask."""

import gc
from typing import Any

__all__ = ["load"]


def load(namespace: dict[str, Any]) -> None:
    """Add the project's tasks to a dodo.py: call `load(globals())` in it."""
    gc.disable()  # planning makes many objects and no garbage; the command ends the pause
    from .loader import MARK  # here, so that a worker does not import the planner

    namespace[MARK] = True
