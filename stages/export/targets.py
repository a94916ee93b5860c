"""What each target is made of."""

import shutil
from pathlib import Path

from ..spine.paths import ATLAS, INDEX
from .emitted import Emitted
from .gltf.scene import write_glb
from .settings import SPINE_PREFIX, TargetSettings
from .sheet import write_atlas_of_clips
from .spine_files import write_spine_files

_FIRST_STRAIGHT_UNITY = "4.3"  # older plug-ins' default shaders expect premultiplied alpha
_FIRST_GODOT = "4.1"


def write_target(
    folder: Path, target: str, emitted: Emitted, settings: TargetSettings
) -> list[str]:
    """Write one target's files in a new folder, and return a line for each thing it cannot hold."""
    folder.mkdir(parents=True)
    if target == "gltf":
        return write_glb(folder / f"{settings.subject}.glb", emitted, settings.metres)
    if target == "sheet":
        return write_atlas_of_clips(folder, emitted, settings.subject, settings.size, settings.fps)
    shutil.copyfile(emitted.folder / INDEX, folder / INDEX)
    skeleton, atlas, notes = folder / "skeleton.json", folder / ATLAS, []
    version, premultiplied = settings.spine_version, settings.premultiplied
    if target == "unity":
        atlas = folder / f"{ATLAS}.txt"
        premultiplied = version < _FIRST_STRAIGHT_UNITY if premultiplied is None else premultiplied
    elif target == "godot":
        skeleton, premultiplied = folder / "skeleton.spine-json", False
        if version < _FIRST_GODOT:
            notes.append(
                f"spine-godot reads Spine {_FIRST_GODOT} and later, and this is {version}. "
                "Set export.spine_version to your plug-in's."
            )
    else:
        version = target.removeprefix(SPINE_PREFIX)
    return notes + write_spine_files(skeleton, atlas, emitted, version, bool(premultiplied))
