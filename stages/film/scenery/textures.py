"""A set's textures, at every scale that they may be seen at, within one budget of texels."""

import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import cv2

from ...decode.stills import open_image, read_still
from ...geometry.arrays import Picture
from ..score.scene import SetPiece
from .settings import ScenerySettings
from .shapes import Face
from .surfaces import paint

MAX_SIDE = 2048
SOFT_SIDE = 1024  # for surfaces with no fine detail
MAX_IMAGE_SIDE = 4096
MAX_TEXELS = 24_000_000  # in a set: 128 MB with their halvings
BUDGET_AREA = 480  # square metres at full detail, so that a small film has a smaller budget


@dataclass
class TexturePlan:
    """One texture, and the faces that share it. An image is kept once, however it is tiled."""

    name: str
    piece: SetPiece
    size: tuple[float, float]  # in metres, of its first face
    texels: float
    faces: list[int] = field(default_factory=list)
    aspect: float = 1.0  # an image's height over its width, once it is read

    @property
    def repeating(self) -> bool:
        return bool(self.piece.surface.image and self.piece.surface.tile)

    def paint(self) -> Picture:
        """Return straight RGBA, of about `texels` in all."""
        surface = self.piece.surface
        if not surface.image:
            scale = math.sqrt(self.texels / math.prod(self.size))
            columns, rows = (max(round(side * scale), 2) for side in self.size)
            return paint(surface, self.size, (rows, columns), zlib.crc32(self.name.encode()))
        image = read_still(surface.image)
        rows, columns = image.shape[:2]
        self.aspect, scale = rows / columns, min(math.sqrt(self.texels / (rows * columns)), 1)
        smaller = (max(round(columns * scale), 1), max(round(rows * scale), 1))
        image = cv2.resize(image, smaller, interpolation=cv2.INTER_AREA)
        return image if image.shape[2] == 4 else cv2.cvtColor(image, cv2.COLOR_RGB2RGBA)

    def repeats_on(self, face: Face, tile: float | None) -> tuple[float, float]:
        """How many copies go across and down a face, once painted. 0 if it is stretched."""
        if not (self.repeating and tile):
            return 0, 0
        return face.size[0] / tile, face.size[1] / (tile * self.aspect)


def plan_textures(faces: Sequence[Face], settings: ScenerySettings) -> list[TexturePlan]:
    """If the textures would exceed the budget, the largest are all reduced to one size."""
    plans: dict[object, TexturePlan] = {}
    for index, face in enumerate(faces):
        piece = settings.pieces[face.piece]
        image = piece.surface.image
        key = (image, bool(piece.surface.tile)) if image else (face.piece, face.size)
        if key not in plans:
            wanted = _texels_wanted(piece, face.size, settings.detail)
            plans[key] = TexturePlan(face.piece, piece, face.size, wanted)
        plans[key].faces.append(index)
    left = min(MAX_TEXELS, BUDGET_AREA * settings.detail**2)
    for done, plan in enumerate(sorted(plans.values(), key=lambda plan: plan.texels)):
        plan.texels = min(plan.texels, left / (len(plans) - done))
        left -= plan.texels
    return list(plans.values())


def halvings(picture: Picture, *, repeating: bool = False) -> Iterator[Picture]:
    """The picture premultiplied, then at half the size and so on; each with a spare far edge."""
    level = cv2.cvtColor(picture, cv2.COLOR_RGBA2mRGBA)
    border = cv2.BORDER_WRAP if repeating else cv2.BORDER_REPLICATE
    while True:
        yield cv2.copyMakeBorder(level, 0, 1, 0, 1, border)
        rows, columns = level.shape[:2]
        if max(rows, columns) <= (1 if repeating else 2):
            return
        level = cv2.resize(level, (-(-columns // 2), -(-rows // 2)), interpolation=cv2.INTER_AREA)


def _texels_wanted(piece: SetPiece, size: tuple[float, float], detail: float) -> float:
    if piece.surface.image:
        with open_image(piece.surface.image) as image:
            return math.prod(image.size) * min(MAX_IMAGE_SIDE / max(image.size), 1) ** 2
    soft = piece.surface.kind in ("sky", "trees", "ground", "stripes")
    limit, area = SOFT_SIDE if soft else MAX_SIDE, math.prod(size)
    return min(min(detail, 1.5 * limit / max(size)) ** 2 * area, (0.7 * limit) ** 2)
