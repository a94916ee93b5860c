"""The end card: the heat maps that the film is skinned with, its sources, and every regrade."""

import math
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageDraw

from ...heat.draw import heat_tiles
from ...mesh.stored import read_sheets
from ...model.anatomy import Anatomy
from ...plumbing.files import read_arrays, read_json, read_png
from ...plumbing.paths import View
from ...plumbing.step import Job
from ..layout import ROLE_FACTS
from ..score.timeline import MAIN_VIEW
from .settings import CardSettings
from .text import font_at, legible, wrapped

PAPER, INK, QUIET = (14, 15, 24), (244, 232, 208), (168, 168, 184)
# In picture heights.
MARGIN, GAP = 0.05, 0.008
TITLE_SIZE, TEXT_SIZE, LABEL_SIZE = 0.058, 0.026, 0.018
LEADING = 1.4
MOST_TEXT = 0.45

Box = tuple[float, float, float, float]  # left, top, width, height


def write_card(job: Job[CardSettings]) -> None:
    settings = job.settings
    width, height = settings.format.pixels
    card = _Card(width, height, job.input("font") if "font" in job.inputs else None)
    top = card.write_title(settings.title)
    bottom = card.write_small_print(list(_small_print(settings)))
    views: dict[View, None] = {}
    for listed, role in zip(settings.cast.values(), job.input_list("roles"), strict=True):
        label = read_json(role / ROLE_FACTS)["aliases"][MAIN_VIEW]
        views[View(listed.subject, int(label[1:]))] = None
    share = (width - card.margin) / max(len(views), 1)
    for number, view in enumerate(views):
        box = (card.margin + number * share, top, share - card.margin, bottom - top)
        card.draw_heat(view, box)
    card.image.save(job.output("card"), compress_level=3)


def _small_print(settings: CardSettings) -> Iterator[str]:
    sources = {each.subject: each.credit or each.source for each in settings.cast.values()}
    yield from (f"{subject}: {credit}" for subject, credit in sources.items())
    regrades = [
        f"Regraded under the weight of {actor}'s {handle}: {what}"
        for actor, listed in settings.cast.items()
        for handle, what in listed.regrades
    ]
    yield from regrades or ["No found pixel was regraded."]
    yield from settings.notes


class _Card:
    def __init__(self, width: int, height: int, font: Path | None) -> None:
        self.image = Image.new("RGB", (width, height), PAPER)
        self._pen, self._font = ImageDraw.Draw(self.image), font
        self._unit = min(height, width / 1.3)
        self.margin = MARGIN * self._unit

    def write_title(self, title: str) -> float:
        """Return where the space under it starts."""
        top, size = self.margin, TITLE_SIZE * self._unit
        for line in self._lines([title], size):
            self._write(line, (self.image.width / 2, top), size, INK)
            top += LEADING * size
        return top

    def write_small_print(self, paragraphs: list[str]) -> float:
        """Return where the space above it ends. Long text is set smaller, so that it fits."""
        size = TEXT_SIZE * self._unit
        while len(lines := self._lines(paragraphs, size)) * LEADING * size > (
            MOST_TEXT * self.image.height
        ):
            size *= 0.9
        top = self.image.height - self.margin * 0.7 - len(lines) * LEADING * size
        for number, line in enumerate(lines):
            self._write(line, (self.image.width / 2, top + number * LEADING * size), size, QUIET)
        return top - self.margin / 3

    def draw_heat(self, view: View, box: Box) -> None:
        left, top, width, height = box
        heading, label = TEXT_SIZE * self._unit, LABEL_SIZE * self._unit
        text = f"{view.subject} {view.label}: the weight of each handle"
        self._write(text, (left + width / 2, top), heading, INK)
        top, height = top + 1.7 * heading, height - 1.7 * heading
        names = [handle.name for handle in Anatomy.from_json(read_json(view.handles_path)).handles]
        weights, mesh = (
            read_arrays(view.weights_path)["weights"],
            read_sheets(view.mesh_path),
        )
        tiles = heat_tiles(read_png(view.picture_path), mesh, weights, round(self._unit / 3) + 16)
        gap, caption = GAP * self._unit, LEADING * label
        tall, wide = tiles[0].shape[:2]

        def scale(columns: int) -> float:
            rows = math.ceil(len(tiles) / columns)
            return min((width / columns - gap) / wide, (height / rows - gap - caption) / tall)

        columns = max(range(1, len(tiles) + 1), key=scale)
        size = (max(int(wide * scale(columns)), 1), max(int(tall * scale(columns)), 1))
        left += (width - columns * (size[0] + gap) + gap) / 2
        for number, (name, tile) in enumerate(zip(names, tiles, strict=True)):
            row, column = divmod(number, columns)
            x, y = left + column * (size[0] + gap), top + row * (size[1] + gap + caption)
            self.image.paste(Image.fromarray(tile).resize(size), (round(x), round(y)))
            fitted = label * min(size[0] / font_at(self._font, label).getlength(name), 1)
            self._write(name.replace("_", " "), (x + size[0] / 2, y + size[1] + 1), fitted, QUIET)

    def _lines(self, paragraphs: list[str], size: float) -> list[str]:
        font, room = font_at(self._font, size), self.image.width - 2 * self.margin
        return [line for text in paragraphs for line in wrapped(text, font, room)]

    def _write(self, text: str, at: tuple[float, float], size: float, ink: tuple[int, ...]) -> None:
        font = font_at(self._font, size)
        self._pen.text(at, legible(text, font), ink, font, anchor="ma")
