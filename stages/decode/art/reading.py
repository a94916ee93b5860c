"""Open layered art of any format, with damage reported as the user's error."""

import importlib
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from PIL import Image

from ...geometry.arrays import Picture
from ...plumbing.errors import InputError
from ..info import too_large
from ..settings import ART_FORMATS
from ..stills import DAMAGE, drop_opaque_alpha
from .artwork import Artwork, Unlayerable
from .pictures import read_folder


def read_artwork(path: Path) -> Artwork:
    """Return a file's or a folder's layers. Raises Unlayerable if they are not all pixels."""
    if path.is_dir():
        return read_folder(path)
    with _format_of(path) as reader:
        artwork: Artwork = reader.read_layers(path)
    return artwork


def read_flattened(path: Path) -> Picture:
    """Return RGB or RGBA: the layers drawn together, or else the picture that the file carries."""
    try:
        return drop_opaque_alpha(read_artwork(path).flattened())
    except Unlayerable as reason:
        with _format_of(path) as reader:
            merged: Picture | None = reader.read_merged(path)
        if merged is None:
            raise InputError(
                f"{path.as_posix()} holds no flattened picture, and {reason}.\n"
                "  Merge that layer into plain pixels, or export a PNG."
            ) from None
        return merged


@contextmanager
def _format_of(path: Path) -> Iterator[ModuleType]:
    if not path.is_file():
        raise InputError(
            f"{path.as_posix()} does not exist. Paths start from the project's folder."
        )
    kind = ART_FORMATS[path.suffix.lower()]
    try:
        # psd-tools takes a while to import, so only a PSD pays for it.
        yield importlib.import_module(f"{__package__}.{kind}")
    except Image.DecompressionBombError:
        raise too_large(path) from None
    except (*DAMAGE, KeyError, AssertionError, zipfile.BadZipFile, zlib.error) as error:
        reason = str(error)[:100] or "it is cut short"
        raise InputError(
            f"{path.as_posix()} cannot be read as {kind.upper()} ({reason}).\n"
            "  Save it again from your painting program, or export a PNG."
        ) from None
