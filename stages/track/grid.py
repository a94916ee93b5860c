"""A frame with its pixel coordinates, to read a prompt from."""

import itertools

import numpy as np
from PIL import Image, ImageDraw

from ..decode.source import read_pictures
from ..geometry.arrays import Picture
from ..lettering.lines import write_label
from ..plumbing.files import write_png
from ..plumbing.step import Job
from .settings import GridSettings

SHOWN_SIDE = 1200
BORDER = 48
MAX_LINES = 20
TEXT_SIZE = 15


def write_grid(job: Job[GridSettings]) -> None:
    [(frame, picture)] = read_pictures(job.input("source"), [job.settings.frame])
    write_png(job.output("grid"), draw_grid(picture, frame))


def draw_grid(picture: Picture, frame: int) -> Picture:
    """Return the picture at a readable size, ruled and numbered in its own pixels."""
    height, width = picture.shape[:2]
    scale = SHOWN_SIDE / max(width, height)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    shown = Image.fromarray(picture).convert("RGBA").resize(size)
    sheet = Image.new("RGB", (size[0] + 2 * BORDER, size[1] + 2 * BORDER), "white")
    sheet.paste(shown, (BORDER, BORDER), shown)
    draw = ImageDraw.Draw(sheet, "RGBA")
    step = _spacing(max(width, height))
    for x in range(0, width, step):
        at = BORDER + round(x * scale)
        _rule(draw, (at, BORDER - 6), (at, BORDER + size[1]))
        write_label(sheet, (at, BORDER - 15), str(x), TEXT_SIZE, "black", align=0.5)
    for y in range(0, height, step):
        at = BORDER + round(y * scale)
        _rule(draw, (BORDER - 6, at), (BORDER + size[0], at))
        write_label(sheet, (BORDER - 8, at), str(y), TEXT_SIZE, "black", align=1)
    caption = f"frame: {frame} · {width}x{height} px · box: [left, top, right, bottom]"
    write_label(sheet, (BORDER, size[1] + 1.5 * BORDER), caption, TEXT_SIZE, "black", room=size[0])
    return np.array(sheet)


def _spacing(length: int) -> int:
    steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    return next(step for step in steps if length <= MAX_LINES * step)


def _rule(draw: ImageDraw.ImageDraw, start: tuple[int, int], end: tuple[int, int]) -> None:
    """A dark line beside a light one shows on any picture."""
    draw.line([start, end], (0, 0, 0, 130))
    draw.line([(start[0] + 1, start[1] + 1), (end[0] + 1, end[1] + 1)], (255, 255, 255, 130))
