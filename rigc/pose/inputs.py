"""Reading the frame and the folder of parts, within limits. Any fault is a usage error."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import RigcError, UsageError
from ..files import is_file
from ..pictures import Pixels, read_picture
from ..png import read_png_header
from .frame import Frame, read_frame

MAX_PIXELS = 4096 * 4096  # of a frame, and of all the parts together
MIN_SIDE = 2
MAX_PARTS = 256


@dataclass(frozen=True)
class PartFile:
    path: Path
    pixels: Pixels | None
    problem: str | None = None


def read_frame_file(path: Path) -> Frame:
    try:
        pixels = read_picture(path, upright=True, max_pixels=MAX_PIXELS)
    except RigcError as error:
        raise UsageError(str(error)) from None
    if min(pixels.shape[:2]) < MIN_SIDE:
        raise UsageError(f"{path}: a frame must be at least {MIN_SIDE} pixels each way.")
    return read_frame(pixels)


def read_part_files(folder: Path, frames: Sequence[Path]) -> list[PartFile]:
    """Read every PNG in name order, except the frames and hidden files."""
    if not folder.is_dir():
        raise UsageError(f"{folder}: no such directory. Give --images the folder of the parts.")
    paths = [
        path
        for path in sorted(folder.resolve().iterdir(), key=lambda path: path.name)
        if path.suffix.lower() == ".png" and not path.name.startswith(".") and is_file(path)
        if not any(path.samefile(frame) for frame in frames)
    ]
    if not 0 < len(paths) <= MAX_PARTS:
        raise UsageError(
            f"{folder}: holds {len(paths)} .png files besides the frame; it needs 1 to "
            f"{MAX_PARTS}. Give --images a folder of just the parts."
        )
    if (total := sum(map(_pixel_count, paths))) > MAX_PIXELS:
        raise UsageError(
            f"{folder}: the parts have {total:,} pixels; the limit is {MAX_PIXELS:,}. "
            "Trim them, or scale them down."
        )
    return [_read_part(path) for path in paths]


def _pixel_count(path: Path) -> int:
    try:
        header = read_png_header(path)
    except RigcError:
        return 0
    return header.width * header.height


def _read_part(path: Path) -> PartFile:
    try:
        read_png_header(path)
        return PartFile(path, read_picture(path))
    except RigcError as error:
        return PartFile(path, None, str(error))
