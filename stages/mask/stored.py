"""The build's mask files, and the refusals that travel in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from ..plumbing.errors import Refusal
from ..plumbing.files import write_png

Coverage = NDArray[np.uint8]  # (height, width); 255 is all subject
SOLID = 128


@dataclass(frozen=True)
class CleaningNote:
    """A change made to a mask. A routine one is for the proof page; the others are warnings."""

    text: str
    routine: bool = True


def write_mask(path: Path, mask: Coverage, notes: Sequence[CleaningNote] = ()) -> None:
    if not notes:
        write_png(path, mask)
        return
    text = PngInfo()
    text.add_itxt("cleaning", "\n".join(note.text for note in notes))
    Image.fromarray(mask).save(path, pnginfo=text)


def read_cleaning(path: Path) -> list[str]:
    """Return what cleaning did to a frame's mask.png, a line for each change."""
    with Image.open(path) as image:
        return str(image.info.get("cleaning", "")).splitlines()


def read_mask(path: Path) -> Coverage:
    """Read a frame's mask.png. Raises the Refusal that it holds instead of a subject."""
    with Image.open(path) as image:
        if "refusal" in image.info:
            raise Refusal("mask", str(image.info["refusal"]))
        return np.array(image.convert("L"))


def write_refused_mask(path: Path, shape: tuple[int, int], refusal: Refusal) -> None:
    """Write an empty mask that says why it is empty."""
    text = PngInfo()
    text.add_itxt("refusal", refusal.reason)
    Image.new("L", shape[::-1]).save(path, pnginfo=text)
