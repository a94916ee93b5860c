"""Comparing with a contact sheet, for a set that keeps only a few of its frames at full size."""

from statistics import fmean
from typing import Any

from ..files import is_file
from ..pictures import Pixels, read_picture
from ..render import sheet
from ..render.sets import SHEET
from ..render.viewport import Viewport
from .shots import Shot, union_mae


def measure_sheet(shot: Shot, viewport: Viewport) -> dict[str, Any] | None:
    path, count = shot.frames.folder / SHEET, shot.frames.sampled
    if len(shot.frames.files) >= count or not is_file(path):
        return None
    pixels, background = shot.reference.flattened(read_picture(path)), shot.reference.background
    size = _tile_size(pixels, count, shot.reference.size)
    if size is None:
        refusal = (
            f"{path} is {pixels.shape[1]}x{pixels.shape[0]}, which is no grid of {count} tiles "
            "in the frames' shape. Render the reference again."
        )
        return {"file": SHEET, "refusal": refusal}
    maes = []
    for index, draws in shot.play(range(count)):
        ours = sheet.resized(shot.ours(draws, viewport), size)
        theirs = pixels[sheet.tile_box(index, size)].copy()
        ours[sheet.label_box(index)] = theirs[sheet.label_box(index)] = background
        maes.append(union_mae(ours, theirs, background))
    return {
        "file": SHEET,
        "refusal": None,
        "tiles": count,
        "compared": len(maes),
        "meanMae": fmean(maes),
        "worstMae": max(maes),
        "worstTile": maes.index(max(maes)),
        "mae": maes,
    }


def _tile_size(pixels: Pixels, count: int, frame: tuple[int, int]) -> tuple[int, int] | None:
    columns, rows = sheet.grid(count)
    width, spare_x = divmod(pixels.shape[1] - 1 - columns, columns)
    height, spare_y = divmod(pixels.shape[0] - 1 - rows, rows)
    if spare_x or spare_y or min(width, height) < 1:
        return None
    wanted = sheet.tile_size(*frame, max(width, height))
    return (width, height) if abs(width - wanted[0]) + abs(height - wanted[1]) <= 1 else None
