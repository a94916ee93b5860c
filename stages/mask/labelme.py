"""LabelMe annotations: one file for each picture."""

import base64
import io
import math
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ..decode.info import check_size
from ..geometry.arrays import Mask
from .annotations import Outline, Record, Shape, Sheet, parse
from .rings import fill_rings

WITHOUT_AREA = ("point", "points", "line", "linestrip")


class Drawing(Record):
    label: str = ""
    points: Outline
    shape_type: str | None = None
    group_id: str | None = None
    mask: str | None = None


class LabelMe(Record):
    shapes: list[Drawing]
    imagePath: str | None = None
    imageWidth: int | None = None
    imageHeight: int | None = None


def read_labelme(path: Path, data: Any) -> Sheet:
    """Shapes with one label and one group are one object."""
    file = parse(path, data, LabelMe)
    shapes = [
        Shape(drawing.label, drawing.group_id or "", partial(_draw, path, drawing))
        for drawing in file.shapes
        if drawing.shape_type not in WITHOUT_AREA
    ]
    return Sheet(path, file.imagePath or path.name, file.imageWidth, file.imageHeight, shapes)


def _draw(path: Path, drawing: Drawing, shape: tuple[int, int]) -> Mask:
    (x0, y0), (x1, y1) = drawing.points[0], drawing.points[-1]
    if drawing.shape_type == "mask":
        return _paste(path, drawing.mask or "", (int(x0), int(y0)), shape)
    if drawing.shape_type == "circle":
        rows, columns = np.ogrid[: shape[0], : shape[1]]
        return np.hypot(columns - x0, rows - y0) <= math.hypot(x1 - x0, y1 - y0)
    if drawing.shape_type == "rectangle" and len(drawing.points) == 2:
        return fill_rings([[(x0, y0), (x1, y0), (x1, y1), (x0, y1)]], shape)
    return fill_rings([drawing.points], shape)


def _paste(path: Path, encoded: str, corner: tuple[int, int], shape: tuple[int, int]) -> Mask:
    canvas = Image.new("L", shape[::-1])
    try:
        with Image.open(io.BytesIO(base64.b64decode(encoded)), formats=["PNG"]) as patch:
            check_size(path, *patch.size)
            canvas.paste(patch.convert("L"), corner)
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise ValueError("its mask is not a readable PNG") from None
    return np.asarray(canvas) > 0
