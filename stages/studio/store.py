"""pipeline.yaml as the studio holds it: checked edits, saved at once, with undo and redo."""

import hashlib
import os
import shutil
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from yaml import YAMLError as NotYaml

from ..graph.planning import PIPELINE, read_pipeline
from ..pipeline.settings import Pipeline, SubjectSettings
from ..plumbing.errors import InputError
from ..settings.document import MAX_BYTES, Document
from ..settings.yaml_tree import YamlError, read_tree
from .yaml_edit import Change, edited

ARCHIVE = Path("archive")
MAX_UNDO = 500


class Conflict(InputError):
    """The edit was made to a version of the file that is gone."""


@dataclass(frozen=True)
class Version:
    label: str  # of the edit that lies between this version and the one on disk
    source: bytes


class ProjectStore:
    """Painted files are named by their contents and never rewritten, so the YAML is all of undo."""

    def __init__(self) -> None:
        self.pipeline: Pipeline | None = None  # the last that could be read
        self.error: str | None = None
        self.undos: list[Version] = []
        self.redos: list[Version] = []
        self._source = b""
        self._run = ("", "")  # the run and label of the edit that made the file as it is
        self._lock = threading.RLock()
        self.refresh()

    @property
    def revision(self) -> str:
        return hashlib.sha256(self._source).hexdigest()[:16]

    @property
    def subjects(self) -> dict[str, SubjectSettings]:
        return self.pipeline.subjects if self.pipeline else {}

    @property
    def may_fetch_models(self) -> bool:
        """Whether the project leaves the choice of joint model to Foundrig."""
        if self.pipeline or self.error or not self._source:
            return not self.pipeline or self.pipeline.joint_model == "auto"
        return bool(read_tree(self._source).plain().get("joint_model", "auto") == "auto")

    def subject(self, name: str) -> SubjectSettings:
        if name not in self.subjects:
            raise InputError(f'pipeline.yaml has no subject "{name}". Choose another')
        return self.subjects[name]

    def refresh(self) -> bool:
        """Take in an edit made elsewhere, and return whether there was one.

        It ends the history, since going back past it would overwrite it.
        """
        with self._lock:
            if (source := _on_disk()) == self._source:
                return False
            self.undos, self.redos = [], []
            self._adopt(source)
            return True

    def edit(
        self, revision: str | None, label: str, changes: Sequence[Change], run: str = ""
    ) -> None:
        """Save changes to the file at `revision`, or at any. Raises InputError, saving nothing.

        Successive edits with one label and one named `run` are undone together.
        """
        with self._lock:
            self._expect(revision)
            if self.error:
                raise InputError(f"Mend pipeline.yaml in a text editor first. {self.error}")
            before = self._source
            after = edited(before or b"version: 1\n", changes)
            _check(after)
            if after != before:
                continues = run and self._run == (run, label)
                self._save(after)
                if not continues:
                    self.undos = [*self.undos[1 - MAX_UNDO :], Version(label, before)]
                self.redos, self._run = [], (run, label)

    def travel(self, revision: str, back: bool) -> None:
        """Undo the last edit, or redo the last that was undone."""
        with self._lock:
            self._expect(revision)
            origin, other = (self.undos, self.redos) if back else (self.redos, self.undos)
            if origin:
                left = Version(origin[-1].label, self._source)
                self._save(origin[-1].source)
                origin.pop()
                other.append(left)

    def _expect(self, revision: str | None) -> None:
        self.refresh()
        if revision not in (None, self.revision):
            raise _conflict()

    def _save(self, source: bytes) -> None:
        target = PIPELINE.resolve()  # a link stays a link
        if _on_disk() != self._source:
            raise _conflict()
        if source:
            write_durably(target, source)
        else:
            target.unlink()
        self._adopt(source)

    def _adopt(self, source: bytes) -> None:
        try:
            self.pipeline, self.error = None if _is_blank(source) else read_pipeline()[1], None
        except InputError as error:
            self.error = str(error)
        self._source, self._run = source, ("", "")


def write_durably(path: Path, content: bytes) -> None:
    """Replace a file whole. Once this returns, a kill does not lose it."""
    draft = path.with_name(f".{path.name}.draft")
    path.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if path.exists():
        shutil.copymode(path, draft)
    draft.replace(path)


def _on_disk() -> bytes:
    try:
        with PIPELINE.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        return b""


def _check(source: bytes) -> None:
    if len(source) > MAX_BYTES:
        raise InputError(f"{PIPELINE} would be past the limit of {MAX_BYTES:,} bytes")
    if _is_blank(source):
        return
    try:
        Document(PIPELINE, read_tree(source)).parse(Pipeline)
    except YamlError as error:
        raise InputError(f"{PIPELINE}, line {error.line}: {error}") from None


def _is_blank(source: bytes) -> bool:
    """Whether the file only lacks a subject, as it does once the last is removed."""
    try:
        stated = read_tree(source).plain() if source else {}
    except (YamlError, NotYaml):
        return False
    return isinstance(stated, dict) and stated.keys() <= Pipeline.model_fields.keys() - {"subjects"}


def _conflict() -> Conflict:
    return Conflict(f"{PIPELINE} was changed elsewhere, and is now reloaded. Make that edit again")
