"""Reading a subject's body plan, whether it is built in or the user's own."""

from functools import cache
from pathlib import Path

from ..bodies import BUILT_IN
from ..model.plan import BodyPlan
from .document import read_document


def read_plan(body: str | Path) -> BodyPlan:
    """Return the plan that a `body` setting names. Raises InputError, with the file and line."""
    return read_document(body).parse(BodyPlan) if isinstance(body, Path) else _built_in(body)


@cache
def _built_in(name: str) -> BodyPlan:
    return read_plan(BUILT_IN[name])
