"""What a score says of a real place, and what the steps that use one are given."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from ...settings.model import Model, UserPath
from ..score.values import Colour, Length, PixelCount, Position, Share

DIRECTIONS = {"right": 0, "away": 90, "left": 180, "camera": 270}


class KnownHeight(Model):
    """Something upright in the backdrop."""

    foot: tuple[PixelCount, PixelCount]
    top: PixelCount  # the row of its top
    height: Length

    @model_validator(mode="after")
    def _upright(self) -> Self:
        if self.top >= self.foot[1]:
            raise ValueError("`top` must be a row above `foot`. Rows count down from 0 at the top")
        return self


class FrontPart(Model):
    """A part of the backdrop that hides the actors behind the spot `at`, or else all of them."""

    mask: UserPath | None = None
    outline: tuple[tuple[PixelCount, PixelCount], ...] | None = Field(
        None, min_length=3, max_length=1000
    )
    at: Position | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_path(cls, value: Any) -> Any:
        return {"mask": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if (self.mask is None) == (self.outline is None):
            raise ValueError("give either a `mask` picture or an `outline` of pixels")
        return self


class Matching(Model):
    """How far actors are taken towards the backdrop, in each respect."""

    colour: Share = 1
    softness: Share = 1
    grain: Share = 1


def _direction(value: Any) -> Any:
    word = value.strip().lower() if isinstance(value, str) else ""
    if word.isalpha() and word not in DIRECTIONS:
        raise ValueError(f"{value} is not a direction. Write degrees, or {', '.join(DIRECTIONS)}")
    return DIRECTIONS.get(word, value)


class CastShadows(Model):
    towards: Annotated[float, BeforeValidator(_direction), Field(ge=-360, le=360)]
    length: float = Field(0.6, ge=0, le=6)  # for each metre of height
    softness: Share = 0.15
    colour: Colour | None = None  # what white ground becomes; by default, as in the plate

    @model_validator(mode="before")
    @classmethod
    def _has_keys(cls, value: Any) -> Any:
        if not isinstance(value, dict | CastShadows):
            raise ValueError(
                "say where shadows point, as in `shadows: {towards: right}`. `towards` is degrees, "
                f"or {', '.join(DIRECTIONS)}. For no cast shadows, leave `shadows` out"
            )
        return value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _switched(value: Any) -> Any:
    return {True: {}, False: None}[value] if isinstance(value, bool) else value


FrontParts = Annotated[tuple[FrontPart, ...], BeforeValidator(_listed), Field(max_length=8)]
Match = Annotated[Matching | None, BeforeValidator(_switched)]


class ShotPlace(Model):
    """One shot whose backdrop follows the camera."""

    index: int  # among the film's shots
    subject_height: float | None  # metres, of the subject whose plate it is


class PlaceSettings(Model):
    heights: dict[str, float]  # each actor's, in metres
    shots: tuple[ShotPlace, ...]
    segments: tuple[dict[int, tuple[int, int]], ...]  # in each, by shot, its range of frames


def place_key(name: str, of: int | str) -> str:
    """Return the key of a shot's or an actor's file, among those of the `place` step."""
    return f"{name}/{of}"
