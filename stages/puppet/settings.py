"""A game's budget."""

from ..settings.model import Model


class ExportSettings(Model):
    max_vertices: int = 400
    max_influences: int = 4
