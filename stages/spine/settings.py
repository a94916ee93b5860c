"""What the skeleton's steps are told. Users write `export` and `clips`, from which it comes."""

from ..poses.settings import ClipSettings, Manner
from ..settings.model import Model

FLIP_BOOK = "views"  # the animation that shows each view in turn


class SetSettings(Model):
    subject: str
    frames: tuple[int, ...]  # of the step's puppets, in their order
    premultiplied: bool


class SpineSettings(SetSettings):
    view: int | None
    max_views: int
    manner: Manner
    clips: dict[str, ClipSettings]
    fits: tuple[str, ...]
