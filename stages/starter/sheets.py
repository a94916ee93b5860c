"""The pictures that `init` leaves to choose from: the source's frames, and its subjects."""

import io
import math
from collections.abc import Mapping, Sequence

from PIL import Image, ImageDraw

from ..geometry.arrays import Picture
from ..lettering.lines import write_label
from .subjects import Creature

SHEET_WIDTH = 1600
MARK = (255, 210, 0)


def contact_sheet(thumbnails: Mapping[int, Image.Image], chosen: range | None) -> bytes:
    """Return a PNG of numbered frames. Those within the `chosen` stretch are framed in yellow."""
    tiles = []
    for frame, thumbnail in thumbnails.items():
        tile = thumbnail.copy()
        if chosen and chosen.start <= frame < chosen.stop:
            ImageDraw.Draw(tile).rectangle((0, 0, tile.width - 1, tile.height - 1), None, MARK, 4)
        _label(tile, (0, 0), str(frame), 18)
        tiles.append(tile)
    return _png(tiles)


def subject_sheet(pictures: Mapping[int, Picture], creatures: Sequence[Creature]) -> bytes:
    """Return a PNG with a tile for each creature: its clearest frame, its box and its number."""
    tiles = []
    for number, sight in enumerate((creature.clearest for creature in creatures), 1):
        tile = thumbnail_of(pictures[sight.frame], SHEET_WIDTH // 3)
        box = [each * tile.width / pictures[sight.frame].shape[1] for each in sight.box]
        ImageDraw.Draw(tile).rectangle(box, None, MARK, 3)
        _label(tile, (box[0], box[1]), str(number), 28)
        tiles.append(tile)
    return _png(tiles)


def thumbnail_of(picture: Picture, side: int = SHEET_WIDTH // 6) -> Image.Image:
    zoom = side / max(picture.shape[:2])
    size = max(round(picture.shape[1] * zoom), 1), max(round(picture.shape[0] * zoom), 1)
    return Image.fromarray(picture).resize(size, reducing_gap=2)


def _label(tile: Image.Image, corner: tuple[float, float], text: str, size: int) -> None:
    at = corner[0] + size / 4, corner[1] + 0.7 * size
    write_label(tile, at, text, size, "white", ground="black")


def _png(tiles: Sequence[Image.Image]) -> bytes:
    width, height = tiles[0].size
    columns = min(SHEET_WIDTH // width, len(tiles))
    sheet = Image.new("RGB", (columns * width, math.ceil(len(tiles) / columns) * height), "white")
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (index % columns * width, index // columns * height))
    file = io.BytesIO()
    sheet.save(file, "PNG", compress_level=3)
    return file.getvalue()
