"""What one frame's weights step is told."""

from ..handles.settings import HeldRegion
from ..settings.model import Model


class WeightSettings(Model):
    hold: tuple[HeldRegion, ...]
    size: tuple[int, int]  # the frame's width and height
    place: str  # where `hold` is in pipeline.yaml, for messages
