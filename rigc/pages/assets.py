"""A skeleton's files, read for embedding in a page."""

from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..candidate import Candidate
from ..errors import RigcError
from ..files import MAX_FILE_BYTES, read_bytes
from ..spine import Json
from ..validation.assertions import examine
from ..validation.report import ValidationError
from ..validation.subject import Subject

# Grown by a third in base64, a ballot must still be a file that rigc reads.
MAX_EMBEDDED_BYTES = MAX_FILE_BYTES * 5 // 8


@dataclass(frozen=True)
class Assets:
    source: Path
    skeleton: bytes
    atlas: bytes
    pages: dict[str, bytes]
    animations: list[str]

    def data_uris(self) -> Json:
        return {
            "skeleton": _data_uri("application/json", self.skeleton),
            "atlas": _data_uri("text/plain", self.atlas),
            "pages": [[name, _data_uri("image/png", png)] for name, png in self.pages.items()],
        }


def read_assets(files: Candidate, assertions: Iterable[str], limit: int) -> Assets:
    """Read a candidate, unless it fails one of these assertions or is over `limit` bytes."""
    subject = Subject.on_disk(files)
    report = examine(subject, assertions)
    if not report.ok:
        raise ValidationError(f"{files.skeleton} fails validation; no page was written.", report)
    pages = {page.name: subject.page_file(page.name) for page in subject.atlas.pages}
    size = sum(path.stat().st_size for path in (files.skeleton, files.atlas, *pages.values()))
    if size > limit:
        raise RigcError(
            f"{files.skeleton}: with its pages it is {size >> 20} MiB; this page can embed "
            f"{limit >> 20} MiB of it. Scale the art down, or leave out some animations."
        )
    return Assets(
        source=files.skeleton,
        skeleton=read_bytes(files.skeleton),
        atlas=read_bytes(files.atlas),
        pages={name: read_bytes(path) for name, path in pages.items()},
        animations=list(subject.skeleton.animations),
    )


def _data_uri(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode('ascii')}"
