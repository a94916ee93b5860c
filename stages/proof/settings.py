"""What the proof's steps are told. None of it is set by the user."""

from ..settings.model import Model


class MeasureSettings(Model):
    subject: str
    frame: int
    neighbour: int | None


class FitName(Model):
    subject: str
    name: str
    overlaid: bool


class PageSettings(Model):
    fits: tuple[FitName, ...]
    film: bool
