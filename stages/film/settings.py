"""The film section of pipeline.yaml."""

from typing import Annotated, Literal

from ..settings.model import AnyCase, Model, UserPath


class FilmSettings(Model):
    score: UserPath
    draft: bool = False
    alpha: Annotated[Literal["png", "prores"], AnyCase] | None = None
