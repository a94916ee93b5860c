"""Checking a Spine 4.3 skeleton for all that its loader rejects, or accepts though wrong."""

from pathlib import Path

from ..candidate import find_candidate
from ..facts import Facts
from ..files import read_json, read_text
from .assertions import examine, is_html
from .report import Report, ValidationError
from .subject import Subject

__all__ = ["Report", "ValidationError", "validate"]


def validate(
    candidate: str | Path,
    *,
    atlas: str | Path | None = None,
    profile: str = "spine",
    facts: Facts | None = None,
) -> Report:
    """Run the assertions on a built directory or a skeleton's .json file.

    A broken skeleton gives a report that is not `ok`; only a missing file raises.
    """
    html, found = is_html(profile), find_candidate(candidate, atlas)
    return examine(
        Subject(
            read_skeleton=lambda: read_json(found.skeleton),
            read_atlas=lambda: read_text(found.atlas),
            skeleton_path=found.skeleton,
            atlas_path=found.atlas,
            page_file=found.atlas.parent.joinpath,
            html=html,
            known=facts,
        )
    )
