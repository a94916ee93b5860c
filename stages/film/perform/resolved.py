"""A step's share of the resolved score, wherever that was resolved."""

from typing import TypeVar

from ...model.data import Data
from ...plumbing.step import Job
from ..layout import RESOLVED

Share = TypeVar("Share", bound=Data)


def resolved(job: Job[Share | None], kind: type[Share]) -> Share:
    """Return the step's settings or, in a film with a real place, what `place` wrote instead."""
    return job.settings or kind.model_validate_json(job.input(RESOLVED).read_bytes())
