"""Which frames an earlier run decoded, so that adding a frame does not decode the rest again."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

import av
import cv2
import PIL


class Ledger:
    """The digests of the frames written from one source by one version of the code."""

    def __init__(self, folder: Path, source: Path, layered: bool) -> None:
        self._path = folder / "frames.json"
        root = source if source.is_dir() else source.parent
        files = sorted(filter(Path.is_file, source.rglob("*"))) if source.is_dir() else [source]
        facts = [
            [(file.relative_to(root).as_posix(), _digest(file)) for file in files],
            [_digest(file) for file in sorted(Path(__file__).parent.rglob("*.py"))],
            [av.__version__, cv2.__version__, PIL.__version__, layered],
        ]
        self._key = hashlib.sha256(json.dumps(facts).encode()).hexdigest()
        self._digests: dict[str, str] = {}
        with suppress(FileNotFoundError, ValueError):
            self._digests = json.loads(self._path.read_bytes()).get(self._key, {})

    def holds(self, frame: int, path: Path) -> bool:
        """Whether this file is the frame, as it was written."""
        return path.is_file() and self._digests.get(str(frame)) == _digest(path)

    def record(self, paths: dict[int, Path]) -> None:
        digests = {frame: _digest(path) for frame, path in paths.items()}
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.write_text(json.dumps({self._key: digests}), encoding="utf-8")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
