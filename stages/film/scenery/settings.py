"""The slice of a score that the set is built from."""

from ...settings.model import Model
from ..score.scene import Light, SetPiece


class ScenerySettings(Model):
    pieces: dict[str, SetPiece]
    lights: dict[str, Light]  # their levels are the timeline's business, and are all 1 here
    moving: tuple[str, ...]
    detail: float  # texels per metre
