"""Checking a Spine 4.3 skeleton for all that its loader rejects, or accepts though wrong."""

from pathlib import Path

from ..candidate import find_candidate
from .assertions import examine, is_html
from .report import Report, ValidationError
from .subject import Subject

__all__ = ["Report", "ValidationError", "validate"]


def validate(
    candidate: str | Path, *, atlas: str | Path | None = None, profile: str = "spine"
) -> Report:
    """Run the assertions on a built directory or a skeleton's .json file.

    A broken skeleton gives a report that is not `ok`; only a missing file raises.
    """
    html = is_html(profile)
    return examine(Subject.on_disk(find_candidate(candidate, atlas), html=html))
