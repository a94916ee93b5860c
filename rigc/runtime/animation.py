"""An animation, read into tracks that are filed under what they move."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .attachments import Address, Wardrobe
from .bones import Tree
from .constraints import Constraint
from .fields import REQUIRED, Fields
from .frames import INHERIT_MODES
from .geometry import Deform
from .ik import Ik, read_ik_values
from .physics import DEFAULTS, Physics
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
    def __init__(self, fields: Fields, rig: Rig) -> None:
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
        for name, group in fields.child("bones").entries():
            self._read_bone(group.find("bone", name, rig.tree.index), group)
        for name, group in fields.child("slots").entries():
            self._read_slot(group.find("slot", name, self._slots), group)
        self._read_ik(fields.child("ik"))
        self._read_transform(fields.child("transform"))
        self._read_physics(fields.child("physics"))
        self._read_attachments(fields.child("attachments"))
        self._read_orders(fields)
        events = self._timeline(fields, "events")
        self.events = [
            (t, key.text("name")) for t, key in zip(events.times, events.keys, strict=True)
        ]

    def _timeline(self, group: Fields, name: str) -> Timeline:
        timeline = Timeline(group.children(name))
        self.duration = max([self.duration, *timeline.times[-1:]])
        return timeline

    def _timelines(self, group: Fields) -> Iterator[tuple[str, Timeline]]:
        return ((name, self._timeline(group, name)) for name in group.data if group.array(name))

    def _named(self, kind: type) -> dict[str, Any]:
        return {each.name: each for each in self._rig.constraints if isinstance(each, kind)}

    def _read_bone(self, bone: int, group: Fields) -> None:
        setup, tracks = self._rig.tree.setup[bone], self.bones[bone]
        for name, timeline in self._timelines(group):
            channels = group.find("timeline", name, BONE_CHANNELS)
            if name == "inherit":
                modes = [key.choice(name, INHERIT_MODES, "normal") for key in timeline.keys]
                tracks[name] = timeline.steps(modes, setup[name])
            scales = name.startswith("scale")
            for channel, (key_field, field) in enumerate(channels.items()):
                values = [key.number(key_field, float(scales)) for key in timeline.keys]
                gain, base = (setup[field], 0) if scales else (1, setup[field])
                tracks[field] = timeline.curve(values, setup[field], channel, gain, base)

    def _read_slot(self, index: int, group: Fields) -> None:
        slot = self._rig.slots[index]
        for name, timeline in self._timelines(group):
            channels, keys = group.find("timeline", name, SLOT_CHANNELS), timeline.keys
            if name == "attachment":
                names = [key.text("name", "") for key in keys]
                self.attachments[index] = timeline.steps(names, slot.attachment)
            elif name == "alpha":
                values = [key.number("value", 0.0) for key in keys]
                self.colours[index][name] = timeline.curve(values, slot.colours[name], 0)
            else:
                light = "light" if name.endswith("2") else "color"
                colours = [read_colours(key, light, REQUIRED) for key in keys]
                for channel, field in enumerate(channels):
                    values = [colour[(LIGHT + DARK).index(field)] for colour in colours]
                    self.colours[index][field] = timeline.curve(
                        values, slot.colours[field], channel
                    )

    def _read_constraint(
        self, constraint: Constraint, timeline: Timeline, keys: list[dict[str, Any]]
    ) -> None:
        for channel, (name, setup) in enumerate(constraint.setup.items()):
            values = [key[name] for key in keys]
            self.constraints[constraint][name] = (
                timeline.steps(values, setup)
                if isinstance(setup, bool)
                else timeline.curve(values, setup, channel)
            )

    def _read_ik(self, group: Fields) -> None:
        known = self._named(Ik)
        for name, timeline in self._timelines(group):
            keys = [read_ik_values(key) for key in timeline.keys]
            self._read_constraint(group.find("IK constraint", name, known), timeline, keys)

    def _read_transform(self, group: Fields) -> None:
        known = self._named(Transform)
        for name, timeline in self._timelines(group):
            constraint = group.find("transform constraint", name, known)
            keys = [
                {mix: key.number(mix, 1.0) for mix in constraint.setup}
                | {"mixY": key.number("mixY", key.number("mixX", 1.0))}
                for key in timeline.keys
            ]
            self._read_constraint(constraint, timeline, keys)

    def _read_physics(self, groups: Fields) -> None:
        """Timelines filed under no name move every constraint that has asked for them."""
        known = self._named(Physics)
        for name, group in groups.entries():
            targets = [group.find("physics constraint", name, known)] if name else known.values()
            for field, timeline in self._timelines(group):
                group.find("timeline", field, {**DEFAULTS, "reset": 0.0})
                values = [key.number("value", float(field == "mix")) for key in timeline.keys]
                for physics in targets:
                    if field == "reset":
                        self.resets[physics] += timeline.times
                    elif name or field in physics.follows_global:
                        curve = timeline.curve(values, physics.setup[field], 0)
                        self.constraints[physics][field] = curve

    def _read_attachments(self, skins: Fields) -> None:
        for skin, slots in skins.entries():
            for slot, placeholders in slots.entries():
                for placeholder, group in placeholders.entries():
                    for name, timeline in self._timelines(group):
                        if name == "deform":
                            self.deforms[skin, slot, placeholder] = Deform(timeline)
                        elif name == "sequence":
                            self.flipbooks[skin, slot, placeholder] = read_flipbooks(timeline)

    def _read_orders(self, fields: Fields) -> None:
        if fields.array("drawOrder"):
            self.orders.append(Order(self._timeline(fields, "drawOrder"), self._slots))
        for folder in fields.children("drawOrderFolder"):
            slots = folder.references("slots", "slot", self._slots)
            members = {self._rig.slots[slot].name: slot for slot in slots}
            self.orders.append(Order(self._timeline(folder, "keys"), members))
