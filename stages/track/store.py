"""Sightings kept on disk, so that an interrupted or corrected track repeats no frame."""

import hashlib
import os
import zipfile
import zlib
from dataclasses import astuple
from pathlib import Path

import numpy as np

from .follow import Glance
from .glimpse import Memory
from .window import Window

# Unused sightings that are kept, newest first, so that undoing a prompt costs nothing.
SPARE = 500


def chain_key(*parts: bytes) -> bytes:
    """Digest everything that a result depends on, the key of the frame before included."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(len(part).to_bytes(8) + part)
    return digest.digest()


class Store:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.used: set[Path] = set()

    def load(self, key: bytes, shape: tuple[int, int]) -> Glance | None:
        path = self._path(key)
        try:
            with path.open("rb") as file, np.load(file) as stored:
                mask = np.unpackbits(stored["mask"], count=shape[0] * shape[1]).reshape(shape) > 0
                memory = Memory(stored["features"], stored["pointer"])
                sighting = Glance(mask, Window(*stored["window"].tolist()), memory)
        except (OSError, ValueError, EOFError, KeyError, zipfile.BadZipFile, zlib.error):
            # Missing, or cut short by an interruption: the archive's checksums tell.
            return None
        os.utime(path)
        return sighting

    def save(self, key: bytes, sighting: Glance) -> None:
        np.savez_compressed(
            self._path(key),
            mask=np.packbits(sighting.mask),
            window=astuple(sighting.window),
            features=sighting.memory.features,
            pointer=sighting.memory.pointer,
        )

    def prune(self) -> None:
        unused = set(self.folder.glob("*.npz")) - self.used
        for path in sorted(unused, key=lambda path: -path.stat().st_mtime_ns)[SPARE:]:
            path.unlink()

    def _path(self, key: bytes) -> Path:
        path = self.folder / f"{key[:16].hex()}.npz"
        self.used.add(path)
        return path
