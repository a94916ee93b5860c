"""How SAM is told which subject to follow."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from ..settings.model import AnyCase, Frame, Model, Point

MAX_PROMPTS = 1000
MAX_CLICKS = 100


def _one_or_more_points(value: Any) -> Any:
    bare = isinstance(value, list | tuple) and value and not isinstance(value[0], list | tuple)
    return [value] if bare else value


Clicks = Annotated[
    tuple[Point, ...], BeforeValidator(_one_or_more_points), Field(max_length=MAX_CLICKS)
]
Quality = Annotated[Literal["fast", "full"], AnyCase]


class Prompt(Model):
    frame: Frame = 0
    box: tuple[float, float, float, float] | None = None
    include: Clicks = ()
    exclude: Clicks = ()

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.box or self.include or self.exclude):
            raise ValueError("this prompt is empty. Give it a box, include points or both")
        if self.box and not (self.box[0] < self.box[2] and self.box[1] < self.box[3]):
            raise ValueError(
                "this box has no area. Write [left, top, right, bottom], not a width and height"
            )
        return self


class SamSettings(Model):
    prompts: tuple[Prompt, ...] = Field(default=(), max_length=MAX_PROMPTS)
    quality: Quality = "fast"
    model: str = Field(default="facebook/sam2.1-hiera-tiny", min_length=1)
    device: Annotated[str, AnyCase] = "auto"

    @field_validator("prompts", mode="before")
    @classmethod
    def _one_or_more(cls, value: Any) -> Any:
        return [value] if isinstance(value, dict) else value

    @field_validator("device")
    @classmethod
    def _known_device(cls, device: str) -> str:
        if not re.fullmatch(r"auto|cpu|mps|cuda(:\d{1,2})?", device):
            raise ValueError(f'"{device}" is not a device. Write auto, cpu, mps, cuda or cuda:1')
        return device
