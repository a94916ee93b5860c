"""The base of every settings class, and the value types that stages share."""

import os
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from ..bodies import BUILT_IN
from ..model.data import AnyCase as AnyCase
from ..model.data import Data
from ..model.data import Point as Point
from .wording import suggest

MAX_FRAMES = 100_000
MAX_NAME_LENGTH = 60


class Model(Data):
    """The base of every stage's settings."""


def _frame_number(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("a frame is a number such as 10, or a label such as f010")
    match = re.fullmatch(r"\s*[fF]?(\d{1,9})\s*", value) if isinstance(value, str) else None
    return int(match[1]) if match else value


def _frame_set(value: Any) -> tuple[int, ...]:
    frames: set[int] = set()
    for item in value if isinstance(value, list | tuple) else str(value).split(","):
        match = re.fullmatch(
            r"f?(\d{1,9})(?:[-–]f?(\d{1,9})(?::([1-9]\d{0,8}))?)?",
            re.sub(r"\s*([-–:])\s*", r"\1", str(item).strip().lower()),
        )
        if not match:
            raise ValueError(f'{item} is not a frame. Write 10, [5, 7, 10], "0-40" or "0-40:5"')
        first, last = int(match[1]), int(match[2] or match[1])
        if last < first:
            raise ValueError(f"the range {item} runs backwards. Write {last}-{first}")
        if last >= MAX_FRAMES:
            raise ValueError(f"frame {last} is past the limit of {MAX_FRAMES:,}. Trim the footage")
        frames.update(range(first, last + 1, int(match[3] or 1)))
    if not frames:
        raise ValueError("no frame is named. Name at least one")
    return tuple(sorted(frames))


def distinct_frames(value: Any) -> Any:
    """Refuse a mapping that names one frame twice, as 7 and f007."""
    return _distinct(value, _frame_number, "are the same frame. Merge them")


def distinct_names(value: Any) -> Any:
    """Refuse a mapping whose names would be one file on Windows or macOS."""
    return _distinct(value, _file_name, "would share a file on some systems. Rename one")


def _file_name(name: Any) -> str:
    return unicodedata.normalize("NFC", str(name)).casefold()


def _distinct(value: Any, meaning: Callable[[Any], Any], complaint: str) -> Any:
    seen: dict[Any, Any] = {}
    for key in value if isinstance(value, dict) else ():
        if (first := seen.setdefault(meaning(key), key)) != key:
            raise ValueError(f'"{first}" and "{key}" {complaint}')
    return value


def _safe_name(name: str) -> str:
    forbidden = re.search(r'[\\/:*?"<>|=\x00-\x1f]|^[.\s-]|[.\s]$', name)
    if forbidden or not 0 < len(name) <= MAX_NAME_LENGTH:
        raise ValueError(
            f'"{name}" cannot name a file or a task. Use 1 to {MAX_NAME_LENGTH} characters, '
            'none of \\ / : * ? " < > | =, no dash first, and no dot or space at either end'
        )
    return name


def portable_path(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if not value.strip() or "\0" in value:
        raise ValueError("this is not a path. Name a file or folder")
    return Path(os.path.expanduser(value.strip().replace("\\", "/")))  # noqa: PTH111


def body_setting(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value.strip().lower() in BUILT_IN:
        return value.strip().lower()
    if re.search(r"[./\\]", value):
        return portable_path(value)
    raise ValueError(
        f'there is no body "{value[:MAX_NAME_LENGTH]}". {suggest(value, BUILT_IN)} '
        "Or give the path of a plan, such as archive/crab.yaml"
    )


Frame = Annotated[int, BeforeValidator(_frame_number), Field(ge=0, lt=MAX_FRAMES)]
Frames = Annotated[tuple[int, ...], BeforeValidator(_frame_set)]
Name = Annotated[str, AfterValidator(_safe_name)]
UserPath = Annotated[Path, BeforeValidator(portable_path)]
Body = Annotated[str | Path, BeforeValidator(body_setting)]  # a built-in plan, or the path of one
Facing = Annotated[Literal["left", "right", "front", "auto"], AnyCase]
