"""How a subject is cut into layers."""

from pathlib import Path

from pydantic import Field

from ..handles.settings import LayerOverride
from ..settings.model import Model, Point


class LayerSettings(Model):
    choke: float = Field(0, ge=0, le=50)  # px taken off the subject's edge
    pixel_art: bool | None = None  # by default, judged from the picture


class FrameLayerSettings(LayerSettings):
    """One frame's slice of the settings."""

    cuts: tuple[tuple[Point, ...], ...] = ()
    layers: dict[str, LayerOverride] = Field(default_factory=dict)
    art: Path | None = None
    art_is_source: bool = False
    place: str = ""  # of the frame's overrides in pipeline.yaml, for messages
    folder: str = ""  # where its layers are written, for messages
