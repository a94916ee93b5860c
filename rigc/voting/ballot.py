"""`rigc vote`: a page that plays candidates side by side, known only by their labels."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from ..candidate import find_candidate, require_animation
from ..errors import UsageError
from ..files import output_path
from ..pages.assets import MAX_EMBEDDED_BYTES, Assets, read_assets
from ..pages.page import PLAYER_VERSION, write_page
from ..spine import Json
from ..validation.assertions import ASSERTIONS
from .manifest import BALLOT_SPEC, LABELS, REASONS, VOTE_SPEC, ballot_id, candidate_digest, digest

BALLOT_NAME = "ballot.html"


def ballot(
    candidates: Sequence[str | Path],
    out: str | Path = BALLOT_NAME,
    *,
    animation: str | None = None,
    player: str | Path | None = None,
) -> Path:
    """Write a ballot of two to four valid candidates, and return its path."""
    if not 2 <= len(candidates) <= len(LABELS):
        raise UsageError(
            f"a ballot compares 2 to {len(LABELS)} candidates, not {len(candidates)}. "
            "Give --candidate once for each."
        )
    found = [find_candidate(candidate) for candidate in candidates]
    panes = [read_assets(files, ASSERTIONS, MAX_EMBEDDED_BYTES // len(found)) for files in found]
    if animation is None:
        animation = next((name for pane in panes for name in pane.animations), None)
    if animation is not None:
        for pane in panes:
            require_animation(animation, pane.animations, pane.source)
    entries = list(map(_entry, LABELS, panes))
    manifest = {
        "spec": BALLOT_SPEC,
        "ballot": ballot_id(animation, entries),
        "rigc": version("foundrig"),
        "animation": animation,
        "candidates": entries,
    }
    return write_page(
        output_path(out, BALLOT_NAME),
        "ballot.html",
        player,
        animation=animation,
        assets=[pane.data_uris() for pane in panes],
        manifest=manifest,
        reasons=REASONS,
        vote={"spec": VOTE_SPEC, "player": PLAYER_VERSION},
    )


def _entry(label: str, assets: Assets) -> Json:
    skeleton, atlas = digest(assets.skeleton), digest(assets.atlas)
    pages = {name: digest(png) for name, png in assets.pages.items()}
    return {
        "label": label,
        "digest": candidate_digest(skeleton, atlas, pages),
        "skeleton": skeleton,
        "atlas": atlas,
        "pages": [{"name": name, "sha256": pages[name]} for name in sorted(pages)],
        "source": str(assets.source),
    }
