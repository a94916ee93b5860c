"""Digests of files, remembered for as long as a file's `stat` shows that it has not changed."""

import hashlib
import os
import stat
import time
from pathlib import Path

ABSENT = "absent"
# A file younger than this could change again without its clock ticking, on a coarse file system.
SETTLED_NS = 2_000_000_000


def digest_text(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:24]


def digest_file(path: str | Path) -> str:
    with open(path, "rb") as file:  # noqa: PTH123
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]


class Digests:
    def __init__(self, known: dict[str, list[str]]) -> None:
        self.known = known  # path: [signature, digest]
        self.changed = False

    def of(self, path: str) -> str:
        """The digest of a file, or of the visible files directly inside a folder."""
        status = _status(path)
        if status is None:
            return ABSENT
        if stat.S_ISDIR(status.st_mode):
            return digest_text(str([(Path(file).name, self.of(file)) for file in _files_in(path)]))
        if not stat.S_ISREG(status.st_mode):
            return ABSENT  # a pipe or a device may never end
        entry = self.known.get(path)
        if entry and entry[0] == _signature(status):
            return entry[1]
        digest = digest_file(path)
        if time.time_ns() - status.st_ctime_ns > SETTLED_NS:
            self.known[path] = [_signature(status), digest]
            self.changed = True
        return digest

    def remember(self, path: str, digest: str) -> None:
        """Record a file that the build has just put in place."""
        self.known[path] = [fingerprint(path), digest]
        self.changed = True


def fingerprint(path: str) -> str:
    """Changes whenever the file or folder is written, even with the bytes that it had before."""
    status = _status(path)
    if status is None:
        return ABSENT
    if stat.S_ISDIR(status.st_mode):
        return str([(file, fingerprint(file)) for file in _files_in(path)])
    return _signature(status)


def _status(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)  # noqa: PTH116 - a Path for each of many thousand files is slow
    except OSError:
        return None


def _signature(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def _files_in(folder: str) -> list[str]:
    with os.scandir(folder) as entries:
        return sorted(e.path for e in entries if e.is_file() and not e.name.startswith("."))
