"""A title, set so that all of it is in the picture."""

import math
import zlib
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageFilter

from ...geometry.arrays import Picture
from ...lettering.lines import draw_run, longest_word, wrap
from ...lettering.shaping import GlyphRun, Typeface, tidy
from ..score.scene import Title

WIDEST = 0.9  # of the picture
MARGIN = 0.01
LEADING = 1.25  # ems
SMALLEST_WHOLE = 0.5  # of its size: a title shrinks this far before a word is divided
SHADE = 0.6  # behind a title, so that it reads on any ground
OUTLINE = 0.06  # ems
BAND = 64  # rows that are blended at once


class Lettering:
    """One title, ready to blend into any frame."""

    def __init__(self, title: Title, font_path: Path | None, size: tuple[int, int]) -> None:
        self.title = title
        self._corner, ink = _inked(title, font_path, size)
        self._shape, self._ink = (
            ink.shape,
            zlib.compress(ink.data, 1),
        )  # a segment may have thousands

    def lay(self, pixels: Picture, opacity: float) -> None:
        left, top = self._corner
        ink: Picture = np.frombuffer(zlib.decompress(self._ink), np.uint8).reshape(self._shape)
        window = pixels[top : top + self._shape[0], left : left + self._shape[1]]
        colour = np.array([*self.title.colour, 255], np.float32)
        edge = np.array([*(self.title.outline or (0, 0, 0)), 255], np.float32)
        strength = 1 if self.title.outline else SHADE
        for start in range(0, len(ink), BAND):
            rows = np.s_[start : start + BAND]
            letters, shade = np.split(ink[rows] / np.float32(255), 2, axis=2)
            behind = (1 - letters) * strength * shade
            cover, over = letters + behind, letters * colour + behind * edge
            window[rows] = window[rows] + (over - window[rows] * cover) * opacity + 0.5


def _inked(
    title: Title, font_path: Path | None, size: tuple[int, int]
) -> tuple[tuple[int, int], Picture]:
    """Return a corner, and from there the letters and their shade or outline as two channels."""
    lines, em = _set(Typeface(font_path), title, size)
    block = max((line.width for line in lines), default=0) * em, len(lines) * LEADING * em
    x, y = (
        min(max(share * side, length / 2 + MARGIN * side), (1 - MARGIN) * side - length / 2)
        for share, side, length in zip(title.position, size, block, strict=True)
    )
    ink = Image.new("L", size)
    for number, line in enumerate(lines):
        at = x - line.width * em / 2, y + (number + 0.5) * LEADING * em - block[1] / 2
        draw_run(ink, line, at, em, 255)
    left, top, right, bottom = ink.getbbox() or (0, 0, 1, 1)
    margin = math.ceil(3 * em / 8)
    left, top = max(left - margin, 0), max(top - margin, 0)
    ink = ink.crop((left, top, min(right + margin, size[0]), min(bottom + margin, size[1])))
    if title.outline:
        away = cv2.distanceTransform(np.uint8(np.asarray(ink) < 128), cv2.DIST_L2, 5)
        grown = Image.fromarray((255 * (OUTLINE * em + 1 - away).clip(0, 1)).astype(np.uint8))
        behind = grown.filter(ImageFilter.GaussianBlur(0.5))
    else:
        behind = ink.filter(ImageFilter.GaussianBlur(em / 8))
    return (left, top), np.asarray(Image.merge("LA", (ink, behind)))


def _set(face: Typeface, title: Title, size: tuple[int, int]) -> tuple[list[GlyphRun], float]:
    """Return the lines and the pixels to an em: the title's own size, if the picture holds that."""
    width, height = size
    asked, word = title.size * height, longest_word(face, title.text)
    em = max(min(asked, WIDEST * width / max(word, 1e-9)), SMALLEST_WHOLE * asked)
    area = face.shape(tidy(title.text)).width * LEADING  # in square ems
    em = min(em, math.sqrt(WIDEST * width * height / max(area, 1e-9)))
    centred = WIDEST * 2 * max(min(title.position[0], 1 - title.position[0]), 0.1) * width
    while True:
        for room in (min(max(centred, word * em), WIDEST * width), WIDEST * width):
            lines = wrap(face, title.text, room / em)
            narrow = all(line.width * em <= (1 - 2 * MARGIN) * width for line in lines)
            if narrow and len(lines) * LEADING * em <= (1 - 2 * MARGIN) * height:
                return lines, em
        em *= 0.85
