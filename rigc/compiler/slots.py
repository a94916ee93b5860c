"""Slots and skins: what is drawn, in which order, and what the setup pose shows."""

from collections.abc import Sequence
from itertools import pairwise
from math import floor
from pathlib import Path

from ..errors import show
from ..facts import AttachmentKey
from ..kinds import COLOUR, NAME, enum, list_of, numbers
from ..node import Node
from ..spine import BLEND_MODES, MAX_ITEMS, Json
from .attachments import Attachment, AttachmentReader
from .bones import Bones, new_name
from .images import Images
from .manifest import Manifest
from .parts import part_attachments

MAX_GENERATED_VERTICES = 200_000  # a few lines of a spec can ask for any number
SLOT = {
    "name": NAME,
    "bone": NAME,
    "attachment": NAME,
    "color": COLOUR,
    "dark": COLOUR,
    "blend": enum(BLEND_MODES),
}
MAX_OVERSHOOT = 2  # a greater colour channel is surely out of 255


def read_rgba(node: Node, key: str, channels: int = 4) -> list[float]:
    rgba: list[float] = node.need(key, numbers(channels))
    if max(rgba) > MAX_OVERSHOOT:
        node.warn(f"{show(rgba)} is clamped: channels run from 0 to 1. Divide them by 255.", key)
    return rgba


def colour_text(rgba: Sequence[float]) -> str:
    return "".join(f"{floor(min(max(channel, 0), 1) * 255 + 0.5):02x}" for channel in rgba)


class Slots:
    """The rig's slots, once `fill` has given them their attachments."""

    def __init__(self, rig: Node, bones: Bones) -> None:
        rig.require("slots", "an array, which may be empty")
        self.declared: dict[str, Node] = {}
        for node in rig.items("slots", at_most=MAX_ITEMS):
            node.allow(*SLOT)
            bones.resolve(node, "bone")
            self.declared[new_name(node, "slot", self.declared)] = node
        self._rig, self._bones = rig, bones
        self.skins: dict[str, dict[str, dict[str, Attachment]]] = {"default": {}}
        self._placeholders: dict[str, dict[str, None]] = {}  # of each slot, in any skin
        self._generated_vertices = 0
        self.index: dict[str, int] = {}  # of the emitted slots: those with an attachment

    def fill(self, manifest: Manifest | None, images: Images, folder: Path) -> None:
        if manifest:
            self._fill_from_manifest(manifest, images)
        self._fill_from_skins(AttachmentReader(self._bones, self.declared, images, folder))
        filled = (name for name in self.declared if name in self._placeholders)
        self.index = {name: i for i, name in enumerate(filled)}
        for attachment in self.attachments().values():
            if "end" in attachment.json:
                self.resolve(attachment.node, "end")

    def attachments(self) -> dict[AttachmentKey, Attachment]:
        return {
            (skin, slot, placeholder): attachment
            for skin, slots in self.skins.items()
            for slot, placeholders in slots.items()
            for placeholder, attachment in placeholders.items()
        }

    def resolve(self, node: Node, key: str) -> str:
        name = node.need(key, NAME)
        self.check_emitted(name, node, key)
        return name

    def check_emitted(self, name: str, node: Node, key: str) -> None:
        if name in self.declared and name not in self.index:
            raise node.error(
                f"slot {show(name)} has no attachments, so it is not emitted. Give it one in a "
                "skin, or name another slot.",
                key,
            )
        node.check_known(name, "slot", self.index, key)

    def slots_json(self, setup: Node) -> list[Json]:
        for name in setup.names():
            if name not in self.declared:
                setup.warn("the rig has no such slot, so this entry is ignored.", name)
        return [self._slot_json(name, setup) for name in self.index]

    def skins_json(self) -> list[Json]:
        members: dict[str, Json] = {skin: {} for skin in self.skins}
        for field in ("bones", "constraints"):
            for node in self._rig.items(field):
                group = node.data["type"] if field == "constraints" else field
                for skin in node.get("skins", list_of(NAME, 1), ()):
                    node.check_known(skin, "skin", members, "skins")
                    members[skin].setdefault(group, []).append(node.data["name"])
        return [
            {
                "name": skin,
                **members[skin],
                "attachments": {
                    slot: {name: attachment.json for name, attachment in placeholders.items()}
                    for slot, placeholders in slots.items()
                },
            }
            for skin, slots in self.skins.items()
        ]

    def _fill_from_manifest(self, manifest: Manifest, images: Images) -> None:
        order = {name: i for i, name in enumerate(self.declared)}
        present = [part for part in manifest.parts.values() if part.images]
        for part in present:
            part.node.check_known(part.slot, "rig slot", order)
        for back, front in pairwise(present):
            if order[back.slot] > order[front.slot]:
                raise front.node.error(
                    f"{front.draw_order} puts {show(front.slot)} in front of {show(back.slot)}, "
                    "but the rig's slots list it behind. Reorder one of the two.",
                    "draw_order",
                )
        for part in present:
            bone = self.declared[part.slot].data["bone"]
            for name, each in part_attachments(part, manifest, bone, self._bones, images).items():
                self._add(("default", part.slot, name), each)

    def _add(self, key: AttachmentKey, attachment: Attachment) -> None:
        skin, slot, placeholder = key
        self.skins[skin].setdefault(slot, {})[placeholder] = attachment
        self._placeholders.setdefault(slot, {})[placeholder] = None
        if attachment.mesh_kind in ("ring", "ribbon"):
            self._generated_vertices += attachment.vertex_count
        if self._generated_vertices > MAX_GENERATED_VERTICES:
            raise attachment.node.error(
                f"takes the rig past the limit of {MAX_GENERATED_VERTICES:,} generated vertices. "
                "Use fewer rows or hull points."
            )

    def _fill_from_skins(self, reader: AttachmentReader) -> None:
        from_manifest = set(self.skins["default"])
        for skin, skin_node in self._rig.child("skins").entries():
            self.skins.setdefault(skin, {})
            for slot, slot_node in skin_node.entries():
                slot_node.check_known(slot, "slot", self.declared)
                if slot in from_manifest and slot_node.names():
                    raise slot_node.error(
                        f"the manifest also fills slot {show(slot)}. Keep one of the two."
                    )
                bone = self.declared[slot].data["bone"]
                for name, node in slot_node.entries():
                    self._add((skin, slot, name), reader.read(node, name, bone))

    def _slot_json(self, name: str, setup: Node) -> Json:
        node = stated_by = self.declared[name]
        slot = node.take(SLOT)
        if setup.has(name):
            stated_by = setup.child(name)
            stated_by.allow("attachment", "color")
            if "attachment" in node.data or (node.has("color") and stated_by.has("color")):
                raise stated_by.error(
                    f"{node.source.path} also states the setup of slot {show(name)}. "
                    "Keep it in one of the two files."
                )
            if stated_by.has("color"):
                slot["color"] = colour_text(read_rgba(stated_by, "color"))
        elif "attachment" not in node.data:
            raise node.error(
                'has attachments but no setup attachment. Add "attachment" (null for none) '
                'here, or an entry in the motion\'s "setup".'
            )
        if stated_by.has("attachment"):
            known = self._placeholders[name]
            slot["attachment"] = stated_by.resolve("attachment", "attachment", known)
        return {key: slot[key] for key in SLOT if key in slot}
