"""COCO annotations: polygons, and run lengths as a list or a packed string."""

import math
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Discriminator, Field, Tag

from ..geometry.arrays import Mask
from ..plumbing.errors import InputError
from .annotations import MAX_RING_POINTS, Coordinate, Record, Shape, Sheet, parse

MAX_RUN_BITS = 35


class RunLengths(Record):
    size: tuple[int, int]
    counts: str | list[int]


Polygons = list[Annotated[list[Coordinate], Field(max_length=2 * MAX_RING_POINTS)]]
Segmentation = Annotated[
    Annotated[RunLengths, Tag("runs")] | Annotated[Polygons, Tag("polygons")],
    Discriminator(lambda value: "runs" if isinstance(value, dict) else "polygons"),
]


class Annotation(Record):
    image_id: str
    category_id: str = ""
    segmentation: Segmentation | None = None
    track_id: str | None = None
    attributes: Any = None

    @property
    def track(self) -> str | None:
        """The number that follows one object through a video; CVAT puts it in `attributes`."""
        inner = self.attributes.get("track_id") if isinstance(self.attributes, dict) else None
        return self.track_id if inner is None else str(inner)


class Picture(Record):
    id: str
    file_name: str = ""
    width: int | None = None
    height: int | None = None


class Category(Record):
    id: str
    name: str


class Coco(Record):
    images: list[Picture]
    annotations: list[Annotation]
    categories: list[Category] = Field(default_factory=list)


def read_coco(path: Path, data: Any) -> list[Sheet]:
    coco = parse(path, data, Coco)
    if coco.annotations and not any(annotation.segmentation for annotation in coco.annotations):
        raise InputError(
            f"{path.as_posix()} has boxes only, and no outlines.\n"
            "  Export it as COCO segmentation, or give one of its boxes to `sam` as a prompt."
        )
    names = {category.id: category.name for category in coco.categories}
    shapes: dict[str, list[Shape]] = defaultdict(list)
    counts: dict[tuple[str, str], int] = defaultdict(int)
    for annotation in coco.annotations:
        if annotation.segmentation:
            label = names.get(annotation.category_id, annotation.category_id)
            counts[annotation.image_id, label] += 1
            instance = annotation.track or str(counts[annotation.image_id, label])
            draw = partial(_draw, annotation.segmentation)
            shapes[annotation.image_id].append(Shape(label, instance, draw))
    return [
        Sheet(path, image.file_name or image.id, image.width, image.height, shapes[image.id])
        for image in coco.images
    ]


def _draw(segmentation: RunLengths | list[list[float]], shape: tuple[int, int]) -> Mask:
    if isinstance(segmentation, RunLengths):
        return _expand(segmentation, shape)
    mask = np.zeros(shape, bool)
    for polygon in segmentation:
        mask |= _fill(polygon, shape)
    return mask


def _fill(polygon: list[float], shape: tuple[int, int]) -> Mask:
    """Return the pixels whose centres are inside. COCO counts from the first pixel's corner."""
    if len(polygon) % 2:
        raise ValueError("a polygon has an odd number of coordinates")
    height, width = shape
    points = (np.reshape(polygon, (-1, 2)) - 0.5).tolist()
    crossings = np.zeros((height, width + 1), bool)
    for (x0, y0), (x1, y1) in zip(points, points[1:] + points[:1], strict=True):
        rows = np.arange(max(0, math.ceil(min(y0, y1))), min(height, math.ceil(max(y0, y1))))
        if len(rows):
            columns = np.ceil(x0 + (rows - y0) * (x1 - x0) / (y1 - y0)).clip(0, width)
            crossings[rows, columns.astype(np.intp)] ^= True
    return np.logical_xor.accumulate(crossings, axis=1)[:, :-1]


def _expand(runs: RunLengths, shape: tuple[int, int]) -> Mask:
    """Runs go down the columns, background first."""
    counts = _unpack(runs.counts) if isinstance(runs.counts, str) else runs.counts
    if runs.size != shape or sum(counts) != math.prod(shape) or min(counts) < 0:
        raise ValueError(f"its run lengths do not make a {shape[1]}x{shape[0]} mask")
    return np.repeat(np.arange(len(counts)) % 2 == 1, counts).reshape(shape, order="F")


def _unpack(text: str) -> list[int]:
    """Each character holds five bits of a signed number, and a sixth for "more follow"."""
    counts: list[int] = []
    value = shift = 0
    for character in text:
        bits = ord(character) - ord("0")
        if not 0 <= bits < 64 or shift > MAX_RUN_BITS:
            raise ValueError("its packed run lengths are damaged")
        value |= (bits & 0b11111) << shift
        shift += 5
        if not bits & 0b100000:
            if bits & 0b10000:
                value -= 1 << shift
            # From the fourth on, a run is stored as its difference from the last of its colour.
            counts.append(value + (counts[-2] if len(counts) > 2 else 0))
            value = shift = 0
    return counts
