"""What the review step is told, and where its files are. None of it is set by the user."""

from pathlib import Path

from ..plumbing.paths import BUILD
from ..settings.model import Model


class ReviewSettings(Model):
    subject: str
    frames: tuple[int, ...]  # those rigged
    fits: tuple[str, ...]
    keyed: tuple[str, ...]  # the user's own clips
    absent: dict[str, tuple[str, ...]]  # by view, the limbs that the user says are not there
    complete_legs: bool


def review_path(subject: str) -> Path:
    return BUILD / subject / "review.json"


def review_sheet_path(subject: str) -> Path:
    return BUILD / subject / "review.png"
