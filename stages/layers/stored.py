"""A frame's folder of layers: layers.json, and each layer's picture and mask of seen pixels."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..model.layer import Layer
from ..plumbing.errors import Refusal
from ..plumbing.files import read_json, read_png, write_json, write_png, write_refusal

_INDEX = "layers.json"


def write_layers(folder: Path, layers: Sequence[Layer]) -> None:
    """Write layers, given from back to front."""
    folder.mkdir(exist_ok=True)
    for layer in layers:
        write_png(folder / f"{layer.name}.png", layer.image)
        write_png(folder / f"{layer.name}.seen.png", layer.seen * np.uint8(255))
    fields = ("name", "chain", "corner", "depth", "copy_of")
    entries = [{field: getattr(layer, field) for field in fields} for layer in layers]
    write_json(folder / _INDEX, {"layers": entries})


def write_refused_layers(folder: Path, refusal: Refusal) -> None:
    folder.mkdir(exist_ok=True)
    write_refusal(folder / _INDEX, refusal)


def is_layers_folder(path: Path) -> bool:
    return (path / _INDEX).is_file()


def read_layers(folder: Path) -> list[Layer]:
    """Return the layers from back to front. Raises the Refusal that the folder holds instead."""
    return [
        Layer(
            **{**entry, "corner": tuple(entry["corner"])},
            image=read_png(folder / f"{entry['name']}.png", "RGBA"),
            seen=read_png(folder / f"{entry['name']}.seen.png", "L") > 0,
        )
        for entry in read_json(folder / _INDEX)["layers"]
    ]
