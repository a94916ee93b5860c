"""A subject's props and skins, and what the skeleton's steps are told."""

from typing import Annotated

from pydantic import Field

from ..model.moves import Tint
from ..poses.settings import ClipSettings, Manner
from ..settings.model import AnyCase, Model, Point, UserPath

FLIP_BOOK = "views"  # the animation that shows each view in turn
MAX_PROPS = MAX_SKINS = 32


class Prop(Model):
    image: UserPath
    bone: str
    at: Point | None = (
        None  # the main view's pixel that the pivot lies on; by default, the bone's end
    )
    pivot: Point | None = None  # a pixel of the image; by default, its middle
    scale: float = Field(1, ge=0.001, le=100)
    depth: float | None = Field(None, ge=-100, le=100)  # by default, just before the bone's layer


class Skin(Model):
    hue: float = Field(0, ge=-360, le=360)
    saturation: float = Field(1, ge=0, le=10)
    brightness: float = Field(1, ge=0, le=10)
    tint: Tint = "ffffffff"
    layers: dict[Annotated[str, AnyCase], UserPath] = Field(default_factory=dict)

    @property
    def recolours(self) -> bool:
        return (self.hue, self.saturation, self.brightness, self.tint) != (0, 1, 1, "ffffffff")


class SetSettings(Model):
    subject: str
    frames: tuple[int, ...]  # of the step's puppets, in their order
    premultiplied: bool


class SpineSettings(SetSettings):
    view: int | None
    max_views: int
    manner: Manner
    clips: dict[str, ClipSettings]
    props: dict[str, Prop]
    skins: dict[str, Skin]
    fits: tuple[str, ...]
