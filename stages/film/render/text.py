"""Lettering, in Pillow's own font or in one that the score names."""

import unicodedata
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from ...geometry.arrays import Picture
from ...plumbing.errors import InputError
from ..score.scene import Title

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont
WIDEST = 0.9  # of the picture
SHADE = 0.6  # behind a title, so that it reads on any ground


@lru_cache(maxsize=32)
def font_at(path: Path | None, size: float) -> Font:
    if path is None:
        return ImageFont.load_default(max(size, 4))
    try:
        with path.open("rb") as file:
            return ImageFont.truetype(file, max(size, 4), layout_engine=ImageFont.Layout.BASIC)
    except OSError:
        raise InputError(f"{path.as_posix()}: is not a font. Name a .ttf or .otf file") from None


def wrapped(text: str, font: Font, width: float) -> list[str]:
    lines = []
    for paragraph in text.splitlines():
        line = ""
        for word in paragraph.split():
            if line and font.getlength(f"{line} {word}") > width:
                lines.append(line)
                line = ""
            line = f"{line} {word}".lstrip()
        lines.append(line)
    return lines


def missing_letters(text: str, font: Font) -> str:
    """The characters that this font would draw as an empty box."""

    def shape(character: str) -> bytes:
        image = Image.new("L", [side + 1 for side in map(int, font.getbbox(character)[2:])])
        ImageDraw.Draw(image).text((0, 0), character, 255, font)
        return image.tobytes()

    box = shape("\U0010ffff")
    return "".join(c for c in dict.fromkeys(text) if not c.isspace() and shape(c) == box)


def legible(text: str, font: Font) -> str:
    """Drop the accents that the font lacks: a plain letter reads better than a box."""
    missing = "" if text.isascii() else missing_letters(text, font)
    plain = {ord(letter): unicodedata.normalize("NFKD", letter)[0] for letter in missing}
    return text.translate(plain)


class Lettering:
    """One title, ready to blend into any frame."""

    def __init__(self, title: Title, font_path: Path | None, size: tuple[int, int]) -> None:
        self.title = title
        font = font_at(font_path, title.size * size[1])
        room = WIDEST * 2 * max(min(title.position[0], 1 - title.position[0]), 0.1) * size[0]
        ink = Image.new("L", size)
        centre = (title.position[0] * size[0], title.position[1] * size[1])
        text = "\n".join(wrapped(legible(title.text, font), font, room))
        ImageDraw.Draw(ink).multiline_text(centre, text, 255, font, anchor="mm", align="center")
        blur = title.size * size[1] / 8
        left, top, right, bottom = ink.getbbox() or (0, 0, 1, 1)
        margin = int(3 * blur)
        left, top = max(left - margin, 0), max(top - margin, 0)
        right, bottom = min(right + margin, size[0]), min(bottom + margin, size[1])
        self._window = np.s_[top:bottom, left:right]
        ink = ink.crop((left, top, right, bottom))
        letters = np.asarray(ink, np.float32)[..., None] / 255
        shade = np.asarray(ink.filter(ImageFilter.GaussianBlur(blur)), np.float32)[..., None] / 255
        self._cover = (1 - (1 - letters) * (1 - SHADE * shade)).repeat(4, axis=2)
        self._colour = letters * np.array([*title.colour, 0], np.float32)

    def lay(self, pixels: Picture, opacity: float) -> None:
        under = pixels[self._window].astype(np.float32)
        pixels[self._window] = under + (self._colour - under * self._cover) * opacity + 0.5
