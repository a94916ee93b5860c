"""Reading the spec files, and compiling them into one skeleton."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import RigcError, UsageError, show
from ..facts import Facts
from ..files import read_json
from ..kinds import NAME, choice
from ..node import Node, Source
from ..spine import Json
from .images import Images
from .manifest import Manifest
from .motion import MixTable, read_animations, read_mix
from .rig import read_rig

RIG_SPEC = "rigc-rig/1"
MOTION_SPEC = "rigc-motion/1"


@dataclass(frozen=True)
class Compiled:
    skeleton: Json  # numbers are not yet rounded
    images: Images
    facts: Facts
    mix: MixTable | None
    notes: list[str]  # parts and states of the manifest that were left out
    warnings: list[str]


class Specs:
    """The parsed input files of one build."""

    def __init__(
        self,
        rig: str | Path,
        motion: str | Path,
        *,
        images: str | Path | None = None,
        manifest: str | Path | None = None,
    ) -> None:
        self._rig, self._motion = _load(rig), _load(motion)
        self._manifest = None if manifest is None else _load(manifest)
        self._images = None if images is None else Path(images)
        if self._images and not self._images.is_dir():
            raise UsageError(f"{images}: no such folder of images. Check --images.")

    def compile(self) -> Compiled:
        warnings: list[str] = []
        try:
            return self._compile(warnings)
        except RigcError as error:
            # A misspelt field is often why another seems to be missing.
            raise RigcError("\n  warning: ".join([str(error), *warnings])) from None

    def _compile(self, warnings: list[str]) -> Compiled:
        def root(path: Path, data: Any) -> Node:
            return Node(data, Source(path, warnings, is_spec=True))

        rig_node, motion = root(*self._rig), root(*self._motion)
        _check_pair(rig_node, motion)
        manifest = Manifest(root(*self._manifest)) if self._manifest else None
        rig = read_rig(rig_node, motion, manifest, self._images)
        skeleton = {
            "skeleton": rig.header,
            "bones": rig.bones.json,
            "slots": rig.slots.slots_json(motion.child("setup")),
            "skins": rig.slots.skins_json(),
            **({"events": rig.events} if rig.events else {}),
            "animations": (animations := read_animations(motion, rig)),
            **({"constraints": list(rig.constraints.values())} if rig.constraints else {}),
        }
        mix, notes = read_mix(motion, animations), manifest.notes if manifest else []
        return Compiled(skeleton, rig.images, rig.facts, mix, notes, warnings)


def _load(path: str | Path) -> tuple[Path, Any]:
    return Path(path), read_json(Path(path))


def _check_pair(rig: Node, motion: Node) -> None:
    if (rig.data.get("spec"), motion.data.get("spec")) == (MOTION_SPEC, RIG_SPEC):
        raise rig.error("this is the motion spec. Swap --rig and --motion.", "spec")
    rig.need("spec", choice((RIG_SPEC,)))
    motion.need("spec", choice((MOTION_SPEC,)))
    name, archetype = rig.need("name", NAME), motion.need("archetype", NAME)
    if archetype != name:
        raise motion.error(
            f"found {show(archetype)}, but the rig {rig.source.path} is named {show(name)}. "
            "Make them equal, or pass the rig that this motion is for.",
            "archetype",
        )
