"""Putting staged files in place and removing old ones, while destroying only what we wrote."""

import contextlib
import errno
import itertools
import os
import shutil
import sys
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from ..plumbing.paths import BUILD, KEPT, PROOF
from .digests import digest_file
from .plan import Plan
from .receipts import Receipts
from .state import cache_folder


class Outputs:
    """A file is ours if a receipt holds its digest. Any other in our way goes to build/kept/."""

    def __init__(self, receipts: Receipts) -> None:
        self.kept = 0
        self._receipts = receipts

    def make_way(self, files: Mapping[str, str]) -> dict[str, str]:
        """Clear the way for files with these digests. Returns ours that they will replace."""
        replaced = {}
        for file, new in files.items():
            path = Path(file)
            for folder in path.parents[:-2]:
                if folder.is_file():
                    self._keep(folder)
            if not os.path.lexists(path):
                continue
            digest = _digest(path)
            if digest != new and self._is_ours(file, digest):
                replaced[file] = digest
            elif digest != new:
                self._keep(path)
        return replaced

    def place(self, staging: Path, files: Iterable[str]) -> None:
        for file in files:
            path = Path(file)
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                (staging / file).replace(path)
            except OSError as error:
                if error.errno != errno.EXDEV:
                    raise
                # Only a rename is atomic, and a rename stays on one disk.
                shutil.copyfile(staging / file, _draft(path))
                _draft(path).replace(path)

    def remove(self, files: Iterable[str], leaving: Collection[str]) -> None:
        """Remove files that only these steps lay claim to, and the folders that this empties."""
        others = []
        paths = [
            Path(file)
            for file in files
            if all(name in leaving for name in self._receipts.claims(file))
            and _is_inside(Path(file))
        ]
        for path in paths:
            if _draft(path).is_file():
                _draft(path).unlink()
            if path.is_file() and self._is_ours(path.as_posix(), _digest(path)):
                path.unlink()
            elif path.is_file():
                others.append(path)
        for path in others:  # last, since on a full disk the removals make room for this
            self._keep(path)
        for path in paths:
            with contextlib.suppress(OSError):
                for folder in path.parents[:-1]:
                    folder.rmdir()

    def discard(self, names: list[str]) -> None:
        """Remove all that these steps wrote, and their receipts."""
        for name in names:
            shutil.rmtree(cache_folder(name), ignore_errors=True)
        self.remove([file for name in names for file in self._receipts[name].files], set(names))
        self._receipts.drop(names)

    def discard_orphans(self, plan: Plan) -> None:
        """Remove the outputs of steps no longer in the project, and those that a step gave up."""
        gone = [receipt for name, receipt in self._receipts.items() if name not in plan.nodes]
        # A step made on request, such as a still, is kept while all that it read is still made.
        self.discard(
            [
                receipt.name
                for receipt in gone
                if receipt.by_default
                or not all(plan.producer(p) for p in receipt.inputs if p.startswith(f"{BUILD}/"))
            ]
        )
        for name, receipt in list(self._receipts.items()):
            node = plan.nodes.get(name)
            given_up = {file for file in receipt.files if node and plan.producer(file) is not node}
            if given_up:
                self.remove(sorted(given_up), [name])
                # The paths are no longer ours, and the step is stale even if it gets them back.
                outputs = {f: d for f, d in receipt.outputs.items() if f not in given_up}
                replaced = {f: d for f, d in receipt.replaced.items() if f not in given_up}
                self._receipts.record(
                    replace(receipt, outputs=outputs, replaced=replaced, wiring="")
                )

    def _is_ours(self, file: str, digest: str) -> bool:
        claims = self._receipts.claims(file).values()
        return any(digest in (r.outputs.get(file), r.replaced.get(file)) for r in claims)

    def _keep(self, path: Path) -> None:
        place = _free_place(path)
        place.parent.mkdir(parents=True, exist_ok=True)
        sys.stdout.write(  # first, so that no kill can leave the move unannounced
            f"Keeping {path.as_posix()} as {place.as_posix()}: it is not what the build wrote.\n"
        )
        sys.stdout.flush()
        shutil.move(path, place)
        self.kept += 1


def _digest(path: Path) -> str:
    """Read afresh, since a cache's mistake would cost a file. Empty for what is no file."""
    return digest_file(path) if path.is_file() else ""


def _draft(path: Path) -> Path:
    return path.with_name(f".{path.name}.draft")


def _is_inside(path: Path) -> bool:
    """Whether a path is under build/ or proof/, and not through a link that leads away."""
    top = Path(*path.parts[:1])
    return top in (BUILD, PROOF) and path.resolve() == top.resolve().joinpath(*path.parts[1:])


def _free_place(path: Path) -> Path:
    """The same path under build/kept/, with a number on any part that is taken."""
    place = KEPT
    for depth, part in enumerate(map(Path, path.parts), 1):
        numbered = (f"{part.stem}.{number}{part.suffix}" for number in itertools.count(2))
        options = (place / name for name in itertools.chain([part.name], numbered))
        inner = depth < len(path.parts)
        place = next(p for p in options if not os.path.lexists(p) or (inner and p.is_dir()))
    return place
