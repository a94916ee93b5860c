"""A game's budget, and how the skeleton is packed."""

from pydantic import Field

from ..settings.model import Frame, Model, Point


class Budget(Model):
    """What one view may spend."""

    max_vertices: int = Field(400, ge=80, le=5000)
    max_influences: int = Field(4, ge=1, le=16)
    complete_legs: bool = True


class ExportSettings(Budget):
    view: Frame | None = None
    max_views: int = Field(16, ge=1, le=200)
    premultiplied: bool = False

    @property
    def budget(self) -> Budget:
        return Budget(**{name: getattr(self, name) for name in Budget.model_fields})


class PuppetSettings(Model):
    """One frame's slice of the settings."""

    budget: Budget
    cuts: tuple[tuple[Point, ...], ...] = ()
