"""A ballot's manifest: the digests that tie a vote to exactly what was on screen."""

import re
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from ..errors import RigcError, UsageError
from ..files import read_bytes
from ..kinds import TEXT, choice
from ..node import Node, Source
from ..spine import Json
from ..strict_json import parse_json

CANDIDATE_SPEC = "rigc-candidate/1"
BALLOT_SPEC = "rigc-ballot/1"
VOTE_SPEC = "rigc-vote/1"
LABELS = ("A", "B", "C", "D")
ID_DIGITS = 16
TIE = "tie"
REASONS = {
    "winner": {"preferred": "It looks better", "defect-in-others": "The rest are visibly faulty"},
    TIE: {
        "indistinguishable": "I see no difference",
        "both-acceptable": "They differ, and any will do",
        "both-unacceptable": "None will do",
        "unsure": "They differ, but I cannot judge",
    },
}
MANIFEST_ELEMENT = re.compile(rb'<script [^<>]{0,99}id="rigc-ballot-manifest"[^<>]{0,99}>([^<]*)<')


def digest(content: bytes) -> str:
    return f"sha256:{sha256(content).hexdigest()}"


def _digest_of_lines(lines: Iterable[str]) -> str:
    return digest("".join(f"{line}\n" for line in lines).encode("utf-8"))


def candidate_digest(skeleton: str, atlas: str, pages: dict[str, str]) -> str:
    """Combine the digests of a candidate's files."""
    page_lines = (f"{name} {pages[name]}" for name in sorted(pages))
    return _digest_of_lines([CANDIDATE_SPEC, skeleton, atlas, *page_lines])


def ballot_id(animation: str | None, candidates: list[Json]) -> str:
    lines = [BALLOT_SPEC, animation or "", *(candidate["digest"] for candidate in candidates)]
    return _digest_of_lines(lines).removeprefix("sha256:")[:ID_DIGITS]


def read_manifest(page: Path) -> Json:
    try:
        match = MANIFEST_ELEMENT.search(read_bytes(page))
        if not match:
            raise RigcError(f"{page}: it holds no ballot manifest.")
        manifest = Node(parse_json(match[1], f"{page}: the manifest"), Source(page))
        manifest.need("spec", choice((BALLOT_SPEC,)))
        manifest.need("ballot", TEXT)
        manifest.get("animation", TEXT)
        manifest.require("candidates", "an array")
        candidates = manifest.items("candidates", at_most=len(LABELS))
        for label, candidate in zip(LABELS, candidates, strict=False):
            candidate.need("label", choice((label,)))
            candidate.need("digest", TEXT)
    except RigcError as error:
        raise UsageError(f"{error} --ballot needs the page that `rigc vote` wrote.") from None
    return manifest.data
