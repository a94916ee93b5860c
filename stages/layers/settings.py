"""How a subject is cut into layers."""

from pydantic import Field

from ..settings.model import Model, Point


class LayerSettings(Model):
    choke: float = Field(0, ge=0, le=50)  # px taken off the subject's edge


class FrameLayerSettings(LayerSettings):
    """One frame's slice of the settings."""

    cuts: tuple[tuple[Point, ...], ...] = ()
