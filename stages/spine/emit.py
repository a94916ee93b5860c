"""Write a cast and its animations as specs, and have rigc compile and validate them."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from rigc.building import build
from rigc.candidate import SKELETON_NAME
from rigc.compiler.text import without_whitespace

from ..mask.pixel_art import has_pixel_edges
from ..plumbing.files import write_png
from .atlas import write_atlas
from .paths import ATLAS
from .rig import IMAGES, Cast, Spec, rig_spec


def write_skeleton(
    folder: Path,
    cast: Cast,
    animations: Mapping[str, Spec],
    *,
    premultiplied: bool = False,
    specs: Path | None = None,
) -> None:
    """Write skeleton.json and its atlas in `folder`, or raise if it does not validate.

    rig.json and motion.json go in `specs`, which is `folder` or a folder above it.
    """
    events = events_fired(animations)
    rig = write_rig(folder, cast, premultiplied=premultiplied, specs=specs or folder, events=events)
    compile_motion(rig, folder, cast, {"animations": animations})


def events_fired(animations: Mapping[str, Spec]) -> list[str]:
    """Return the names of the events that animations fire, for the rig to declare."""
    return [key["name"] for each in animations.values() for key in each.get("events", ())]


def write_rig(
    folder: Path, cast: Cast, *, premultiplied: bool, specs: Path, events: Iterable[str] = ()
) -> Path:
    """Write the atlas in `folder` and rig.json in `specs`, and return the latter's path."""
    folder.mkdir(parents=True, exist_ok=True)
    write_atlas(folder / ATLAS, cast.images(), premultiplied=premultiplied, crisp=is_crisp(cast))
    atlas = (folder / ATLAS).relative_to(specs).as_posix()
    return _write_spec(specs / "rig.json", rig_spec(cast, atlas=atlas, events=events))


def compile_motion(rig: Path, folder: Path, cast: Cast, motion: Spec) -> None:
    """Write motion.json beside the rig spec, and the skeleton of both in `folder`."""
    header = {"spec": "rigc-motion/1", "archetype": cast.name}
    build(rig, _write_spec(rig.with_name("motion.json"), header | motion), folder, copy_images=True)
    path = folder / SKELETON_NAME
    path.write_text(without_whitespace(path.read_text("utf-8")), encoding="utf-8", newline="\n")


def write_loose_images(folder: Path, cast: Cast) -> None:
    """Write each mesh's picture where the Spine editor's import looks for it."""
    for region, image in cast.images().items():
        path = folder / IMAGES / f"{region}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        write_png(path, image)


def is_crisp(cast: Cast) -> bool:
    """Whether the layers were left as pixel art: all others have soft edges."""
    images = [piece.image for piece in cast.characters[cast.main].pieces if not piece.prop]
    return cast.crisp or all(map(has_pixel_edges, images))


def _write_spec(path: Path, spec: Spec) -> Path:
    path.write_text(_outline(spec, "") + "\n", encoding="utf-8", newline="\n")
    return path


def _outline(value: object, indent: str) -> str:
    """JSON with one bone, vertex or key to a line, which a person can read and a diff can show."""
    inner = indent + " "
    if isinstance(value, dict) and any(_is_nested(item) for item in value.values()):
        lines = [f"{inner}{_compact(key)}: {_outline(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and _is_nested(value):
        show = (_compact(v) if isinstance(v, list) else _outline(v, inner) for v in value)
        return "[\n" + ",\n".join(inner + line for line in show) + f"\n{indent}]"
    return _compact(value)


def _is_nested(value: object) -> bool:
    first = value[0] if isinstance(value, list) and value else value
    return bool(first) and isinstance(first, dict | list)


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)
