"""Any footage: a video, an animation, a folder of pictures, one picture or layered art."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..geometry.arrays import Picture
from ..plumbing.errors import InputError
from .art.reading import read_flattened
from .info import DEFAULT_FPS, SourceInfo, even_times
from .listing import PICTURE_SUFFIXES, list_files
from .settings import is_art_file
from .stills import NotAPicture, describe_picture, open_image, read_animation, read_still
from .video import describe_video, read_video


def describe(path: Path, *, layered: bool = False) -> SourceInfo:
    """A folder's pictures are frames, unless it is `layered`."""
    if _is_art(path, layered):
        height, width, channels = read_flattened(path).shape
        return SourceInfo(width, height, channels == 4, DEFAULT_FPS, (0.0,))
    if path.is_dir():
        paths = list_files(path)
        height, width, channels = read_still(paths[0]).shape
        times = even_times(len(paths), DEFAULT_FPS)
        return SourceInfo(width, height, channels == 4, DEFAULT_FPS, times)
    return describe_picture(path) if _is_picture(path) else describe_video(path)


def read_pictures(
    path: Path, frames: Iterable[int] | None = None, *, layered: bool = False
) -> Iterator[tuple[int, Picture]]:
    """Yield these frames, or all, in ascending order and one at a time.

    A picture is RGB, or RGBA if any of it is transparent.
    """
    wanted = None if frames is None else sorted(frames)
    if _is_art(path, layered):
        return ((frame, read_flattened(path)) for frame in ([0] if wanted is None else wanted))
    if path.is_dir():
        return _read_folder(path, wanted)
    if _is_picture(path):
        return read_animation(path, range(describe(path).count) if wanted is None else wanted)
    return read_video(path, wanted)


def _is_art(path: Path, layered: bool) -> bool:
    return layered if path.is_dir() else is_art_file(path)


def _is_picture(path: Path) -> bool:
    if not path.is_file():
        raise InputError(
            f"{path.as_posix()} does not exist.\n"
            "  Name a video, a GIF, a picture or a folder of pictures."
        )
    try:
        with open_image(path):
            return True
    except NotAPicture:
        if path.suffix.lower() in PICTURE_SUFFIXES:
            raise
        return False


def _read_folder(folder: Path, frames: Sequence[int] | None) -> Iterator[tuple[int, Picture]]:
    paths = list_files(folder)
    height, width = read_still(paths[0]).shape[:2]
    for frame in range(len(paths)) if frames is None else frames:
        picture = read_still(paths[frame])
        if picture.shape[:2] != (height, width):
            raise InputError(
                f"{paths[frame].as_posix()} is {picture.shape[1]}x{picture.shape[0]}, but "
                f"{paths[0].name} is {width}x{height}.\n"
                "  A folder's pictures are one subject's frames: give them one size, or make "
                "each a subject of its own."
            )
        yield frame, picture
