"""How fine the solve mesh is."""

from pydantic import Field

from ..settings.model import Model, Point

DEFAULT_VERTICES = 1700
MIN_VERTICES = 200
MAX_VERTICES = 20_000


class MeshSettings(Model):
    vertices: int = Field(DEFAULT_VERTICES, ge=MIN_VERTICES, le=MAX_VERTICES)


class FrameMeshSettings(MeshSettings):
    """One frame's slice of the settings."""

    cuts: tuple[tuple[Point, ...], ...] = ()
