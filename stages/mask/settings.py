"""Where a subject's mask comes from, and how it is cleaned."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ..settings.model import Frame, Model, UserPath
from .prompts import SamSettings

Kind = Literal["alpha", "sam", "files", "polygons", "colour", "drawing"]
KINDS: tuple[Kind, ...] = ("sam", "files", "polygons", "colour", "drawing")
NAMED_COLOURS = {"white": "ffffff", "black": "000000", "green": "00ff00", "blue": "0000ff"}


def _colour(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return value
    text = str(value).strip().lower()
    match = re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{3})", NAMED_COLOURS.get(text, text))
    if not match or not isinstance(value, str):
        raise ValueError(f'{value} is not a colour. Write "#00b140", in quotes, or [0, 177, 64]')
    digits = match[1] if len(match[1]) == 6 else "".join(2 * digit for digit in match[1])
    return tuple(bytes.fromhex(digits))


def _one_or_more_colours(value: Any) -> Any:
    if isinstance(value, str) and value.strip().lower() == "auto":
        return ()
    several = isinstance(value, list | tuple) and not any(isinstance(v, int) for v in value)
    return value if several else [value]


Channel = Annotated[int, Field(ge=0, le=255)]
Colour = Annotated[tuple[Channel, Channel, Channel], BeforeValidator(_colour)]
Colours = Annotated[tuple[Colour, ...], BeforeValidator(_one_or_more_colours), Field(max_length=32)]


class ColourSettings(Model):
    """With neither list, the backdrop's colours are read from the frame's border."""

    backdrop: Colours = ()
    subject: Colours = ()
    tolerance: float = Field(default=18, gt=0, le=200)
    enclosed: Literal["auto", "subject", "backdrop"] = "auto"

    @model_validator(mode="after")
    def _one_list(self) -> Self:
        if self.backdrop and self.subject:
            raise ValueError("give the backdrop's colours or the subject's, not both")
        return self


class DrawingSettings(Model):
    """A drawing on paper needs no settings."""


class CleanSettings(Model):
    """Areas are shares of the body's area; `reach` is a share of that area's square root."""

    speck: float = Field(default=0.003, ge=0, le=1)
    pinhole: float = Field(default=0.003, ge=0, le=1)
    reach: float = Field(default=0.2, ge=0, le=2)
    rival: float = Field(default=0.5, gt=0, le=1)


class MaskSettings(Model):
    sam: SamSettings | None = None
    files: UserPath | None = None
    polygons: UserPath | None = None
    colour: ColourSettings | None = None
    drawing: DrawingSettings | None = None
    object: str | None = None
    invert: bool = False
    replace: dict[Frame, UserPath] = Field(default_factory=dict)
    clean: CleanSettings = CleanSettings()

    @property
    def kind(self) -> Kind:
        return next((kind for kind in KINDS if getattr(self, kind) is not None), "alpha")

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        kinds = [kind for kind in KINDS if getattr(self, kind) is not None]
        if len(kinds) > 1:
            raise ValueError(f"a mask has one kind, but this has {' and '.join(kinds)}. Keep one")
        if self.object is not None and self.kind not in ("files", "polygons"):
            raise ValueError("object chooses among the objects in files or polygons. Remove it")
        if self.invert and self.kind != "files":
            raise ValueError("invert applies to files only. Remove it")
        return self


class FrameMaskSettings(Model):
    """What one frame's mask depends on. `origin` names the user's file in messages."""

    subject: str
    width: int
    height: int
    still: bool
    kind: Kind
    origin: str
    clean: CleanSettings
    colour: ColourSettings | None = None
    object: str | None = None
    invert: bool = False


class PolygonSettings(Model):
    frames: tuple[int, ...]
    count: int
    width: int
    height: int
    object: str | None
