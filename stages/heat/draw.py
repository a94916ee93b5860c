"""Heat maps: each handle's weight as colour over the picture."""

import math

import numpy as np
from PIL import Image, ImageDraw

from ..geometry.arrays import Floats, Mask, Picture
from ..geometry.mesh import Mesh, barycentric
from ..lettering.lines import draw_run, spelled_out, wrap, write_label
from ..lettering.shaping import Typeface
from ..mesh.stored import Sheets
from ..model.anatomy import Anatomy
from ..plumbing.errors import Refusal
from .overlays import draw_handles, draw_mask, draw_skeleton, handle_colour
from .sheet import CAPTION, INK, TEXT_SIZE, Grid, TileView

TILE = 280
SHEET_WIDTH = 1400
FRAME_SIZE = 960
# Brightness rises with weight, so the scale reads in grey and with any colour vision.
RAMP = np.array(
    [(30, 34, 96), (104, 34, 140), (186, 54, 112), (238, 108, 50), (252, 182, 40), (252, 250, 170)]
)
RAMP_STEPS = 1021
BACKGROUND_LEVEL = 0.3
SHADING = 0.4  # how much of the picture's light and shade shows through the colour
SCALE_SIZE = (256, 12)


def blended_tile(picture: Picture, mesh: Sheets, weights: Floats, size: int) -> Picture:
    """Return an RGBA cut-out in which each handle has a colour, mixed by weight."""
    painter = HeatPainter(picture, mesh, weights, TileView.around(mesh.vertices, size))
    covered = np.any([inside for inside, _ in painter.sheets], axis=0)
    return np.dstack([painter.blend(), 255 * covered.astype(np.uint8)])


def colour_scale(width: int, height: int) -> Picture:
    """Return the colours of the weights from 0, on the left, to 1."""
    return np.tile(_ramp(np.linspace(0, 1, width)).astype(np.uint8), (height, 1, 1))


def heat_grid(mesh: Mesh, handles: int) -> Grid:
    window = TileView.around(mesh.vertices, TILE)
    rows = math.ceil((handles + 1) / (SHEET_WIDTH // window.width))
    return Grid(window, max(2, math.ceil((handles + 1) / rows)))


def heat_sheet(picture: Picture, mesh: Sheets, weights: Floats, anatomy: Anatomy) -> Picture:
    """Return the skeleton over its blended colours, then each named handle, then the scale."""
    grid = heat_grid(mesh, len(anatomy.handles))
    painter = HeatPainter(picture, mesh, weights, grid.window)
    tiles = [(f"facing {anatomy.facing}", draw_skeleton(painter.blend(), anatomy, grid.window))]
    for handle, tile in zip(anatomy.handles, painter.heat(), strict=True):
        marked = draw_handles(tile, anatomy, {handle: (255, 255, 255)}, grid.window)
        tiles.append((handle.name, marked))
    sheet = grid.arrange(tiles, footer=CAPTION + 8)
    top = sheet.height - CAPTION
    write_label(sheet, (6, top + 6), "weight 0", TEXT_SIZE, INK)
    sheet.paste(Image.fromarray(colour_scale(*SCALE_SIZE)), (70, top))
    write_label(sheet, (76 + SCALE_SIZE[0], top + 6), "1", TEXT_SIZE, INK)
    return np.asarray(sheet)


def frame_grid(picture: Picture) -> Grid:
    return Grid(TileView.whole(picture, FRAME_SIZE), 1)


def refusal_sheet(picture: Picture, mask: Picture, refusal: Refusal) -> Picture:
    """Return the whole frame with its mask outlined, over the reason that it was refused."""
    grid = frame_grid(picture)
    lines = wrap(Typeface(), spelled_out(refusal.reason), (grid.window.width - 12) / TEXT_SIZE)
    tile = f"refused at {refusal.stage}", draw_mask(picture, mask, grid.window)
    sheet = grid.arrange([tile], footer=CAPTION * len(lines) + 8)
    for number, line in enumerate(lines):
        draw_run(sheet, line, (6, grid.window.height + CAPTION * (number + 1.7)), TEXT_SIZE, INK)
    return np.asarray(sheet)


def _ramp(weights: Floats) -> Floats:
    stops = np.linspace(0, 1, len(RAMP))
    return np.stack([np.interp(weights, stops, channel) for channel in RAMP.T], axis=-1)


class HeatPainter:
    """The weights of each sheet at each pixel of a window, and the picture's shading there."""

    def __init__(self, picture: Picture, mesh: Sheets, weights: Floats, window: TileView) -> None:
        self.grey = np.asarray(window.crop(picture).convert("L"))
        sheets = map(mesh.sheet, mesh.indices)
        self.sheets = [_rasterise(sheet, weights[used], window) for sheet, used in sheets]
        brightest = max(self.grey[inside].max(initial=1) for inside, _ in self.sheets)
        self.shade = (1 - SHADING + SHADING / brightest * self.grey)[..., None]

    def heat(self) -> list[Picture]:
        """Each handle's own sheet is drawn in front, so that a far limb shows whole."""
        homes = np.argmax([weights.sum(axis=0) for _, weights in self.sheets], axis=0)
        cold = self._over(self._backdrop(), np.any([s for s, _ in self.sheets], axis=0), RAMP[0])
        tiles, ramp = [], _ramp(np.linspace(0, 1, RAMP_STEPS))
        for column, home in enumerate(homes):
            tiles.append(cold.copy())
            for index in np.argsort(np.arange(len(self.sheets)) == home, kind="stable"):
                inside, weights = self.sheets[index]
                if weights[:, column].any():
                    steps = (weights[:, column].clip(0, 1) * (len(ramp) - 1) + 0.5).astype(np.intp)
                    self._over(tiles[-1], inside, ramp[steps])
        return tiles

    def blend(self) -> Picture:
        tile = self._backdrop()
        for inside, weights in self.sheets:
            colours = np.array([handle_colour(column) for column in range(weights.shape[1])])
            self._over(tile, inside, 0.8 * weights @ colours)
        return tile

    def _backdrop(self) -> Picture:
        return np.repeat((self.grey * BACKGROUND_LEVEL).astype(np.uint8)[..., None], 3, axis=2)

    def _over(self, tile: Picture, inside: Mask, colours: Floats) -> Picture:
        at = np.flatnonzero(inside)
        tile.reshape(-1, 3)[at] = colours * self.shade.reshape(-1, 1)[at]
        return tile


def _rasterise(mesh: Mesh, weights: Floats, window: TileView) -> tuple[Mask, Floats]:
    """Return which pixels the mesh covers, and the weights (k, h) at those."""
    corners = window.place(mesh.vertices)[mesh.triangles]
    canvas = Image.new("I", (window.width, window.height), -1)
    pen = ImageDraw.Draw(canvas)
    for index, polygon in enumerate(np.rint(corners).reshape(-1, 6).tolist()):
        pen.polygon(polygon, index)
    inside = np.asarray(canvas) >= 0
    under = np.asarray(canvas)[inside]
    shares = barycentric(corners[under], np.argwhere(inside)[:, ::-1].astype(float)).clip(0, None)
    shares /= shares.sum(axis=1, keepdims=True)
    return inside, np.einsum("kc,kch->kh", shares, weights[mesh.triangles[under]])
