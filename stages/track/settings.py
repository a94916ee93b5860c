"""What the tracking steps are told."""

from ..mask.prompts import SamSettings
from ..settings.model import Model


class TrackSettings(Model):
    subject: str
    sam: SamSettings
    frames: tuple[int, ...]
    width: int
    height: int


class GridSettings(Model):
    frame: int
