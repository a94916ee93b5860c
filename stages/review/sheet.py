"""review.png: a frame for each problem with the place ringed, then frames of the first gait."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

from rigc.raster import Textures, draw, over

from ..geometry.arrays import Floats, Picture
from ..lettering.lines import write_label
from .exposure import framing
from .findings import BROKEN, Finding
from .playback import Instant

_TILE, _CAPTION, _COLUMNS = 400, 24, 4
_BACKGROUND, _GROUND, _PAPER = (150, 178, 190), (110, 134, 146), (20, 20, 24)
_SMALLEST_RING = 16  # px


def review_sheet(
    problems: Sequence[Finding], samples: Sequence[Instant], textures: Textures
) -> Picture:
    """Return an RGB sheet. A problem's tile has its number in review.json, from 1."""
    shown = [
        (each.moment, f"{n}. {each.kind}, {each.part}: ", each)
        for n, each in enumerate(problems, 1)
    ]
    plain = [(moment, "", None) for moment in samples[: -len(shown) % _COLUMNS + _COLUMNS]]
    frames = [moment.draws for moment, _, _ in (*shown, *plain)]
    reach = 1.5 * max(moment.long_side for moment in samples)
    scale = (_TILE - 2 * _SMALLEST_RING) / max(framing(frames, 1, reach)[1])
    to_pixels, (width, height) = framing(frames, scale, reach)
    to_pixels[:, 2] += (_TILE - width) // 2, _CAPTION + _SMALLEST_RING // 2
    height += _CAPTION + _SMALLEST_RING
    sheet = Image.new("RGB", (_COLUMNS * _TILE, -(-len(frames) // _COLUMNS) * height), _PAPER)
    for index, entry in enumerate((*shown, *plain)):
        row, column = divmod(index, _COLUMNS)
        sheet.paste(_tile(*entry, textures, to_pixels, height), (column * _TILE, row * height))
    return np.array(sheet)


def _tile(
    moment: Instant,
    title: str,
    finding: Finding | None,
    textures: Textures,
    to_pixels: Floats,
    height: int,
) -> Image.Image:
    canvas = np.zeros((height, _TILE - 2, 4), np.float32)
    draw(canvas, moment.draws, textures, to_pixels)
    pixels = over(canvas, _BACKGROUND)
    if 0 <= (ground := round(to_pixels[1, 2])) < len(pixels):
        pixels[ground, canvas[ground, :, 3] < 0.5] = _GROUND
    if finding:
        points = finding.points @ to_pixels[:, :2].T + to_pixels[:, 2]
        (x, y), radius = cv2.minEnclosingCircle(points.astype(np.float32))
        colour = (255, 50, 50) if finding.verdict == BROKEN else (255, 210, 0)
        for ink, thickness in ((_PAPER, 4), (colour, 2)):
            ring = (round(x), round(y)), max(round(radius) + 5, _SMALLEST_RING)
            cv2.circle(pixels, *ring, ink, thickness, cv2.LINE_AA)
    pixels[:_CAPTION] = _PAPER
    tile = Image.fromarray(pixels)
    when = f"{moment.clip} {moment.time:.2f} s" if moment.clip else moment.view
    write_label(tile, (6, _CAPTION / 2), title + when, 15, "white", room=tile.width - 8)
    return tile
