"""A clip that the user writes."""

from ..settings.model import Model


class ClipSettings(Model):
    loop: bool = False
