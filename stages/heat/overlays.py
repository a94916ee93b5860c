"""A mask, a mesh or a skeleton drawn over a window of its frame."""

import colorsys

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from ..geometry.arrays import Picture
from ..geometry.mesh import edges_of
from ..mesh.stored import Sheets
from ..model.anatomy import Anatomy, Handle
from .sheet import TileView

SMOOTHING = 2  # lines are drawn this much larger and reduced, as Pillow does not antialias them
LINE = (90, 255, 200)
GOLDEN_TURN = 0.381966


def handle_colour(column: int) -> tuple[int, ...]:
    """Return a hue far from those of the neighbouring columns."""
    return tuple(round(255 * c) for c in colorsys.hsv_to_rgb(column * GOLDEN_TURN % 1, 0.7, 1))


def draw_mask(picture: Picture, mask: Picture, window: TileView) -> Picture:
    inside = window.crop(mask).point(lambda value: 255 * (value > 127))
    image = window.crop(picture)
    image = Image.composite(image, image.point(lambda value: value * 0.55), inside)
    grown = inside.filter(ImageFilter.MaxFilter(3))
    image.paste(LINE, mask=Image.fromarray(np.asarray(grown) - np.asarray(inside)))
    return np.asarray(image)


def draw_mesh(picture: Picture, mesh: Sheets, window: TileView) -> Picture:
    """Draw each sheet in a colour of its own, from back to front."""
    large = window.zoomed(SMOOTHING)
    image = large.crop(picture).point(lambda value: value * 0.55)
    pen = ImageDraw.Draw(image)
    places = np.rint(large.place(mesh.vertices))
    for layer in mesh.indices:
        for ends in places[edges_of(mesh.triangles[mesh.layer == layer])].reshape(-1, 4).tolist():
            pen.line(ends, handle_colour(layer))
    return np.asarray(image.reduce(SMOOTHING))


def draw_handles(
    tile: Picture, anatomy: Anatomy, colours: dict[Handle, tuple[int, ...]], window: TileView
) -> Picture:
    """Draw some of an anatomy's handles on a tile that already shows the window."""
    large = window.zoomed(SMOOTHING)
    layer = Image.new("RGBA", (large.width, large.height))
    pen = ImageDraw.Draw(layer)
    width = max(3, max(large.width, large.height) // 180)
    for handle, colour in colours.items():
        joints = large.place(np.array(anatomy.joints_of(handle))).tolist()
        path = joints + joints[:1] * (handle.kind == "cage")
        pen.line(path, "black", width + 2 * SMOOTHING)
        pen.line(path, colour, width)
        for joint in joints:
            pen.circle(joint, width * (2.4 if handle.kind == "point" else 1.6), colour, "black", 2)
    left, top, right, bottom = (edge // SMOOTHING for edge in layer.getbbox() or (0, 0, 0, 0))
    drawn = layer.crop(
        (left * SMOOTHING, top * SMOOTHING, (right + 1) * SMOOTHING, (bottom + 1) * SMOOTHING)
    )
    image, drawn = Image.fromarray(tile), drawn.reduce(SMOOTHING)
    image.paste(drawn, (left, top), drawn)
    return np.asarray(image)


def draw_skeleton(tile: Picture, anatomy: Anatomy, window: TileView) -> Picture:
    colours = {handle: handle_colour(column) for column, handle in enumerate(anatomy.handles)}
    return draw_handles(tile, anatomy, colours, window)
