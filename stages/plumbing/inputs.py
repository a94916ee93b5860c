"""Where a user's own files may not be: in the folders that the build writes to."""

import os
from pathlib import Path

from .paths import BUILD, PROOF


def misplaced(path: Path) -> str | None:
    """Return a complaint if this file, or one in this folder, is under build/ or proof/.

    Every spelling counts: absolute, with `..`, through a link, or in another case.
    """
    links = [path / entry.name for entry in _entries(path) if entry.is_symlink()]
    for file in (path, *links):
        real = Path(os.path.realpath(file))
        plain = Path(os.path.abspath(file))  # noqa: PTH100 - links are not to be followed
        for top in (BUILD, PROOF):
            if any(_same(top, place) for place in {real, *real.parents, *plain.parents}):
                return (
                    f"{file.as_posix()} is in {top}/, where the build replaces and removes files. "
                    "Move it to archive/, and name it there"
                )
    return None


def _entries(path: Path) -> list[os.DirEntry[str]]:
    return list(os.scandir(path)) if os.path.isdir(path) else []  # noqa: PTH112 - never raises


def _same(top: Path, place: Path) -> bool:
    try:
        return top.samefile(place)
    except OSError:
        return place == top.absolute()
