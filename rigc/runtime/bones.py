"""The tree of bones, and its state at one moment, worked out only as far as it is asked for."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..kinds import BOOLEAN, NUMBER
from ..node import Node
from ..spine import INHERIT_MODES
from .frames import COLLAPSED, WORLD, Frame, Local, to_local, to_world
from .reading import named, read_choice, reference, references
from .tracks import Tracks, sample

NO_PARENT = -1
SETUP_KEYS = {
    "x": ("x", 0.0),
    "y": ("y", 0.0),
    "rotation": ("rotation", 0.0),
    "scale_x": ("scaleX", 1.0),
    "scale_y": ("scaleY", 1.0),
    "shear_x": ("shearX", 0.0),
    "shear_y": ("shearY", 0.0),
}


class Tree:
    """The bones as set up, by index. `inactive` ones belong to a skin that is not worn."""

    def __init__(self, root: Node, skin: Node) -> None:
        self.index: dict[str, int] = {}
        self.parents: list[int] = []
        self.children: list[list[int]] = []
        self.lengths: list[float] = []
        self.setup: list[dict[str, Any]] = []
        self.inactive: set[int] = set()
        for name, bone in named(root, "bones").items():
            self._add(name, bone)
        self.inactive -= self.lineage(references(skin, "bones", "bone", self.index), set())

    def _add(self, name: str, bone: Node) -> None:
        index, parent = len(self.parents), NO_PARENT
        if bone.has("parent"):
            parent = reference(bone, "parent", "earlier bone", self.index)
            self.children[parent].append(index)
        self.index[name] = index
        self.parents.append(parent)
        self.children.append([])
        self.lengths.append(bone.get("length", NUMBER, 0.0))
        numbers = {
            field: bone.get(key, NUMBER, default) for field, (key, default) in SETUP_KEYS.items()
        }
        self.setup.append(
            {**numbers, "inherit": read_choice(bone, "inherit", INHERIT_MODES, "normal")}
        )
        if bone.get("skin", BOOLEAN, False):
            self.inactive.add(index)

    def lineage(self, bones: Iterable[int], found: set[int]) -> set[int]:
        """Add these bones and their ancestors to `found`, and return it."""
        for bone in bones:
            while bone != NO_PARENT and bone not in found:
                found.add(bone)
                bone = self.parents[bone]
        return found


class Bones:
    """The bones at one time. A constraint may rewrite either side of a bone: its local values or
    its world frame. The other side, and the frames of its descendants, follow when next read.
    """

    def __init__(self, tree: Tree, tracks: Mapping[int, Tracks], time: float) -> None:
        self.tree, self._tracks, self._time = tree, tracks, time
        self._locals: dict[int, Local] = {}
        # A bone has a frame here only if its parent has.
        self._frames: dict[int, Frame] = {NO_PARENT: WORLD}
        self._moved: set[int] = set()  # Bones whose frame is newer than their local values.

    def local(self, bone: int) -> Local:
        if bone not in self._locals:
            values = sample(self.tree.setup[bone], self._tracks.get(bone), self._time)
            self._locals[bone] = Local(*values.values())
        if bone in self._moved:
            self._moved.remove(bone)
            inherit = self._locals[bone].inherit
            self._locals[bone] = to_local(self.parent_frame(bone), self._frames[bone], inherit)
        return self._locals[bone]

    def frame(self, bone: int) -> Frame:
        frames, missing = self._frames, []
        while bone not in frames:
            missing.append(bone)
            bone = self.tree.parents[bone]
        frame = frames[bone]
        for bone in reversed(missing):
            frame = COLLAPSED if bone in self.tree.inactive else to_world(frame, self.local(bone))
            frames[bone] = frame
        return frame

    def parent_frame(self, bone: int) -> Frame:
        return self.frame(self.tree.parents[bone])

    def edit_local(self, bone: int) -> Local:
        """Return the local values, for the caller to change before it reads another frame."""
        self._forget([bone])
        return self.local(bone)

    def set_frame(self, bone: int, frame: Frame) -> None:
        self.parent_frame(bone)
        self._forget(self.tree.children[bone])
        self._frames[bone] = frame
        self._moved.add(bone)

    def _forget(self, bones: list[int]) -> None:
        stale = [bone for bone in bones if bone in self._frames]
        for bone in stale:  # Grows as it goes.
            stale.extend(child for child in self.tree.children[bone] if child in self._frames)
        for bone in reversed(stale):
            self.local(bone)  # Keeps what a constraint did to the frame.
            del self._frames[bone]
