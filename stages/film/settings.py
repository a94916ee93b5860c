"""The film section of pipeline.yaml."""

from ..settings.model import Model, UserPath


class FilmSettings(Model):
    score: UserPath
    draft: bool = False
