"""The files of a folder, in the order that a person would number them."""

import re
import unicodedata
from collections.abc import Collection
from pathlib import Path

from ..plumbing.errors import InputError
from .foreign import refuse_foreign
from .info import check_count

PICTURE_FORMATS = {
    "PNG": (".png", ".apng"),
    "JPEG": (".jpg", ".jpeg", ".jpe", ".jfif"),
    "WEBP": (".webp",),
    "TIFF": (".tif", ".tiff"),
    "GIF": (".gif",),
    "BMP": (".bmp",),
    "AVIF": (".avif",),
    "PPM": (".ppm", ".pgm", ".pbm"),
    "TGA": (".tga",),
    "HEIF": (".heic", ".heif", ".hif"),
}
PICTURE_SUFFIXES = {".svg", ".svgz"}.union(*PICTURE_FORMATS.values())


def plain_name(name: str) -> str:
    """Return a name as it compares across systems: macOS stores accents decomposed."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def natural_key(name: str) -> tuple[list[int | str], str]:
    """Sort numbers by value.

    >>> sorted(["dog_10.png", "Dog_2.PNG"], key=natural_key)
    ['Dog_2.PNG', 'dog_10.png']
    """
    parts = re.split(r"(\d{1,18})", plain_name(Path(name).stem))
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def list_files(folder: Path, suffixes: Collection[str] = PICTURE_SUFFIXES) -> list[Path]:
    """Return the folder's visible files of these kinds, in natural order. There is at least one."""
    paths = []
    for path in folder.iterdir():
        if path.suffix.lower() in suffixes and not path.name.startswith(".") and not path.is_dir():
            paths.append(path)
            check_count(folder, len(paths))
    if not paths:
        for other in sorted(folder.iterdir()):
            if other.is_file() and not other.name.startswith(".") and ".png" in suffixes:
                refuse_foreign(other)
        raise InputError(
            f"{folder.as_posix()} holds no {', '.join(sorted(suffixes))} files.\n"
            "  Name the folder that holds the files themselves, or one file."
        )
    return sorted(paths, key=lambda path: natural_key(path.name))
