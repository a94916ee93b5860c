"""Which files each clip becomes."""

from ..settings.model import Model


class ClipOutputs(Model):
    gif: bool = True
