"""Slider constraints: an animation laid over the pose, at a keyed time or one that a bone sets."""

from collections.abc import Collection, Mapping
from math import fmod
from typing import Any

from ..kinds import BOOLEAN, NUMBER, TEXT
from ..node import Node
from .bones import NO_PARENT, Bones, Tree
from .reading import reference
from .transform import PROPERTIES, measure


class Slider:
    def __init__(self, node: Node, tree: Tree, animations: Collection[str]) -> None:
        self.name = node.need("name", TEXT)
        self.animation = node.resolve("animation", "animation", animations)
        self.additive = node.get("additive", BOOLEAN, False)
        self.setup = {"time": node.get("time", NUMBER, 0.0), "mix": node.get("mix", NUMBER, 1.0)}
        self.source = NO_PARENT
        self._loop = node.get("loop", BOOLEAN, False)
        if node.has("bone"):
            self.source = reference(node, "bone", "bone", tree.index)
            self._field = reference(node, "property", "property", PROPERTIES).field
            self._local = node.get("local", BOOLEAN, False)
            self._from, self._to = node.get("from", NUMBER, 0.0), node.get("to", NUMBER, 0.0)
            self._gain = node.get("scale", NUMBER, 1.0)

    def time(self, bones: Bones, values: Mapping[str, Any], duration: float) -> float:
        """Return the moment of its animation, which lasts `duration`."""
        wraps = self._loop and duration > 0
        if self.source == NO_PARENT:
            return fmod(values["time"], duration) if wraps else values["time"]
        time = self._to + (self._read(bones) - self._from) * self._gain
        return time % duration if wraps else max(time, 0.0)

    def _read(self, bones: Bones) -> float:
        if self._local:
            return getattr(bones.local(self.source), self._field)
        value = measure(bones.frame(self.source), self._field)
        return value % 360 if self._field == "rotation" else value
