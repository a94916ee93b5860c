"""The page's pictures of one frame."""

from collections.abc import Sequence
from pathlib import Path

from ..geometry.arrays import Picture
from ..heat.draw import frame_grid
from ..heat.overlays import draw_mask, draw_mesh, draw_skeleton
from ..heat.sheet import Grid, TileView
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
) -> None:
    """Draw as much as the frame has."""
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
