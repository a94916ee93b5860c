"""Procedural surfaces. Each painter returns float RGB or RGBA from 0 to 255."""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Picture
from ..score.scene import Surface

Field = NDArray[Any]  # float32, for speed
BOARD_LENGTH = 19  # in board widths


class Swatch:
    """A rectangle to paint, with its coordinates in metres."""

    def __init__(self, size: tuple[float, float], shape: tuple[int, int], seed: int) -> None:
        self.width, self.height = size
        self.rows, self.columns = shape
        self.random = np.random.default_rng(seed)
        self.texel = max(self.width / self.columns, self.height / self.rows)
        self.x = _centres(self.columns, self.width)[None, :]
        self.y = _centres(self.rows, self.height)[:, None]

    def noise(self, wide: float, tall: float, octaves: int = 1) -> Field:
        """Smooth noise of about unit spread, with features of this size and finer."""
        total = np.zeros((1, 1), np.float32)
        for octave in range(octaves):
            columns = min(int(self.width / wide * 2**octave) + 2, self.columns)
            rows = min(int(self.height / tall * 2**octave) + 2, self.rows)
            fresh = self.random.standard_normal((rows, columns), np.float32)
            total = _stretch(total, rows, columns) + fresh * np.float32(0.6**octave)
        return _stretch(total, self.rows, self.columns)

    def line(self, distance: Field, width: float) -> Field:
        """How much of each texel a line covers, given the distance from its middle."""
        return ((width / 2 - np.abs(distance)) / self.texel + 0.5).clip(
            0, min(width / self.texel, 1)
        )


def paint(
    surface: Surface, size: tuple[float, float], shape: tuple[int, int], seed: int
) -> Picture:
    """Return straight RGBA of `shape`, for a rectangle `size` metres wide and tall."""
    if surface.turned:
        size, shape = size[::-1], shape[::-1]
    painted = PAINTERS[surface.kind](Swatch(size, shape, seed), surface)
    picture = np.full((*shape, 4), 255, np.uint8)
    picture[..., : painted.shape[2]] = (painted + 0.5).clip(0, 255)
    return np.ascontiguousarray(picture.transpose(1, 0, 2)) if surface.turned else picture


def gradient(colours: tuple[tuple[int, int, int], ...], rows: int) -> Field:
    """(rows, 1, 3), through the colours at even steps from the top down."""
    stops, heights = np.linspace(0, 1, len(colours)), _centres(rows, 1)
    channels = [np.interp(heights, stops, channel) for channel in np.transpose(colours)]
    return np.stack(channels, axis=-1, dtype=np.float32)[:, None]


def _plain(sheet: Swatch, surface: Surface) -> Field:
    tall = sheet.height > sheet.width
    streaks = sheet.noise(*((0.012, 0.3) if tall else (0.3, 0.012)), 2)
    tone = 1 + surface.wear * (0.035 * sheet.noise(0.4, 0.4, 4) + 0.03 * streaks)
    return _shaded(surface.colour, tone)


def _boards(sheet: Swatch, surface: Surface) -> Field:
    board, across = np.divmod(sheet.y / surface.spacing, 1)
    index = board.astype(np.intp)
    stagger = sheet.random.random(index.max() + 1, np.float32)[index]
    length, along = np.divmod(sheet.x / (BOARD_LENGTH * surface.spacing) + stagger, 1)
    tones = sheet.random.standard_normal(251, np.float32)
    tone = 1 + 0.07 * tones[(index * 17 + length.astype(np.intp) * 5) % len(tones)]
    grain = sheet.noise(5 * surface.spacing, surface.spacing / 11, 2)
    tone = tone + surface.wear * (0.1 * grain + 0.06 * sheet.noise(0.9, 0.5, 4))
    edge = np.minimum(across, 1 - across) * surface.spacing
    end = np.minimum(along, 1 - along) * BOARD_LENGTH * surface.spacing
    nails = np.hypot(end - 0.03, edge - surface.spacing / 4)
    tone *= (1 - 0.7 * sheet.line(edge, 0.008)) * (1 - 0.14 * np.exp(-edge / 0.01))
    tone *= 1 - 0.55 * np.maximum(sheet.line(end, 0.005), sheet.line(nails, 0.009))
    return _shaded(surface.colour, tone)


def _clapboard(sheet: Swatch, surface: Surface) -> Field:
    board, down = np.divmod(sheet.y / surface.spacing, 1)
    index = board.astype(np.intp)
    tone = 0.94 + 0.02 * sheet.random.standard_normal(index.max() + 1, np.float32)[index]
    tone = (tone + 0.08 * down) * (1 - 0.6 * np.exp(-((down / 0.1) ** 2)))  # the lap's shadow
    tone = tone + surface.wear * (0.03 * sheet.noise(0.5, 0.012) + 0.04 * sheet.noise(0.5, 1.2, 4))
    # Paint fails in patches, first along each board's lower edge.
    failing = sheet.noise(0.11, 0.016, 2) + 0.6 * sheet.noise(0.9, 0.6) + down**3
    bare = ((failing - 4.2 + 2.4 * surface.wear) * 3).clip(0, 0.7)
    return _mixed(surface, bare, 0.6) * tone[..., None]


def _cells(sheet: Swatch, surface: Surface, bar: float) -> tuple[Field, Field]:
    """Signed distances, across and down, from the nearer edge of a cell in a grid of bars."""
    offsets = []
    axes = zip((sheet.x, sheet.y), (sheet.width, sheet.height), surface.grid, strict=True)
    for position, length, count in axes:
        pitch = max(length - bar, sheet.texel) / count
        centred = (position - bar / 2) % pitch - pitch / 2
        offsets.append(np.copysign(np.maximum((pitch - bar) / 2 - np.abs(centred), 0), centred))
    return offsets[0], offsets[1]


def _panels(sheet: Swatch, surface: Surface) -> Field:
    across, down = _cells(sheet, surface, surface.spacing)
    inside = np.minimum(np.abs(across), np.abs(down))
    # The moulding is dark under the top rail and catches the light above the bottom one.
    slope = np.where(np.abs(down) < np.abs(across), np.sign(down), 0.4 * np.sign(across))
    moulding = sheet.line(inside - 0.012, 0.02) * (0.3 * slope - 0.14)
    field = sheet.line(inside - 0.06, 0.008) * (-0.16 * slope - 0.04)
    tone = 1 + moulding + field - 0.07 * (inside > 0)
    return _plain(sheet, surface) * tone[..., None].astype(np.float32)


def _panes(sheet: Swatch, surface: Surface) -> Field:
    across, down = _cells(sheet, surface, surface.spacing)
    bars = 1 - (np.minimum(np.abs(across), np.abs(down)) / sheet.texel).clip(0, 1)
    folds = surface.wear * 0.1 * sheet.noise(0.045, 3, 2)  # of a curtain behind the glass
    spread = (sheet.x / sheet.width - 0.55) ** 2 + (sheet.y / sheet.height - 0.6) ** 2
    tone = 1 + (1 - bars) * (folds - 0.55 * spread)
    return _mixed(surface, bars, 0.15) * tone[..., None]


def _stripes(sheet: Swatch, surface: Surface) -> Field:
    offset = sheet.x % surface.spacing - surface.spacing / 2
    stripe = sheet.line(offset, surface.spacing * 0.3)
    stripe = stripe + sheet.line(np.abs(offset) - surface.spacing * 0.24, surface.spacing * 0.04)
    tone = 1 + 0.03 * surface.wear * sheet.noise(0.6, 0.8, 3)
    return _mixed(surface, stripe, 0.88) * tone[..., None]


def _ground(sheet: Swatch, surface: Surface) -> Field:
    patches = (0.5 + 0.3 * sheet.noise(3 * surface.spacing, 3 * surface.spacing, 4)).clip(0, 1)
    tone = 1 + 0.1 * surface.wear * sheet.noise(surface.spacing / 6, surface.spacing / 6, 2)
    return _mixed(surface, patches, 0.8) * tone[..., None]


def _sky(sheet: Swatch, surface: Surface) -> Field:
    clear = gradient(surface.colours or (surface.colour,), sheet.rows)
    clouds = sheet.noise(sheet.width / 5, sheet.height / 16, 5)
    cover = (surface.wear * (clouds - 0.3)).clip(0, 0.8)[..., None]
    return clear + cover * (np.array(surface.accent or (255, 255, 255), np.float32) - clear)


def _trees(sheet: Swatch, surface: Surface) -> Field:
    crown = sheet.height / 2.2
    skyline = 0.48 + 0.13 * sheet.noise(crown * 1.3, sheet.height * 9)[:1]
    boughs, sprays = sheet.noise(crown / 3, crown / 3, 3), sheet.noise(crown / 24, crown / 24, 2)
    leaves = 0.04 * boughs + 0.018 * sprays
    depth = sheet.y / sheet.height - skyline + leaves
    cover = (depth * sheet.rows / 3 + 0.5).clip(0, 1)
    colour = _mixed(surface, (0.5 - 6 * leaves).clip(0, 1), 0.8)
    return np.dstack([colour, 255 * cover])


def _shaded(colour: tuple[int, int, int], tone: Field) -> Field:
    return cv2.merge([tone * np.float32(channel) for channel in colour])


def _mixed(surface: Surface, share: Field, darker: float) -> Field:
    """From the colour to the accent, which by default is the colour made darker."""
    accent = surface.accent or [darker * channel for channel in surface.colour]
    pairs = zip(surface.colour, accent, strict=True)
    return cv2.merge([(a + (b - a) * share).astype(np.float32) for a, b in pairs])


def _centres(count: int, length: float) -> Field:
    return ((np.arange(count) + 0.5) * length / count).astype(np.float32)


def _stretch(field: Field, rows: int, columns: int) -> Field:
    return cv2.resize(field, (columns, rows), interpolation=cv2.INTER_CUBIC)


PAINTERS: dict[str, Callable[[Swatch, Surface], Field]] = {
    "plain": _plain,
    "boards": _boards,
    "clapboard": _clapboard,
    "panels": _panels,
    "panes": _panes,
    "stripes": _stripes,
    "ground": _ground,
    "sky": _sky,
    "trees": _trees,
}
