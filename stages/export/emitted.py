"""The emitted Spine 4.3 skeleton, which every export is made from."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rigc.atlas import read_atlas

from ..geometry.arrays import Picture
from ..plumbing.files import read_json, read_png
from ..spine.paths import ATLAS, INDEX
from ..spine.rig import IMAGES, Spec
from .baking import bake_physics


@dataclass(frozen=True)
class Emitted:
    """A skeleton's folder. What is read or worked out is kept for the next target: edit none."""

    folder: Path

    @cached_property
    def document(self) -> Spec:
        return read_json(self.folder / "skeleton.json")

    @cached_property
    def index(self) -> Spec:
        return read_json(self.folder / INDEX)

    @cached_property
    def images(self) -> dict[str, Picture]:
        """Straight RGBA, by the name of its region in the atlas."""
        regions = read_atlas(self.folder / ATLAS).regions
        return {name: read_png(self.folder / IMAGES / f"{name}.png", "RGBA") for name in regions}

    @cached_property
    def baked(self) -> tuple[Spec, list[str]]:
        """The document with keys in place of its physics, and what keys could not stand for."""
        loops = {name for name, clip in self.index["clips"].items() if clip["loop"]}
        return bake_physics(self.document, loops)


def lost(what: str, names: Iterable[str], advice: str = "") -> list[str]:
    """Return a warning that names what a target cannot hold, or none if nothing is named."""
    listed = ", ".join(dict.fromkeys(names))
    return [f"cannot hold {what}: {listed}. {advice}".strip()] if listed else []
