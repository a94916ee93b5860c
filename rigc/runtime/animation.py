"""An animation, read into tracks that are filed under what they move."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..kinds import NUMBER, TEXT
from ..node import Node
from ..spine import (
    INHERIT_MODES,
    KEY_FIELDS,
    PHYSICS_SETTINGS,
)
from .attachments import Address, Wardrobe
from .bones import Tree
from .constraints import Constraint
from .geometry import Deform
from .ik import Ik, read_ik_values
from .physics import Physics
from .rail import Rail, read_path_mixes
from .reading import find, read_choice, references
from .slider import Slider
from .slots import DARK, LIGHT, Flipbook, Order, Slot, read_colours, read_flipbooks
from .tracks import Steps, Timeline, Tracks
from .transform import Transform

# For each bone timeline, its channels: the key's field, and the bone's.
BONE_CHANNELS = {
    "rotate": {"value": "rotation"},
    "translate": {"x": "x", "y": "y"},
    "translatex": {"value": "x"},
    "translatey": {"value": "y"},
    "scale": {"x": "scale_x", "y": "scale_y"},
    "scalex": {"value": "scale_x"},
    "scaley": {"value": "scale_y"},
    "shear": {"x": "shear_x", "y": "shear_y"},
    "shearx": {"value": "shear_x"},
    "sheary": {"value": "shear_y"},
    "inherit": {},
}
SLOT_CHANNELS = {
    "rgba": LIGHT,
    "rgb": LIGHT[:3],
    "rgba2": LIGHT + DARK,
    "rgb2": LIGHT[:3] + DARK,
    "alpha": (),
    "attachment": (),
}


@dataclass(frozen=True)
class Rig:
    """All that an animation can move."""

    tree: Tree
    slots: list[Slot]
    constraints: list[Constraint]  # also those that the worn skin leaves out
    wardrobe: Wardrobe


class Animation:
    def __init__(self, node: Node, rig: Rig) -> None:
        self.duration = 0.0
        self.bones: dict[int, Tracks] = defaultdict(dict)
        self.colours: dict[int, Tracks] = defaultdict(dict)
        self.attachments: dict[int, Steps[str]] = {}
        self.constraints: dict[Constraint, Tracks] = defaultdict(dict)
        self.resets: dict[Physics, list[float]] = defaultdict(list)
        self.deforms: dict[Address, Deform] = {}
        self.flipbooks: dict[Address, Steps[Flipbook | None]] = {}
        self.orders: list[Order] = []
        self._rig = rig
        self._slots = {slot.name: index for index, slot in enumerate(rig.slots)}
        for name, group in node.child("bones").entries():
            self._read_bone(find(group, "bone", name, rig.tree.index), group)
        for name, group in node.child("slots").entries():
            self._read_slot(find(group, "slot", name, self._slots), group)
        self._read_ik(node.child("ik"))
        self._read_transform(node.child("transform"))
        self._read_settings(node.child("path"), Rail, "path", 0.0)
        self._read_settings(node.child("slider"), Slider, "slider", 1.0)
        self._read_physics(node.child("physics"))
        self._read_attachments(node.child("attachments"))
        self._read_orders(node)
        events = self._timeline(node, "events")
        self.events = [
            (t, key.need("name", TEXT)) for t, key in zip(events.times, events.keys, strict=True)
        ]

    def _timeline(self, group: Node, name: str) -> Timeline:
        timeline = Timeline(group.items(name))
        self.duration = max([self.duration, *timeline.times[-1:]])
        return timeline

    def _timelines(self, group: Node) -> Iterator[tuple[str, Timeline]]:
        return ((name, self._timeline(group, name)) for name in group.data if group.array(name))

    def _named(self, kind: type) -> dict[str, Any]:
        return {each.name: each for each in self._rig.constraints if isinstance(each, kind)}

    def _read_bone(self, bone: int, group: Node) -> None:
        setup, tracks = self._rig.tree.setup[bone], self.bones[bone]
        for name, timeline in self._timelines(group):
            channels = find(group, "timeline", name, BONE_CHANNELS)
            if name == "inherit":
                modes = [read_choice(key, name, INHERIT_MODES, "normal") for key in timeline.keys]
                tracks[name] = timeline.steps(modes, setup[name])
            scales = name.startswith("scale")
            for channel, (key_field, field) in enumerate(channels.items()):
                values = [key.get(key_field, NUMBER, float(scales)) for key in timeline.keys]
                gain, base = (setup[field], 0) if scales else (1, setup[field])
                tracks[field] = timeline.curve(values, setup[field], channel, gain, base)

    def _read_slot(self, index: int, group: Node) -> None:
        slot = self._rig.slots[index]
        for name, timeline in self._timelines(group):
            channels, keys = find(group, "timeline", name, SLOT_CHANNELS), timeline.keys
            if name == "attachment":
                names = [key.get("name", TEXT, "") for key in keys]
                self.attachments[index] = timeline.steps(names, slot.attachment)
            elif name == "alpha":
                values = [key.get("value", NUMBER, 0.0) for key in keys]
                self.colours[index][name] = timeline.curve(values, slot.colours[name], 0)
            else:
                light = "light" if name.endswith("2") else "color"
                colours = [read_colours(key, light, None) for key in keys]
                for channel, field in enumerate(channels):
                    values = [colour[(LIGHT + DARK).index(field)] for colour in colours]
                    self.colours[index][field] = timeline.curve(
                        values, slot.colours[field], channel
                    )

    def _read_constraint(
        self, constraint: Constraint, timeline: Timeline, keys: list[dict[str, Any]]
    ) -> None:
        for channel, name in enumerate(keys[0]):
            setup, values = constraint.setup[name], [key[name] for key in keys]
            self.constraints[constraint][name] = (
                timeline.steps(values, setup)
                if isinstance(setup, bool)
                else timeline.curve(values, setup, channel)
            )

    def _read_ik(self, group: Node) -> None:
        known = self._named(Ik)
        for name, timeline in self._timelines(group):
            keys = [read_ik_values(key) for key in timeline.keys]
            self._read_constraint(find(group, "IK constraint", name, known), timeline, keys)

    def _read_transform(self, group: Node) -> None:
        known = self._named(Transform)
        for name, timeline in self._timelines(group):
            constraint = find(group, "transform constraint", name, known)
            keys = [
                {mix: key.get(mix, NUMBER, 1.0) for mix in constraint.setup}
                | {"mixY": key.get("mixY", NUMBER, key.get("mixX", NUMBER, 1.0))}
                for key in timeline.keys
            ]
            self._read_constraint(constraint, timeline, keys)

    def _read_settings(self, groups: Node, kind: type, word: str, default: float) -> None:
        """Read the timelines of path or slider constraints, which have one for each setting."""
        known = self._named(kind)
        for name, group in groups.entries():
            constraint = find(group, f"{word} constraint", name, known)
            for field, timeline in self._timelines(group):
                single = len(find(group, "timeline", field, KEY_FIELDS[word])) == 1
                keys = [
                    {field: key.get("value", NUMBER, default)} if single else read_path_mixes(key)
                    for key in timeline.keys
                ]
                self._read_constraint(constraint, timeline, keys)

    def _read_physics(self, groups: Node) -> None:
        """Timelines filed under no name move every constraint that has asked for them."""
        known = self._named(Physics)
        for name, group in groups.entries():
            targets = [find(group, "physics constraint", name, known)] if name else known.values()
            for field, timeline in self._timelines(group):
                find(group, "timeline", field, {**PHYSICS_SETTINGS, "reset": 0.0})
                values = [key.get("value", NUMBER, float(field == "mix")) for key in timeline.keys]
                for physics in targets:
                    if field == "reset":
                        self.resets[physics] += timeline.times
                    elif name or field in physics.follows_global:
                        curve = timeline.curve(values, physics.setup[field], 0)
                        self.constraints[physics][field] = curve

    def _read_attachments(self, skins: Node) -> None:
        for skin, slots in skins.entries():
            for slot, placeholders in slots.entries():
                for placeholder, group in placeholders.entries():
                    for name, timeline in self._timelines(group):
                        if name == "deform":
                            self.deforms[skin, slot, placeholder] = Deform(timeline)
                        elif name == "sequence":
                            self.flipbooks[skin, slot, placeholder] = read_flipbooks(timeline)

    def _read_orders(self, node: Node) -> None:
        if node.array("drawOrder"):
            self.orders.append(Order(self._timeline(node, "drawOrder"), self._slots))
        for folder in node.items("drawOrderFolder"):
            slots = references(folder, "slots", "slot", self._slots)
            members = {self._rig.slots[slot].name: slot for slot in slots}
            self.orders.append(Order(self._timeline(folder, "keys"), members))
