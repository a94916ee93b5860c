"""Polygons files of any format: which sheet is which frame, and which shapes are the subject."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

from ..decode.listing import list_files, plain_name
from ..geometry.arrays import Mask
from ..plumbing.errors import InputError
from ..settings.model import Frame
from .annotations import Outline, Record, Shape, Sheet, parse, read_json
from .coco import read_coco
from .labelme import read_labelme
from .naming import frames_by_name, frames_by_order, original_stems
from .rings import fill_rings

MAX_LISTED = 12


class PolygonsFile(Record):
    version: Literal[1] = 1
    width: int | None = None
    height: int | None = None
    frames: dict[Frame, list[Outline]]


def read_sheets(path: Path) -> list[Sheet]:
    """Read a Foundrig, COCO or LabelMe file, or a folder of them."""
    if path.is_dir():
        if not any(path.glob("*.[jJ][sS][oO][nN]")):
            for file in sorted(path.glob("*.xml")):
                read_json(file)  # says what to export instead
        return [sheet for file in list_files(path, {".json"}) for sheet in read_sheets(file)]
    data = read_json(path)
    if isinstance(data, list) and data and isinstance(data[0], dict) and "id" in data[0]:
        raise InputError(
            f"{path.as_posix()} is a list of tasks, as in Label Studio's own JSON.\n"
            "  Export the project as COCO."
        )
    keys = data if isinstance(data, dict) else {}
    if "annotations" in keys:
        return read_coco(path, data)
    if "shapes" in keys:
        return [read_labelme(path, data)]
    if "frames" in keys:
        own = parse(path, data, PolygonsFile)
        if len(own.frames) < len(data["frames"]):
            raise InputError(f"{path.as_posix()} has a frame twice, in two spellings. Keep one.")
        return [
            Sheet(path, frame, own.width, own.height, [Shape("", "", partial(fill_rings, rings))])
            for frame, rings in own.frames.items()
        ]
    raise InputError(
        f'{path.as_posix()} has no "frames" (Foundrig), "annotations" (COCO) or "shapes" '
        "(LabelMe).\n  Export the outlines in one of those formats."
    )


def match_frames(
    path: Path, sheets: Sequence[Sheet], frames: Sequence[int], count: int, names: Sequence[str]
) -> list[Sheet]:
    """Return the sheet of each frame. The source has `count` frames, in files of these names."""
    numbers = _frame_numbers(path, [sheet.picture for sheet in sheets], frames, count, names)
    found: dict[int, Sheet] = {}
    for number, sheet in zip(numbers, sheets, strict=True):
        if number is not None and found.setdefault(number, sheet) is not sheet:
            raise InputError(
                f"{path.as_posix()} has frame {number} twice, as {found[number].picture} and "
                f"{sheet.picture}. Keep one; if they are augmented copies, export without them."
            )
    if missing := [frame for frame in frames if frame not in found]:
        has = _listing(sorted(found)) or f"none, only {_listing(s.picture for s in sheets)}"
        raise InputError(
            f"{path.as_posix()} has no outline for frame {_listing(missing)}. It has {has}.\n"
            "  Add the outlines, or list only the outlined frames under `frames` and `fit`."
        )
    return [found[frame] for frame in frames]


def _frame_numbers(
    path: Path,
    pictures: Sequence[int | str],
    frames: Sequence[int],
    count: int,
    names: Sequence[str],
) -> Sequence[int | None]:
    """Match by the picture's name; else by order, if all are there; else by the name's number."""
    if all(isinstance(picture, int) for picture in pictures):
        return [int(picture) for picture in pictures]
    given = [str(picture) for picture in pictures]
    by_name, stems = frames_by_name(path, given, names), original_stems(given)
    if any(frame is not None for frame in by_name):
        return by_name
    if len(stems) == count:
        return frames_by_order(path, given)
    if len(stems) == len(frames) == 1:
        return frames
    frames_by_order(path, given)  # a number within a random name is no frame's
    numbers = [re.search(r"(\d{1,9})\D*$", stem) for stem in stems]
    return [int(number[1]) if number else None for number in numbers]


def check_choice(path: Path, sheets: Sequence[Sheet], choice: str | None) -> None:
    """Require that `choice` leaves one object in each frame, and the same kind in all."""
    shapes = [shape for sheet in sheets for shape in sheet.shapes]
    chosen = [_chosen(sheet.shapes, choice) for sheet in sheets]
    labels = {plain_name(shape.label) for group in chosen for shape in group}
    crowded = [group for group in chosen if len({shape.instance for shape in group}) > 1]
    if choice is not None and not labels:
        problem, names = f'has no object "{choice}". It has', [shape.label for shape in shapes]
    elif len(labels) > 1:
        problem, names = "holds several objects:", [shape.label for shape in shapes]
    elif crowded:
        problem, names = "holds several objects:", [_full_name(shape) for shape in crowded[0]]
    else:
        return
    quoted = sorted({f'"{name}"' for name in names if name})
    fix = f"Choose one, as in `object: {quoted[0]}`," if quoted else "Remove `object`"
    raise InputError(
        f"{path.as_posix()} {problem} {_listing(quoted) or 'no named objects'}.\n"
        f"  {fix} beside `polygons` in pipeline.yaml."
    )


def draw_sheet(sheet: Sheet, shape: tuple[int, int], choice: str | None) -> Mask:
    where = f"{sheet.path.as_posix()}: frame {sheet.picture}"
    if (sheet.height or shape[0], sheet.width or shape[1]) != shape:
        raise InputError(
            f"{where} was drawn on a picture of {sheet.width}x{sheet.height}, but the upright "
            f"frame is {shape[1]}x{shape[0]}. Draw the outlines on frames of that size."
        )
    mask = np.zeros(shape, bool)
    for part in _chosen(sheet.shapes, choice):
        try:
            mask |= part.draw(shape)
        except ValueError as error:
            raise InputError(f"{where}: {error}. Export it again.") from None
    return mask


def _full_name(shape: Shape) -> str:
    return f"{shape.label}#{shape.instance}"


def _chosen(shapes: list[Shape], choice: str | None) -> list[Shape]:
    if choice is None:
        return shapes
    name = plain_name(choice)
    return [s for s in shapes if name in (plain_name(s.label), plain_name(_full_name(s)))]


def _listing(items: Iterable[object]) -> str:
    texts = [str(item) for item in items]
    more = f" and {len(texts) - MAX_LISTED} more" * (len(texts) > MAX_LISTED)
    return ", ".join(texts[:MAX_LISTED]) + more
