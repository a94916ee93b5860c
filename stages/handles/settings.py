"""A person's corrections to one frame."""

from ..settings.model import Facing, Model, Point


class Override(Model):
    facing: Facing | None = None
    cuts: tuple[tuple[Point, ...], ...] = ()
