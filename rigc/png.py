"""What a PNG's header tells, without decoding it: a build imports no image library."""

import struct
from dataclasses import dataclass
from pathlib import Path

from .errors import RigcError
from .files import read_bytes

MAX_IMAGE_SIDE = 16384
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
PNG_ALPHA_TYPES = (4, 6)


@dataclass(frozen=True)
class PngHeader:
    width: int
    height: int
    has_alpha: bool


def read_png_header(path: Path) -> PngHeader:
    """Read a PNG's size and whether it can be transparent, without decoding it."""
    data = read_bytes(path)
    if data[:8] != PNG_SIGNATURE or data[12:16] != b"IHDR" or b"IEND" not in data:
        raise RigcError(f"{path}: not a whole PNG file. Export the picture again, as PNG.")
    width, height, _, colour_type = struct.unpack(">IIBB", data[16:26].ljust(10, b"\0"))
    if not (0 < width <= MAX_IMAGE_SIDE and 0 < height <= MAX_IMAGE_SIDE):
        raise RigcError(
            f"{path}: the picture is {width}x{height}; a side must be 1 to {MAX_IMAGE_SIDE} "
            "pixels. Scale it."
        )
    return PngHeader(width, height, colour_type in PNG_ALPHA_TYPES or _has_transparency(data))


def _has_transparency(png: bytes) -> bool:
    at = len(PNG_SIGNATURE)
    while at + 8 <= len(png):
        length, kind = struct.unpack_from(">I4s", png, at)
        if kind in (b"tRNS", b"IDAT"):
            return bool(kind == b"tRNS")
        at += length + 12
    return False
