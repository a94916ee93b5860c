"""The end card: who is in the film, where they are from, and what was retouched.

Its text is never set smaller to make it fit. What one page cannot hold goes on to the next.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from ...heat.draw import blended_tile
from ...lettering.lines import draw_run, longest_word, wrap
from ...lettering.shaping import GlyphRun, Typeface
from ...mesh.stored import read_sheets
from ...plumbing.files import read_arrays, read_json, read_png, write_json
from ...plumbing.paths import View
from ...plumbing.step import Job
from ..layout import ROLE_FACTS
from ..score.model import Regrade
from ..score.timeline import MAIN_VIEW
from .card_pages import TURNS, page_path
from .lettering_action import font_warnings
from .settings import CardSettings

PAPER, INK, QUIET = (14, 15, 24), (244, 232, 208), (196, 196, 210)
TEXT_SIZE = 0.048  # of the picture's short side. The rest are in ems of that text
TITLE_SIZE, MARGIN, LEADING, SPACE = 1.8, 1.0, 1.3, 0.45
LONGEST_LINE = 36
PICTURE_HEIGHTS = (9, 8, 7, 6, 5, 4)
NAME_WIDTH = 8
DETAIL = 24  # a picture is painted this large and then reduced, for smooth edges
READING = 12  # ems of text a second, or about 250 words a minute
LEGEND = "Each colour moves with one bone."


@dataclass
class Row:
    """A strip of a page: lines as (run, x, y, size, ink), and pictures as (image, left, top)."""

    height: float
    space: float = 0  # above it, unless it is the first of a page
    lines: list[tuple[GlyphRun, float, float, float, tuple[int, ...]]] = field(default_factory=list)
    pictures: list[tuple[Image.Image, float, float]] = field(default_factory=list)


def write_card(job: Job[CardSettings]) -> None:
    settings, folder = job.settings, job.output("card")
    face = Typeface(job.input("font") if "font" in job.inputs else None)
    layout = CardLayout(face, settings.format.pixels)
    pictures: dict[str, Image.Image] = {}
    for listed, role in zip(settings.cast.values(), job.input_list("roles"), strict=True):
        if "bones" in settings.show and listed.subject not in pictures:
            side = min(round(DETAIL * layout.em) + 16, 1200)
            pictures[listed.subject] = _coloured_by_bone(listed.subject, role, side)
    paragraphs = list(credits_of(settings))
    for warning in font_warnings(face, [settings.title, *pictures, *paragraphs]):
        job.warn(warning)
    pages = layout.pages(settings.title, pictures, paragraphs)
    folder.mkdir(exist_ok=True)
    for number, page in enumerate(pages):
        layout.draw(page).save(page_path(folder, number), compress_level=1)
    ems = [sum(line[0].width for row in page for line in row.lines) for page in pages]
    seconds = np.cumsum(np.array(ems) / READING + 1)
    shown = settings.until - settings.shown_from
    write_json(folder / TURNS, (settings.shown_from + shown * seconds[:-1] / seconds[-1]).tolist())
    if len(pages) > 1 and seconds[-1] > shown:
        job.warn(
            f"the end card's {len(pages)} pages take about {seconds[-1]:.0f} s to read, and are "
            f"shown for {shown:.1f} s. Make `duration` longer, or the credits and notes shorter"
        )


def credits_of(settings: CardSettings) -> Iterator[str]:
    """The card's paragraphs. Subjects with the same credit share one."""
    sources: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for each in settings.cast.values():
        sources[each.credit or each.source][each.subject] = None
    if "credits" in settings.show:
        yield from (f"{', '.join(subjects)}: {credit}" for credit, subjects in sources.items())
    for actor, regrades in settings.regrades.items():
        if regrades and "regrades" in settings.show:
            yield f"Retouched on {actor}: {'; '.join(map(_in_plain_words, regrades))}."
    yield from settings.notes


class CardLayout:
    def __init__(self, face: Typeface, size: tuple[int, int]) -> None:
        self._face, self._size = face, size
        self.em = TEXT_SIZE * min(size)
        self._width, self._height = (side - 2 * MARGIN * self.em for side in size)

    def pages(
        self, title: str, pictures: Mapping[str, Image.Image], paragraphs: Sequence[str]
    ) -> list[list[Row]]:
        """The fewest pages, with the largest pictures that those have room for."""
        whole = self._width / self.em / max(longest_word(self._face, title), 1e-9)
        heading = self._text(title, max(min(TITLE_SIZE, whole), 1), INK)
        legend = [self._text(LEGEND, 1, QUIET)] if pictures else []
        body = [self._text(paragraph, 1, INK) for paragraph in paragraphs]
        choices = (
            self._paged([heading, *self._gallery(pictures, height * self.em), *legend, *body])
            for height in PICTURE_HEIGHTS
        )
        return min(choices, key=len)

    def draw(self, page: Sequence[Row]) -> Image.Image:
        image = Image.new("RGB", self._size, PAPER)
        top = (self._size[1] - _height_of(page)) / 2
        for number, row in enumerate(page):
            top += row.space * bool(number)
            for picture, x, y in row.pictures:
                image.paste(picture, (round(x), round(top + y)), picture)
            for run, x, y, size, ink in row.lines:
                draw_run(image, run, (x, top + y), size, ink)
            top += row.height
        return image

    def _text(self, text: str, scale: float, ink: tuple[int, ...]) -> list[Row]:
        size, rows = scale * self.em, list[Row]()
        for run in wrap(self._face, text, min(self._width / size, LONGEST_LINE)):
            line = run, (self._size[0] - run.width * size) / 2, LEADING * size / 2, size, ink
            rows.append(Row(LEADING * size, 0 if rows else SPACE * self.em, [line]))
        return rows

    def _gallery(self, pictures: Mapping[str, Image.Image], height: float) -> Iterator[list[Row]]:
        """Rows of pictures, each over its name."""
        cells: list[tuple[Image.Image, list[GlyphRun], float]] = []
        for name, picture in pictures.items():
            scale = min(height / picture.height, 1.5 * height / picture.width)
            small = picture.resize([max(round(side * scale), 1) for side in picture.size])
            lines = wrap(self._face, name, max(NAME_WIDTH, small.width / self.em))
            width = max(small.width, *(line.width * self.em for line in lines)) + self.em
            if cells and sum(cell[2] for cell in cells) + width > self._width + self.em:
                yield [self._shelf(cells)]
                cells = []
            cells.append((small, lines, width))
        if cells:
            yield [self._shelf(cells)]

    def _shelf(self, cells: Sequence[tuple[Image.Image, list[GlyphRun], float]]) -> Row:
        foot, pitch = max(picture.height for picture, _, _ in cells), LEADING * self.em
        row = Row(foot + pitch * max(len(lines) for _, lines, _ in cells), SPACE * self.em)
        left = (self._size[0] - sum(width for _, _, width in cells)) / 2
        for picture, lines, width in cells:
            row.pictures.append(
                (picture, left + (width - picture.width) / 2, foot - picture.height)
            )
            for number, run in enumerate(lines):
                x, y = left + (width - run.width * self.em) / 2, foot + (number + 0.5) * pitch
                row.lines.append((run, x, y, self.em, INK))
            left += width
        return row

    def _paged(self, blocks: Iterable[list[Row]]) -> list[list[Row]]:
        """A block is divided only if it is longer than a page."""
        pages: list[list[Row]] = [[]]
        for block in blocks:
            for part in [block] if _height_of(block) <= self._height else [[row] for row in block]:
                if pages[-1] and _height_of(pages[-1] + part) > self._height:
                    pages.append([])
                pages[-1] += part
        return pages


def _height_of(rows: Sequence[Row]) -> float:
    return sum(row.height for row in rows) + sum(row.space for row in rows[1:])


def _coloured_by_bone(subject: str, role: Path, side: int) -> Image.Image:
    view = View(subject, int(read_json(role / ROLE_FACTS)["aliases"][MAIN_VIEW][1:]))
    weights = read_arrays(view.weights_path)["weights"]
    tile = blended_tile(read_png(view.picture_path), read_sheets(view.mesh_path), weights, side)
    image = Image.fromarray(tile)
    return image.crop(image.getbbox())


def _in_plain_words(regrade: Regrade) -> str:
    changes = ["brighter" if regrade.gain > 1 else "darker"] * (regrade.gain != 1)
    changes += ["more vivid" if regrade.saturation > 1 else "greyer"] * (regrade.saturation != 1)
    changes += ["tinted"] * (regrade.tint != (255, 255, 255))
    note = f" ({regrade.note})" if regrade.note else ""
    return f"{regrade.handle.replace('_', ' ')} {_listing(changes or ['unchanged'])}{note}"


def _listing(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
