"""What joining and measuring need from the score."""

from typing import Literal

from ...settings.model import Model
from ..render.settings import Format, Listed

Change = Literal[
    "travel",
    "slant",
    "view",
    "pose",
    "legs",
    "entrance",
    "opacity",
    "props",
    "camera",
    "piece",
    "light",
]


class Scored(Model):
    """A beat as the proof knows it. Its time only says which measured change to pair it with."""

    beat: str
    of: str
    at: float
    changes: tuple[Change, ...]
    at_once: bool = False  # then a jump that comes with a cut may be its own


class TraceSettings(Model):
    format: Format
    beats: tuple[Scored, ...]
    cast: dict[str, Listed]
    assets: dict[str, list[str]]  # titles, pictures and fonts
    sounds: list[dict[str, str | None]]
