"""A skeleton's JSON, atlas and pages, for one version of Spine."""

from pathlib import Path

from rigc.atlas import Atlas, read_atlas
from rigc.compiler.text import skeleton_text, without_whitespace

from ..spine.atlas import write_atlas
from ..spine.paths import ATLAS
from .emitted import Emitted, lost
from .spine_3 import as_spine_3
from .spine_4 import RELEASES, as_version, left_out

_FIRST_WITH_PHYSICS = "4.2"
_FIRST_MODERN = "4.0"


def write_spine_files(
    skeleton: Path, atlas: Path, emitted: Emitted, version: str, premultiplied: bool
) -> list[str]:
    """Write both files and the pages, and return a line for each thing the version cannot hold."""
    document, unbaked = (emitted.document, []) if version >= _FIRST_WITH_PHYSICS else emitted.baked
    losses = lost("physics on a bone that a leg's IK moves", unbaked)
    if version in RELEASES:
        losses += [line for kind in left_out(document, version) for line in lost(*kind)]
        document = as_version(document, version)
    write_atlas(atlas.with_name(ATLAS), emitted.images, premultiplied=premultiplied)
    atlas.with_name(ATLAS).replace(atlas)
    if version < _FIRST_MODERN:
        document = as_spine_3(document)
        atlas.write_text(_old_atlas(read_atlas(atlas)), encoding="utf-8", newline="\n")
    header = {key: value for key, value in document["skeleton"].items() if key != "hash"}
    text = without_whitespace(skeleton_text(document | {"skeleton": header}))
    skeleton.write_text(text, encoding="utf-8", newline="\n")
    return losses


def _old_atlas(atlas: Atlas) -> str:
    """Spine 3.8 reads these lines by their places, so all are needed, in this order."""
    lines = []
    for page in atlas.pages:
        lines += ["", page.name, f"size: {page.width},{page.height}", "format: RGBA8888"]
        lines += ["filter: Linear,Linear", "repeat: none"]
        for region in page.regions:
            size = f"{region.width}, {region.height}"
            lines += [region.name, "  rotate: false", f"  xy: {region.x}, {region.y}"]
            lines += [f"  size: {size}", f"  orig: {size}", "  offset: 0, 0", "  index: -1"]
    return "\n".join(lines) + "\n"
