"""Where a subject's mask comes from."""

from ..settings.model import Model, UserPath


class MaskSettings(Model):
    files: UserPath | None = None
