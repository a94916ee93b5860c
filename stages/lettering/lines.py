"""Breaking text into lines, and drawing them."""

import math
from collections.abc import Iterator
from functools import lru_cache

import uharfbuzz as hb
from PIL import Image

from .breaks import clusters, words
from .shaping import GlyphRun, Typeface, code_points, tidy

MIDDLE = 0.35  # ems above the baseline: half the height of a capital

Ink = int | str | tuple[int, ...]


def longest_word(face: Typeface, text: str) -> float:
    """Return the least room in which `wrap` divides no word, in ems."""
    return max((face.shape(word).width for word in words(tidy(text))), default=0)


def wrap(face: Typeface, text: str, room: float) -> list[GlyphRun]:
    """Return lines at most `room` ems wide. A wider word is divided between its clusters."""
    lines = []
    for paragraph in map(tidy, text.splitlines()):
        line, used = "", 0.0
        for piece, width in _pieces(face, paragraph, room):
            if line and used + width > room + 1e-6:
                lines.append(face.shape(line.rstrip(" "), paragraph))
                line, used = "", 0.0
            if line or piece != " ":
                line, used = line + piece, used + width
        lines.append(face.shape(line, paragraph))
    return lines


def draw_run(
    image: Image.Image, run: GlyphRun, at: tuple[float, float], size: float, ink: Ink
) -> None:
    """Draw from `at`, the middle of the run's left end, with `size` pixels to the em."""
    pen, baseline = hb.RasterDraw(), round(at[1] + MIDDLE * size)
    for glyph in run.glyphs:
        scale = size / glyph.font.face.upem
        pen.transform = scale, 0, 0, -scale, at[0] + glyph.x * size, baseline - glyph.y * size
        pen.draw_glyph(glyph.font, glyph.number)
    drawn = pen.render()
    box = drawn.extents
    if box.width and box.height:
        mask = Image.frombytes("L", (box.width, box.height), drawn.buffer, "raw", "L", box.stride)
        image.paste(ink, (box.x_origin, box.y_origin), mask)


def spelled_out(text: str) -> str:
    """Return text for a label, with the code points of any character that the font lacks."""
    text = tidy(text)
    missing = Typeface().missing(text)
    return "".join(f"[{code_points(c)}]" if c in missing else c for c in clusters(text))


def write_label(
    image: Image.Image,
    at: tuple[float, float],
    text: str,
    size: float,
    ink: Ink,
    *,
    align: float = 0,
    room: float = math.inf,
    ground: Ink | None = None,
) -> None:
    """Write one line in the built-in font, smaller if need be to fit `room` pixels.

    `at` is half way up the line and `align` of the way along it. `ground` fills a box behind.
    """
    run = _label(text)
    size = min(size, room / max(run.width, 1e-9))
    left = at[0] - align * run.width * size
    if ground is not None:
        box = left - size / 4, at[1] - 0.7 * size, left + (run.width + 0.25) * size
        image.paste(
            ground, (round(box[0]), round(box[1]), round(box[2]), round(box[1] + 1.4 * size))
        )
    draw_run(image, run, (left, at[1]), size, ink)


@lru_cache(maxsize=256)
def _label(text: str) -> GlyphRun:
    return Typeface().shape(spelled_out(text))


def _pieces(face: Typeface, paragraph: str, room: float) -> Iterator[tuple[str, float]]:
    for word in words(paragraph):
        if (width := face.shape(word, paragraph).width) <= room + 1e-6:
            yield word, width
            continue
        part, width = "", 0.0
        for cluster in clusters(word):
            longer = face.shape(part + cluster, paragraph).width
            if part and longer > room:
                yield part, width
                part, longer = "", face.shape(cluster, paragraph).width
            part, width = part + cluster, longer
        yield part, width
