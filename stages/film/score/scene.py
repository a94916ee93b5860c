"""The parts of a score that are not actors: camera, set, lights, look and titles."""

import math
import re
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, field_validator, model_validator

from ...settings.model import AnyCase, Frame, Model, Name, UserPath
from ...settings.wording import suggest
from ..place.settings import FrontParts, KnownHeight, Match
from .values import Colour, Length, Level, OrPixel, PixelCount, Place, Seconds, Share, Start

MAX_REPEATS = 100
NAMED_GRADES = {
    "black and white": {"saturation": 0},
    "sepia": {"saturation": 0, "tint": "#ffe0b4"},
}

CardPart = Literal["bones", "credits", "regrades"]
SurfaceKind = Literal[
    "plain", "boards", "clapboard", "panels", "panes", "stripes", "ground", "sky", "trees"
]


class Camera(Model):
    """In a beat, whatever is left out stays as it was."""

    position: Place | None = None
    target: Annotated[Place | str | None, OrPixel] = None  # or an actor to keep in the middle
    fov: float | None = Field(None, ge=1, le=150)  # degrees, left edge to right edge
    zoom: float | None = Field(None, ge=0.2, le=20)  # instead of `fov`
    follow: str | Literal[False] | None = None  # an actor to travel with; false stops

    @field_validator("follow", mode="before")
    @classmethod
    def _whom(cls, value: Any) -> Any:
        if value is True:
            raise ValueError("name the actor to follow, as in follow: dog")
        return value

    @model_validator(mode="after")
    def _one_lens(self) -> Self:
        if self.fov and self.zoom:
            raise ValueError("`fov` and `zoom` say the same thing. Keep one")
        return self

    @property
    def actors(self) -> list[str]:
        return [name for name in (self.follow, self.target) if isinstance(name, str)]


class Surface(Model):
    kind: Annotated[SurfaceKind, AnyCase] = "plain"
    colour: Colour = (180, 180, 180)
    accent: Colour | None = None
    colours: tuple[Colour, ...] = ()  # a sky's, from the top down
    spacing: float = Field(0.14, ge=0.01, le=1000)
    turned: bool = False
    grid: tuple[Annotated[int, Field(ge=1, le=64)], Annotated[int, Field(ge=1, le=64)]] = (2, 2)
    wear: Share = 0.5
    image: UserPath | None = None
    tile: Length | None = None  # the width that one copy of the image covers
    video: UserPath | None = None
    start: Start = 0

    @model_validator(mode="after")
    def _one_picture(self) -> Self:
        if self.video and (self.image or self.tile):
            other = "image" if self.image else "tile"
            raise ValueError(f"a `video` is stretched over the whole plane. Remove `{other}`")
        if self.start and not self.video:
            raise ValueError("`start` picks a moment of a `video`, and this has none. Remove it")
        return self


class Hinge(Model):
    point: Place
    axis: Annotated[Literal["x", "y", "z"], AnyCase] = "y"


class Repeat(Model):
    count: int = Field(ge=1, le=MAX_REPEATS)
    step: Place


class SetPiece(Model):
    plane: tuple[Place, ...] | None = Field(None, min_length=2, max_length=3)
    box: tuple[Place, Place] | None = None
    surface: Surface = Surface()
    holes: tuple[tuple[Place, Place], ...] = Field((), max_length=8)
    glow: Level | Name = Field(0.0, union_mode="left_to_right")  # a level, or a light to follow
    hides: bool | None = None
    shadows: bool | None = None
    hinge: Hinge | None = None
    repeat: Repeat | None = None

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if (self.plane is None) == (self.box is None):
            raise ValueError("a piece needs either `plane` or `box`, with its corners")
        if self.box and any(low == high for low, high in zip(*self.box, strict=True)):
            raise ValueError("this box is flat. Give corners that differ in x, y and z")
        if self.box and self.surface.video:
            raise ValueError("only a plane can show a video. Put one just in front of the box")
        if self.box and self.holes:
            raise ValueError("only a plane can have holes. Build the opening from several boxes")
        if self.plane:
            plane_edges(self.plane)
        return self


class Light(Model):
    kind: Annotated[Literal["ambient", "opening", "lamp", "pool"], AnyCase]
    colour: Colour = (255, 255, 255)
    level: Level = 1
    plane: tuple[Place, ...] | None = Field(None, min_length=2, max_length=3)
    position: Place | None = None
    towards: Place | None = None  # an opening shines both ways without it
    radius: Length = 0.2

    @model_validator(mode="after")
    def _placed(self) -> Self:
        needed = {"opening": "plane", "lamp": "position", "pool": "position"}.get(self.kind)
        for key in ("plane", "position"):
            if (getattr(self, key) is None) == (key == needed):
                verb = "needs" if key == needed else "takes no"
                raise ValueError(f"a light of kind {self.kind} {verb} `{key}`")
        if self.plane:
            plane_edges(self.plane)
        elif self.towards:
            raise ValueError("only an opening takes `towards`")
        return self


class Backdrop(Model):
    source: UserPath | None = None
    start: Start = 0
    colours: tuple[Colour, ...] = Field(((0, 0, 0),), min_length=1)
    plate: Name | None = None  # a subject, instead of a source
    frame: Frame | None = None
    follow: bool | None = None
    horizon: PixelCount | None = None
    known: KnownHeight | None = None
    fov: float | None = Field(None, ge=1, le=150)  # of the camera that took it
    front: FrontParts = ()
    match: Match = None

    @model_validator(mode="before")
    @classmethod
    def _bare_path(cls, value: Any) -> Any:
        if isinstance(value, dict) and value.get("plate"):
            return {"match": True} | value
        return {"source": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _starts_in_something(self) -> Self:
        if self.start and not self.source:
            raise ValueError("`start` picks a moment of a video. Name one, as `source`")
        return self

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        floor = [key for key in ("horizon", "known", "fov") if getattr(self, key) is not None]
        placed = [*floor, *(key for key in ("plate", "front", "match") if getattr(self, key))]
        if self.plate and self.source:
            raise ValueError("give either a `source` or a `plate`")
        if self.frame is not None and not self.plate:
            raise ValueError("`frame` chooses a `plate`. For a video, give a `start` in seconds")
        if (placed or self.follow) and not (self.source or self.plate):
            raise ValueError("this needs a picture. Give a `source`, or a subject as `plate`")
        if floor and not self.plate and (self.horizon is None or not self.known):
            raise ValueError(
                "a floor needs both the `horizon`, as a row of pixels, and one `known` height, "
                "such as known: {foot: [420, 610], top: 380, height: 1.8}"
            )
        if placed and self.follow is False:
            raise ValueError(f"a backdrop with `{placed[0]}` follows the camera. Remove `follow`")
        return self

    @property
    def has_floor(self) -> bool:
        return bool(self.plate or self.known)

    @property
    def follows(self) -> bool:
        """Whether it is a place that the camera looks round, or stays still on the screen."""
        return bool(self.follow or self.has_floor or self.front or self.match)


class Look(Model):
    grain: Share = 0
    vignette: Share = 0
    bloom: Share = 0
    fade_in: Seconds = 0
    fade_out: Seconds = 0


class Grade(Model):
    """Changes to the colour of the whole film."""

    exposure: float = Field(0, ge=-4, le=4)  # stops
    contrast: float = Field(1, ge=0.2, le=4)
    warmth: float = Field(0, ge=-1, le=1)
    saturation: float = Field(1, ge=0, le=4)
    tint: Colour = (255, 255, 255)

    @model_validator(mode="before")
    @classmethod
    def _by_name(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        name = " ".join(re.split(r"[\s_-]+", value.lower().replace("&", " and ").strip()))
        if name not in NAMED_GRADES:
            raise ValueError(f'there is no grade "{value[:60]}". {suggest(name, NAMED_GRADES)}')
        return NAMED_GRADES[name]

    @field_validator("tint")
    @classmethod
    def _has_a_hue(cls, tint: Colour) -> Colour:
        if not any(tint):
            raise ValueError("black has no hue to tint with. To darken, lower `exposure`")
        return tint


class Title(Model):
    text: str = Field(min_length=1, max_length=500)
    at: Seconds
    until: Seconds
    fade: Seconds = 0.4
    position: tuple[Share, Share] = (0.5, 0.85)
    size: float = Field(0.06, ge=0.01, le=0.5)  # share of the picture's height
    colour: Colour = (255, 255, 255)
    outline: Colour | None = None

    @field_validator("outline", mode="before")
    @classmethod
    def _black_if_true(cls, value: Any) -> Any:
        return ((0, 0, 0) if value else None) if isinstance(value, bool) else value


class Card(Model):
    at: Seconds
    fade: Seconds = 0.6
    title: str = Field("", max_length=200)
    notes: tuple[Annotated[str, Field(max_length=500)], ...] = Field((), max_length=20)
    show: tuple[Annotated[CardPart, AnyCase], ...] = get_args(CardPart)


def plane_edges(corners: tuple[Place, ...]) -> tuple[Place, Place, Place]:
    """Return a plane's top left corner, its edge to the right and its edge downwards.

    Two corners make a floor if they are level, and otherwise an upright wall. Three are the
    top left, the top right and the bottom left.
    """
    (x0, y0, z0), (x1, y1, z1) = corners[:2]
    if len(corners) == 3:
        x2, y2, z2 = corners[2]
        origin, right, down = corners[0], (x1 - x0, y1 - y0, z1 - z0), (x2 - x0, y2 - y0, z2 - z0)
    elif y0 == y1:
        origin = (min(x0, x1), y0, max(z0, z1))
        right, down = (abs(x1 - x0), 0, 0), (0, 0, -abs(z1 - z0))
    else:
        origin, right, down = (x0, max(y0, y1), z0), (x1 - x0, 0, z1 - z0), (0, -abs(y1 - y0), 0)
    along = sum(a * b for a, b in zip(right, down, strict=True))
    if (math.hypot(*right) * math.hypot(*down)) ** 2 - along**2 < 1e-12:
        raise ValueError("these corners lie on one line. Give opposite corners of a rectangle")
    return origin, right, down
