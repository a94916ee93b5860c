"""Reproducible JSON, array and picture files, and the refusals that travel in them."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .errors import Refusal


def write_json(path: Path, data: Any) -> None:
    text = json.dumps(data, indent=1, ensure_ascii=False, allow_nan=False)
    path.write_text(text + "\n", encoding="utf-8", newline="\n")


def read_json(path: Path) -> Any:
    """Read a file that the build wrote. Raises the Refusal that it holds instead of data."""
    data = json.loads(path.read_bytes())
    if isinstance(data, dict) and "refusal" in data:
        raise Refusal(**data["refusal"])
    return data


def write_arrays(path: Path, **arrays: Any) -> None:
    np.savez(path, **arrays)


def read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """Read an .npz that the build wrote. Raises the Refusal that it holds instead of data."""
    with np.load(path) as arrays:
        if "refusal" in arrays:
            raise Refusal(*arrays["refusal"].tolist())
        return dict(arrays)


def write_refusal(path: Path, refusal: Refusal) -> None:
    """Write a refusal in place of a .json or .npz output."""
    if path.suffix == ".npz":
        write_arrays(path, refusal=np.array([refusal.stage, refusal.reason]))
    else:
        write_json(path, refusal.to_json())


def write_png(path: Path, pixels: NDArray[np.uint8]) -> None:
    """Write (h, w) grey, (h, w, 3) RGB or (h, w, 4) RGBA."""
    Image.fromarray(pixels).save(path, compress_level=3)


def read_png(path: Path, mode: str = "RGB") -> NDArray[np.uint8]:
    """Read a picture that the build wrote, as "L", "RGB" or "RGBA"."""
    with Image.open(path) as image:
        return np.array(image.convert(mode))
