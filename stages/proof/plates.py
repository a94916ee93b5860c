"""The page's pictures of one frame, and how a click on each maps back to a frame pixel."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..geometry.arrays import Picture
from ..heat.draw import frame_grid, heat_grid
from ..heat.overlays import draw_mask, draw_mesh, draw_skeleton
from ..heat.sheet import CAPTION, Grid, TileView
from ..mesh.stored import Sheets
from ..model.anatomy import Anatomy

PLATE = 460
QUALITY = 82


def write_plates(
    paths: Sequence[Path],
    picture: Picture,
    mask: Picture,
    mesh: Sheets | None,
    anatomy: Anatomy | None,
) -> dict[str, dict[str, Any]]:
    """Draw as much as the frame has. Return the layout of each picture, the heat map's too."""
    whole = frame_grid(picture)
    window = TileView.around(mesh.vertices, PLATE) if mesh else TileView.whole(picture, PLATE)
    tiles = [("mask", draw_mask(picture, mask, window))]
    if mesh:
        tiles.append(("mesh", draw_mesh(picture, mesh, window)))
    if anatomy:
        tiles.append(("skeleton", draw_skeleton(tiles[0][1], anatomy, window)))
    close = Grid(window, len(tiles))
    sheets = (
        whole.arrange([("frame", draw_mask(picture, mask, whole.window))]),
        close.arrange(tiles),
    )
    for path, sheet in zip(paths, sheets, strict=True):
        sheet.save(path, quality=QUALITY)
    heat = _layout(whole, 1)
    if mesh and anatomy:
        heat = _layout(heat_grid(mesh, len(anatomy.handles)), len(anatomy.handles) + 1)
    return {"all": _layout(whole, 1), "rig": _layout(close, len(tiles)), "heat": heat}


def _layout(grid: Grid, tiles: int) -> dict[str, Any]:
    return {**asdict(grid.window), "columns": grid.columns, "tiles": tiles, "caption": CAPTION}
