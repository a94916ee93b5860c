"""Reading a frame's handles.json."""

from pathlib import Path

from ..model.anatomy import Anatomy
from ..plumbing.errors import Refusal
from ..plumbing.files import read_json


def anatomy_if_found(path: Path) -> Anatomy | None:
    """Return the frame's anatomy, or None if its joints were refused."""
    try:
        return Anatomy.from_json(read_json(path))
    except Refusal:
        return None
