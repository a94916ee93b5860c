"""`rigc preview`: one page that plays one skeleton."""

from pathlib import Path

from ..candidate import find_candidate, require_animation
from ..files import output_path
from .assets import MAX_EMBEDDED_BYTES, read_assets
from .page import write_page

PREVIEW_NAME = "preview.html"
# Other faults are worth seeing; with these the player would show nothing, or hang.
NEEDED_TO_PLAY = (
    "A16_SKELETON_VERSION_4_3",
    "A00_ROUNDTRIP_PARSE",
    "A06_ATLAS_PAGE_SIZE_MATCHES_PNG",
    "A17_ATLAS_PAGE_FILES_EXIST",
    "A31_DRAW_ORDER_OFFSETS_RESOLVE",
)


def preview(
    candidate: str | Path,
    out: str | Path = PREVIEW_NAME,
    *,
    atlas: str | Path | None = None,
    animation: str | None = None,
    player: str | Path | None = None,
) -> Path:
    """Write the page and return its path. `player` is a folder of spine-player to inline."""
    assets = read_assets(find_candidate(candidate, atlas), NEEDED_TO_PLAY, MAX_EMBEDDED_BYTES)
    if animation is None:
        animation = next(iter(assets.animations), None)
    else:
        require_animation(animation, assets.animations, assets.source)
    page = output_path(out, PREVIEW_NAME)
    return write_page(
        page, "preview.html", player, animation=animation, assets=[assets.data_uris()]
    )
