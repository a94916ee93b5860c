"""Each face's texture, at every scale that it may be seen at."""

import zlib
from collections.abc import Iterator

import cv2
import numpy as np

from ...decode.stills import read_still
from ...geometry.arrays import Picture
from ..score.scene import SetPiece
from .shapes import hole_bounds
from .surfaces import paint

MAX_SIDE = 2048
SOFT_SIDE = 1024  # for surfaces with no fine detail


def texture(name: str, piece: SetPiece, size: tuple[float, float], detail: float) -> Picture:
    """Return straight RGBA for a face that is `size` metres wide and tall."""
    if piece.surface.image:
        picture = _tiled(read_still(piece.surface.image), size, piece.surface.tile)
    else:
        limit = (
            SOFT_SIDE if piece.surface.kind in ("sky", "trees", "ground", "stripes") else MAX_SIDE
        )
        scale = min(detail, 1.5 * limit / max(size), 0.7 * limit / np.sqrt(size[0] * size[1]))
        columns, rows = (max(round(side * scale), 2) for side in size)
        picture = paint(piece.surface, size, (rows, columns), zlib.crc32(name.encode()))
    for bounds in hole_bounds(piece):
        (left, top), (right, bottom) = np.rint(bounds * picture.shape[1::-1]).astype(int)
        picture[top:bottom, left:right, 3] = 0
    return picture


def halvings(picture: Picture) -> Iterator[Picture]:
    """The picture premultiplied, then at half the size and so on; each with a spare far edge."""
    level = cv2.cvtColor(picture, cv2.COLOR_RGBA2mRGBA)
    while True:
        yield cv2.copyMakeBorder(level, 0, 1, 0, 1, cv2.BORDER_REPLICATE)
        rows, columns = level.shape[:2]
        if max(rows, columns) <= 2:
            return
        level = cv2.resize(level, (-(-columns // 2), -(-rows // 2)), interpolation=cv2.INTER_AREA)


def _tiled(image: Picture, size: tuple[float, float], tile: float | None) -> Picture:
    if image.shape[2] == 3:
        image = cv2.cvtColor(image, cv2.COLOR_RGB2RGBA)
    rows, columns = image.shape[:2]
    width, height = (side * columns / tile for side in size) if tile else (columns, rows)
    shrink = min(2 * MAX_SIDE / max(width, height), 1)
    smaller = (max(round(columns * shrink), 1), max(round(rows * shrink), 1))
    image = cv2.resize(image, smaller, interpolation=cv2.INTER_AREA)
    down, across = (np.arange(max(round(side * shrink), 1)) for side in (height, width))
    return image[np.ix_(down % smaller[1], across % smaller[0])]
