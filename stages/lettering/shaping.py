"""Text to placed glyphs, by HarfBuzz. No character is ever drawn as another, nor as a box."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import uharfbuzz as hb

from .breaks import clusters, words
from .direction import base_level, levels_of, visual_order
from .fonts import built_in, is_wide, read_font, regions_for

GAP = 0.6  # ems left blank for a character that no font has
FLAGS = hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES | hb.BufferFlags.DO_NOT_INSERT_DOTTED_CIRCLE
# A flag, a skin tone, or pictures joined into one: drawn in parts, it would mean something else.
COMPOUND_EMOJI = re.compile(
    "[\U0001f1e6-\U0001f1ff]{2}|.[\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
    "|\u200d[\u2190-\u2bff\U0001f000-\U0001faff]"
)


@dataclass(frozen=True)
class Glyph:
    font: hb.Font
    number: int
    x: float
    y: float  # up from the baseline


@dataclass(frozen=True)
class GlyphRun:
    """Glyphs in a row, placed in ems from its left end."""

    glyphs: tuple[Glyph, ...]
    width: float


class Typeface:
    """The built-in font, behind the user's if there is one. A word gets the first that has it."""

    def __init__(self, path: Path | None = None) -> None:
        self._own = [read_font(path)] if path else []

    def shape(self, line: str, paragraph: str | None = None) -> GlyphRun:
        """Shape one line. Its `paragraph` gives the direction and the language."""
        paragraph = paragraph or line
        levels, regions = iter(levels_of(line, base_level(paragraph))), regions_for(paragraph)
        runs, run_levels = [], []
        for word in words(line):
            for font, piece in self._by_font(word, regions):
                for level, group in groupby(piece, lambda _: next(levels)):
                    for text in _by_script("".join(group)):
                        runs.append(_shaped(font, text, level % 2) if font else GlyphRun((), GAP))
                        run_levels.append(level)
        glyphs, width = [], 0.0
        for index in visual_order(run_levels):
            glyphs += [replace(glyph, x=glyph.x + width) for glyph in runs[index].glyphs]
            width += runs[index].width
        return GlyphRun(tuple(glyphs), width)

    def missing(self, text: str) -> list[str]:
        """Return the clusters that no font has. `shape` leaves a gap for each."""
        pieces = (piece for word in words(tidy(text)) for piece in self._by_font(word, ()))
        return list(dict.fromkeys(piece for font, piece in pieces if not font))

    def borrowed(self, text: str) -> list[str]:
        """Return the clusters that the user's font lacks and the built-in one has."""
        missing, each = self.missing(text), dict.fromkeys(clusters(tidy(text).replace(" ", "")))
        return [c for font in self._own for c in each if not _has(font, c) and c not in missing]

    def _by_font(self, word: str, regions: tuple[str, ...]) -> Iterator[tuple[hb.Font | None, str]]:
        regions = regions or regions_for(word)
        order = (*regions, "") if is_wide(word[0]) else ("", *regions)
        fonts = [*self._own, *map(built_in, order)]
        parts = clusters(word)
        if font := next((f for f in fonts if all(_has(f, part) for part in parts)), None):
            yield font, word
            return
        # Neighbours stay together, so that they still join.
        for font, group in groupby(parts, lambda c: next((f for f in fonts if _has(f, c)), None)):
            alike = list(group)
            yield from ((font, piece) for piece in (["".join(alike)] if font else alike))


def tidy(text: str) -> str:
    """Return text as one line, with composed accents and single spaces."""
    return re.sub(r"[^\S\xa0\u202f\u3000]+", " ", unicodedata.normalize("NFC", text)).strip(" ")


def code_points(cluster: str) -> str:
    return " ".join(f"U+{ord(character):04X}" for character in cluster)


def _by_script(text: str) -> list[str]:
    """HarfBuzz shapes one script at a time. A letter's name starts with that of its script."""
    parts, script = [""], None
    for character in text:
        if character.isalpha():
            before, script = script, unicodedata.name(character, "").partition(" ")[0]
            parts += [""] * (before not in (None, script))
        parts[-1] += character
    return parts


def _buffer(font: hb.Font, text: str, backwards: int = 0) -> hb.Buffer:
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(character) for character in text])
    buffer.flags, buffer.direction = FLAGS, "rtl" if backwards else "ltr"
    buffer.language = "und"  # or the machine's locale would choose among a letter's forms
    buffer.guess_segment_properties()
    hb.shape(font, buffer)
    return buffer


def _shaped(font: hb.Font, text: str, backwards: int) -> GlyphRun:
    buffer, em = _buffer(font, text, backwards), font.face.upem
    glyphs, x = [], 0
    for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
        glyphs.append(Glyph(font, info.codepoint, (x + place.x_offset) / em, place.y_offset / em))
        x += place.x_advance
    return GlyphRun(tuple(glyphs), x / em)


@lru_cache(maxsize=4096)
def _has(font: hb.Font, cluster: str) -> bool:
    """Whether the font has outlines for a cluster. Some map letters to blanks or to bitmaps."""
    numbers = [info.codepoint for info in _buffer(font, cluster).glyph_infos]
    inked = sum(_has_outline(font, number) for number in numbers)
    blank = not numbers or all(unicodedata.category(c) in ("Zs", "Cf") for c in cluster)
    in_parts = inked > 1 and COMPOUND_EMOJI.search(cluster)
    return 0 not in numbers and bool(inked or blank) and not in_parts


def _has_outline(font: hb.Font, number: int) -> bool:
    pen = hb.RasterDraw()
    pen.scale_factor = font.face.upem / 8, font.face.upem / 8
    pen.draw_glyph(font, number)
    return bool(pen.render().extents.width)
