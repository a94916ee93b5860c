"""The value types of a score. Space is in metres: x right, y up, z away; the floor is y = 0."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field, WrapValidator

from ...settings.model import AnyCase
from ...sound.settings import MAX_START

MAX_SECONDS = 1800
MAX_METRES = 10_000
MAX_PIXEL = 100_000
COLOUR_HINT = 'Write "#rrggbb" in quotes, or [red, green, blue] from 0 to 255'


class Pixel(NamedTuple):
    """A pixel of a shot's backdrop, from its top left, where metres are otherwise written."""

    x: float
    y: float


def _bare_pixels(value: Any) -> Any:
    match = (
        re.fullmatch(r"(?i)\s*([-+]?\d+\.?\d*)\s*px\s*", value) if isinstance(value, str) else None
    )
    return float(match[1]) if match else value


def _pixel_or(value: Any, otherwise: Callable[[Any], Any]) -> Any:
    items = value if isinstance(value, list | tuple) else ()
    marked = [
        _bare_pixels(item) for item in items if isinstance(item, str) and "px" in item.lower()
    ]
    if not marked:
        return otherwise(value)
    if len(items) != 2 or [type(item) for item in marked] != [float, float]:
        raise ValueError("write a pixel of the backdrop as [x, y] with px on both: [320px, 400px]")
    if max(map(abs, marked)) > MAX_PIXEL:
        raise ValueError(f"this is past the limit of {MAX_PIXEL:,} pixels. Give a nearer one")
    return Pixel(*marked)


def _colour(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return value
    match = re.fullmatch(r"#([0-9a-f]{3}|[0-9a-f]{6})", str(value).strip().lower())
    if not match:
        raise ValueError(f"{value} is not a colour. {COLOUR_HINT}")
    digits = match[1] if len(match[1]) == 6 else "".join(2 * digit for digit in match[1])
    return tuple(bytes.fromhex(digits))


def _size(value: Any) -> Any:
    return re.split(r"\s*[xX×]\s*", value.strip()) if isinstance(value, str) else value


def _position(value: Any) -> Any:
    if isinstance(value, list | tuple) and len(value) not in (2, 3):
        raise ValueError("write a spot as [x, z], or a place above the floor as [x, y, z]")
    return value


Byte = Annotated[int, Field(ge=0, le=255)]
Colour = Annotated[tuple[Byte, Byte, Byte], BeforeValidator(_colour)]
Side = Annotated[int, Field(ge=16, le=4096)]
Size = Annotated[tuple[Side, Side], BeforeValidator(_size)]
Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS)]
Start = Annotated[float, Field(ge=0, le=MAX_START)]  # seconds into a file
Share = Annotated[float, Field(ge=0, le=1)]
Metres = Annotated[float, Field(ge=-MAX_METRES, le=MAX_METRES)]
Length = Annotated[float, Field(ge=0.001, le=MAX_METRES)]
Level = Annotated[float, Field(ge=0, le=1000)]
Spot = tuple[Metres, Metres]  # x, z on the floor
Place = tuple[Metres, Metres, Metres]
PixelCount = Annotated[float, BeforeValidator(_bare_pixels), Field(ge=-MAX_PIXEL, le=MAX_PIXEL)]
OrPixel = WrapValidator(_pixel_or)  # place/grounding.py turns each Pixel into metres
Position = Annotated[tuple[Metres, ...], BeforeValidator(_position), OrPixel]  # a spot or a place
Ease = Annotated[Literal["smooth", "linear", "sudden"], AnyCase]
Heading = Annotated[Literal["left", "right"], AnyCase]
