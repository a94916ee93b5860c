"""Pictures as layers: a folder of them, or the members of a zip file."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image

from ...geometry.arrays import Picture
from ...plumbing.errors import InputError
from ..info import MAX_PIXELS, check_size, too_large
from ..listing import list_files, plain_name
from ..stills import read_still, to_picture
from .artwork import ArtLayer, Artwork, artwork_of

_MAX_XML = 20_000_000  # bytes
# Unnumbered files are stacked by these words in their names. The body is at 0.
_DEPTHS = {"background": -3, "far": -2, "tail": -1, "body": 0, "torso": 0, "trunk": 0, "near": 2}


def with_alpha(picture: Picture) -> Picture:
    if picture.shape[2] == 4:
        return picture
    return np.dstack([picture, np.full(picture.shape[:2], 255, np.uint8)])


def read_folder(folder: Path) -> Artwork:
    """Stack a folder's pictures: from the back in the order of their numbers, or else by name."""
    paths = list_files(folder)
    if not all(re.search(r"\d", path.stem) for path in paths):
        paths.sort(key=_depth)
    height, width = read_still(paths[0]).shape[:2]

    def stack() -> Iterator[ArtLayer]:
        for path in paths:
            picture = with_alpha(read_still(path))
            if picture.shape[:2] != (height, width):
                raise InputError(
                    f"{path.as_posix()} is {picture.shape[1]}x{picture.shape[0]}, but "
                    f"{paths[0].name} is {width}x{height}, so their places are unknown.\n"
                    "  Export every layer at the size of the canvas, untrimmed."
                )
            yield ArtLayer((path.stem,), picture, (0, 0))

    return artwork_of(folder, width, height, stack())


def _depth(path: Path) -> int:
    words = re.findall(r"[a-z]+", plain_name(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", path.stem)))
    return next((depth for word, depth in _DEPTHS.items() if word in words), 1)


def member(path: Path, archive: zipfile.ZipFile, name: str, most: int = 8 * MAX_PIXELS) -> bytes:
    if archive.getinfo(name).file_size > most:
        raise too_large(path)
    return archive.read(name)


def member_xml(path: Path, archive: zipfile.ZipFile, name: str) -> ElementTree.Element:
    return ElementTree.fromstring(member(path, archive, name, _MAX_XML))


def member_picture(path: Path, archive: zipfile.ZipFile, name: str) -> Image.Image:
    image = Image.open(io.BytesIO(member(path, archive, name)), formats=["PNG"])
    check_size(path, *image.size)
    return image


def read_merged(path: Path) -> Picture | None:
    """Return the flattened picture that ORA and KRA files both carry."""
    with zipfile.ZipFile(path) as archive:
        if "mergedimage.png" not in archive.namelist():
            return None
        return to_picture(member_picture(path, archive, "mergedimage.png"))
