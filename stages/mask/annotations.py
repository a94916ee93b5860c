"""What every polygons format is read into, and the reading that they share."""

import codecs
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..geometry.arrays import Mask
from ..plumbing.errors import InputError

MAX_BYTES = 64 * 2**20
MAX_RING_POINTS = 100_000
MAX_COORDINATE = 100_000

Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Outline = Annotated[
    list[tuple[Coordinate, Coordinate]], Field(min_length=1, max_length=MAX_RING_POINTS)
]


class Record(BaseModel):
    """Part of a labelling tool's file. Tools add keys of their own, which are ignored."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)


RecordType = TypeVar("RecordType", bound=Record)


@dataclass(frozen=True)
class Shape:
    """Part of an object. `draw` takes (height, width), and raises ValueError on bad data."""

    label: str
    instance: str
    draw: Callable[[tuple[int, int]], Mask]


@dataclass(frozen=True)
class Sheet:
    """One picture's shapes. `picture` is a frame number, or the name of the picture's file."""

    path: Path
    picture: int | str
    width: int | None
    height: int | None
    shapes: list[Shape]


def read_json(path: Path) -> Any:
    name = path.as_posix()
    with path.open("rb") as file:
        start = file.read(16).removeprefix(codecs.BOM_UTF8).lstrip()
    if start.startswith((b"PK\x03\x04", b"\x1f\x8b")):
        raise InputError(f"{name} is a zipped export. Unpack it, and name the JSON file within.")
    if start.startswith(b"<"):
        raise InputError(
            f"{name} is XML, as CVAT and PASCAL VOC write, which is not read.\n"
            "  Export it as COCO 1.0, or export mask pictures and name them under `files`."
        )
    if path.stat().st_size > MAX_BYTES:
        raise InputError(
            f"{name} is past the limit of {MAX_BYTES >> 20} MB. Keep only the frames that you "
            "use, or export mask pictures and name them under `files`."
        )
    try:
        return json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place, reason = f"{name}, line {error.lineno}", f"{error.msg}, at column {error.colno}"
    except RecursionError:
        place, reason = name, "it is nested too deeply"
    except ValueError as error:
        place, reason = name, str(error)
    raise InputError(f"{place}: this is not valid JSON: {reason}. Correct it, or export it again.")


def parse(path: Path, data: Any, record: type[RecordType]) -> RecordType:
    try:
        return record.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in first["loc"])
        raise InputError(
            f"{path.as_posix()}: {place.lstrip('.')}: {first['msg']}. "
            "Correct it, or export it again."
        ) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise ValueError(f'the key "{key}" is repeated')
        result[key] = value
    return result
