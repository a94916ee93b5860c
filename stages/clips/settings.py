"""Which files each clip becomes."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from ..settings.model import AnyCase, Model

TRANSPARENT = "transparent"


def _colour(text: str) -> str:
    if text != TRANSPARENT and not re.fullmatch(r"#?[0-9a-f]{6}", text):
        raise ValueError(f'{text} is not a colour. Write "#e8e8e8" with its quotes, or transparent')
    return text.removeprefix("#")


class ClipOutputs(Model):
    gif: bool = True
    sheet: bool = False
    png: bool = False
    webm: bool = False
    prores: bool = False
    # A GIF's delays are hundredths of a second, and viewers slow down any under two.
    fps: float = Field(25, ge=1, le=50)
    size: int | None = Field(None, ge=16, le=2048)  # the subject's long side in px
    background: Annotated[str, AnyCase, AfterValidator(_colour)] = "e8e8e8"  # of the GIF
