"""The append-only ledger: one vote a line, safe against a crash and against other writers."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import RigcError, UsageError
from ..files import read_bytes
from ..spine import Json
from ..strict_json import parse_json
from .manifest import VOTE_SPEC

LOCK_SECONDS = 30


class Ledger:
    """A ledger as it stands while its lock is held."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._content = read_bytes(path) if path.exists() else b""
        *lines, last = self._content.split(b"\n")
        # A vote is reported only once its whole line is on disk, so a cut-off one never counted.
        self.torn = last if _is_torn(last) else b""
        self.votes = [
            _read_vote(line, f"{path}: line {number}")
            for number, line in enumerate([*lines, last.removeprefix(self.torn)], 1)
            if line.strip()
        ]

    @property
    def torn_path(self) -> Path:
        return self.path.with_name(self.path.name + ".torn")

    def append(self, vote: Json) -> None:
        kept = self._content.removesuffix(self.torn)
        if self.torn:
            _append(self.torn_path, self.torn + b"\n")
            os.truncate(self.path, len(kept))
        line = json.dumps(vote, ensure_ascii=False, separators=(",", ":")) + "\n"
        gap = b"\n" if kept and not kept.endswith(b"\n") else b""
        _append(self.path, gap + line.encode("utf-8", "backslashreplace"))


@contextmanager
def open_ledger(path: Path) -> Iterator[Ledger]:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(f"{path.resolve()}.lock", timeout=LOCK_SECONDS):
            try:
                ledger = Ledger(path)
            except RigcError as error:
                raise UsageError(f"{error} Mend the ledger, or name another.") from None
            yield ledger
    except Timeout:
        raise UsageError(
            f"{path}: another writer has held it for {LOCK_SECONDS} s. Try again."
        ) from None


def _is_torn(line: bytes) -> bool:
    try:
        parse_json(line, "")
    except RigcError:
        return line.startswith((b"{", b"\0"))
    return False


def _read_vote(line: bytes, place: str) -> Json:
    vote = parse_json(line, place)
    if not (
        type(vote) is dict and vote.get("spec") == VOTE_SPEC and type(vote.get("ballot")) is str
    ):
        raise RigcError(f"{place}: not a {VOTE_SPEC} vote.")
    return vote


def _append(path: Path, content: bytes) -> None:
    with path.open("ab") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
