"""The newest mask of every frame that a track has passed through, for the studio to show."""

from collections.abc import Container
from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin

from ..geometry.arrays import Mask


class LatestMasks:
    """Each is kept with the prompts of its frame, as `clicks.told` spells them."""

    def __init__(self, cache: Path) -> None:
        self._folder = cache / "latest"

    def load(self, frame: int) -> tuple[Mask, str] | None:
        try:
            with Image.open(self._folder / f"{frame}.png") as image:
                return np.array(image) > 0, image.info["told"]
        except OSError:
            return None

    def save(self, frame: int, mask: Mask, told: str) -> None:
        notes = PngImagePlugin.PngInfo()
        notes.add_text("told", told)
        self._folder.mkdir(parents=True, exist_ok=True)
        Image.fromarray(mask).save(self._folder / f"{frame}.png", pnginfo=notes, compress_level=1)

    def keep_only(self, frames: Container[int]) -> None:
        for path in self._folder.glob("*.png"):
            if int(path.stem) not in frames:
                path.unlink()
