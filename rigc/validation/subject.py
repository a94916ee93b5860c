"""What the assertions examine."""

from collections.abc import Callable, Iterator, Sized
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

from ..atlas import Atlas, Page, parse_atlas
from ..candidate import Candidate, read_skeleton
from ..errors import RigcError
from ..facts import Facts
from ..files import is_file, read_text
from ..kinds import is_number
from ..outline import Outline
from ..png import PngHeader, read_png_header

Problems = Iterator[str]
SizedT = TypeVar("SizedT", bound=Sized)


class Skip(Exception):
    """An assertion has nothing to examine."""


def some(items: SizedT, what: str) -> SizedT:
    if not len(items):
        raise Skip(f"there are no {what}")
    return items


@dataclass
class Subject:
    read_skeleton: Callable[[], Any]
    read_atlas: Callable[[], str]
    skeleton_path: Path
    atlas_path: Path
    page_file: Callable[[str], Path]
    html: bool = False  # whether the profile adds the clauses of spine-html
    known: Facts | None = None
    deterministic: bool | None = None  # whether a second compile agreed

    @classmethod
    def on_disk(cls, files: Candidate, *, html: bool = False, known: Facts | None = None) -> Self:
        return cls(
            read_skeleton=lambda: read_skeleton(files.skeleton),
            read_atlas=lambda: read_text(files.atlas),
            skeleton_path=files.skeleton,
            atlas_path=files.atlas,
            page_file=files.atlas.parent.joinpath,
            html=html,
            known=known,
        )

    def __post_init__(self) -> None:
        self.load_errors: list[str] = []
        self.data: Any = self._attempt(self.read_skeleton)
        self._outline: Outline | None = None
        if not self.load_errors:
            self._outline = self._attempt(lambda: Outline(self.data, self.skeleton_path))
        self.atlas_text: str | None = self._attempt(self.read_atlas)
        self._atlas: Atlas | None = None
        if (text := self.atlas_text) is not None:
            self._atlas = self._attempt(lambda: parse_atlas(text, str(self.atlas_path)))

    def _attempt(self, load: Callable[[], Any]) -> Any:
        try:
            return load()
        except RigcError as error:
            self.load_errors.append(str(error))
            return None

    @property
    def skeleton(self) -> Outline:
        if self._outline is None:
            raise Skip("the skeleton does not load")
        return self._outline

    @property
    def atlas(self) -> Atlas:
        if self._atlas is None:
            raise Skip("the atlas does not load")
        return self._atlas

    @property
    def facts(self) -> Facts:
        if self.known is None:
            raise Skip("needs the specs: pass --rig, --motion and --out")
        return self.known

    @property
    def stats(self) -> dict[str, int]:
        pages = {"pages": len(self._atlas.pages)} if self._atlas else {}
        return (self._outline.counts() if self._outline else {}) | pages

    @cached_property
    def pictures(self) -> list[tuple[Page, PngHeader | RigcError]]:
        """The pages that are on disk, each with its header or the reason that it has none."""
        headers: dict[Path, PngHeader | RigcError] = {}
        pages = [page for page in self.atlas.pages if is_file(self.page_file(page.name))]
        for file in {self.page_file(page.name) for page in pages}:
            try:
                headers[file] = read_png_header(file)
            except RigcError as error:
                headers[file] = error
        return [(page, headers[self.page_file(page.name)]) for page in pages]

    def covers_stage(self, attachment: dict[str, Any]) -> bool:
        sides = [(attachment.get(k), self.skeleton.header.get(k)) for k in ("width", "height")]
        return all(is_number(a) and is_number(b) and a >= b > 0 for a, b in sides)  # type: ignore[operator]
