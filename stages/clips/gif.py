"""A shot as a looping GIF."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from PIL import GifImagePlugin, Image

from ..geometry.arrays import Picture
from .settings import TRANSPARENT
from .shot import Shot

_BACKGROUND = 255  # its index in the palette
_PALETTE_FRAMES = 4
_PALETTE_PIXELS = 40_000
_LEAST_DELAY = 2  # hundredths of a second
_CLEAR_AFTER = 2  # the GIF disposal method


def write_gif(path: Path, shot: Shot, background: str) -> None:
    """One palette serves every frame, so that colours do not flicker."""
    colour = None if background == TRANSPARENT else tuple(bytes.fromhex(background))
    palette = _palette(shot, colour)
    options: dict[str, Any] = (
        {} if colour else {"transparency": _BACKGROUND, "disposal": _CLEAR_AFTER}
    )
    with path.open("wb") as file:
        for number, (indices, delay) in enumerate(_held(shot, palette, colour)):
            image = Image.frombytes("P", shot.size, indices)
            image.putpalette([*(palette.getpalette() or ()), *(colour or (0, 0, 0))])
            if number == 0:
                file.writelines(GifImagePlugin.getheader(image, info={"loop": 0})[0])
            file.writelines(GifImagePlugin.getdata(image, duration=10 * delay, **options))
        file.write(b";")


def _held(
    shot: Shot, palette: Image.Image, colour: tuple[int, ...] | None
) -> Iterator[tuple[bytes, int]]:
    """Yield each distinct frame with its delay. Rounding carries over, so the speed is right."""
    shown = elapsed = 0
    for indices, repeats in groupby(_indexed(frame, palette, colour) for frame in shot.frames()):
        shown += sum(1 for _ in repeats)
        delay = max(round(100 * shown * shot.frame_seconds) - elapsed, _LEAST_DELAY)
        elapsed += delay
        yield indices, delay


def _palette(shot: Shot, colour: tuple[int, ...] | None) -> Image.Image:
    frames = shot.frames(every=-(-len(shot.times) // _PALETTE_FRAMES))
    pixels = np.concatenate(
        [np.zeros((1, 3), np.uint8), *(_on(f, colour)[f[..., 3] > 0] for f in frames)]
    )
    sample = Image.fromarray(pixels[None, :: len(pixels) // _PALETTE_PIXELS + 1])
    palette = sample.quantize(_BACKGROUND)
    entries = palette.getpalette() or []
    palette.putpalette((entries * _BACKGROUND)[: 3 * _BACKGROUND])
    return palette


def _indexed(frame: Picture, palette: Image.Image, colour: tuple[int, ...] | None) -> bytes:
    flat = Image.fromarray(_on(frame, colour)).quantize(palette=palette, dither=Image.Dither.NONE)
    empty = frame[..., 3] < (1 if colour else 128)
    return np.where(empty, np.uint8(_BACKGROUND), np.asarray(flat)).tobytes()


def _on(frame: Picture, colour: tuple[int, ...] | None) -> Picture:
    if colour is None:
        return frame[..., :3]
    image = Image.fromarray(frame)
    flat = Image.new("RGB", image.size, colour)
    flat.paste(image, mask=image)
    return np.asarray(flat)
