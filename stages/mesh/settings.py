"""How fine the solve mesh is."""

from ..settings.model import Model


class MeshSettings(Model):
    vertices: int = 1700
