"""The build's mask files, and the refusals that travel in them."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from ..plumbing.errors import Refusal
from ..plumbing.files import write_png as write_mask

__all__ = ["SOLID", "Coverage", "read_mask", "write_mask", "write_refused_mask"]

Coverage = NDArray[np.uint8]  # (height, width); 255 is all subject
SOLID = 128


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
