"""Any skeleton's JSON as flat lists, for the commands that examine it without playing it.

Only its nesting and the types of its names are checked here. Values may be anything.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from .errors import show
from .facts import AttachmentKey
from .kinds import TEXT, are_numbers, is_number, list_of
from .node import Node, Source
from .spine import CONSTRAINT_TYPES, MAX_ITEMS, Binding, Json, split_bindings

FLOAT32_MAX = 3.4e38
NAMES = list_of(TEXT)
NAME_FIELDS = dict.fromkeys(
    ("parent", "bone", "slot", "attachment", "target", "source", "animation", "type"), TEXT
)
ATTACHMENT_NAME_FIELDS = dict.fromkeys(
    ("type", "name", "path", "end", "source", "skin", "slot"), TEXT
)


@dataclass(frozen=True)
class Attachment:
    key: AttachmentKey
    data: Json

    def __str__(self) -> str:
        return f"{self.type} {show('/'.join(self.key))}"

    @property
    def type(self) -> str:
        return self.data.get("type") or "region"

    @property
    def is_linked(self) -> bool:
        return self.type in ("mesh", "linkedmesh") and bool(self.data.get("source"))

    @property
    def region(self) -> str:
        return self.data.get("path") or self.data.get("name") or self.key[2]

    def numbers(self, field: str) -> list[float]:
        """Return an array of finite numbers; an empty one for anything else."""
        return self.data[field] if are_numbers(self.data.get(field), FLOAT32_MAX) else []

    @cached_property
    def vertex_count(self) -> int:
        if self.type in ("mesh", "linkedmesh"):
            return len(self.numbers("uvs")) // 2
        count = self.data.get("vertexCount")
        return int(count or 0) if is_number(count) else 0

    @cached_property
    def is_weighted(self) -> bool:
        return len(self.numbers("vertices")) != 2 * self.vertex_count

    @cached_property
    def bindings(self) -> list[list[Binding]]:
        """Each vertex's bones. Empty if it is unweighted or malformed."""
        return (split_bindings(self.numbers("vertices")) or []) if self.is_weighted else []


@dataclass(frozen=True)
class Timeline:
    animation: str
    group: str  # the animation's field, such as "bones"
    target: tuple[str, ...]  # one name; skin, slot and placeholder; or nothing
    kind: str
    keys: list[Json]

    def __str__(self) -> str:
        return f"animation {show(self.animation)}, {self.path}"

    @property
    def path(self) -> str:
        kind = () if self.kind == self.group else (self.kind,)
        return show(".".join((self.group, *self.target, *kind))).strip('"')

    @cached_property
    def times(self) -> list[float]:
        """The key times. One that is not a number counts as 0."""
        times = [key.get("time", 0) for key in self.keys]
        if are_numbers(times, FLOAT32_MAX):
            return times
        return [time if is_number(time, FLOAT32_MAX) else 0 for time in times]


class Outline:
    def __init__(self, data: Any, path: Path) -> None:
        root = Node(data, Source(path))
        self.data: Json = data
        self.header = root.child("skeleton").data
        self.bones = _named(root, "bones")
        self.slots = _named(root, "slots")
        self.constraints = _named(root, "constraints")
        self.events = {name: node.data for name, node in root.child("events").entries()}
        # Before 3.8 the skins were an object, which 4.3 reads as no skins at all.
        skins = [] if isinstance(data.get("skins"), dict) else root.items("skins")
        self.skins = [_skin(node) for node in skins]
        self.attachments = {each.key: each for node in skins for each in _attachments(node)}
        animations = list(root.child("animations").entries())
        self.animations = {name: node.data for name, node in animations}
        self.timelines = [each for name, node in animations for each in _timelines(name, node)]
        self.bone_index = _first_positions(self.bones)
        self.slot_index = _first_positions(self.slots)

    @cached_property
    def parents(self) -> list[int | None]:
        """Each bone's parent as Spine resolves it: None unless it is listed earlier."""
        found = (self.bone_index.get(bone.get("parent", "")) for bone in self.bones)
        return [p if p is not None and p < i else None for i, p in enumerate(found)]

    @cached_property
    def durations(self) -> dict[str, float]:
        durations = dict.fromkeys(self.animations, 0.0)
        for timeline in self.timelines:
            if timeline.keys:
                name = timeline.animation
                durations[name] = max(durations[name], timeline.times[-1])
        return durations

    @cached_property
    def constraint_names(self) -> dict[str, dict[str, Json]]:
        """The constraints by type, then by name."""
        return {
            kind: {each["name"]: each for each in self.constraints if each.get("type") == kind}
            for kind in CONSTRAINT_TYPES
        }

    def counts(self) -> dict[str, int]:
        parts = ("bones", "slots", "skins", "attachments", "constraints", "animations", "events")
        return {part: len(getattr(self, part)) for part in parts}

    def of_type(self, *types: str) -> list[Attachment]:
        return [each for each in self.attachments.values() if each.type in types]

    def meshes(self) -> list[Attachment]:
        """Return the meshes that have geometry of their own."""
        return [each for each in self.of_type("mesh") if not each.is_linked]

    def in_group(self, *groups: str) -> list[Timeline]:
        return [each for each in self.timelines if each.group in groups]

    def descendants(self, ancestor: str) -> set[str]:
        inside = {self.bone_index.get(ancestor, -1)}
        for index, parent in enumerate(self.parents):
            if parent in inside:
                inside.add(index)
        return {self.bones[i]["name"] for i in inside if i >= 0} - {ancestor}


def _named(root: Node, key: str) -> list[Json]:
    nodes = root.items(key, at_most=MAX_ITEMS)
    for node in nodes:
        node.need("name", TEXT)
        node.take(NAME_FIELDS)
        node.get("bones", NAMES)
        for _, source in node.child("properties").entries():
            list(source.child("to").entries())
    return [node.data for node in nodes]


def _first_positions(items: list[Json]) -> dict[str, int]:
    positions: dict[str, int] = {}
    for index, item in enumerate(items):
        positions.setdefault(item["name"], index)
    return positions


def _skin(node: Node) -> Json:
    node.need("name", TEXT)
    node.take(dict.fromkeys(("bones", *CONSTRAINT_TYPES), NAMES))
    return node.data


def _attachments(skin: Node) -> Iterator[Attachment]:
    for slot, placeholders in skin.child("attachments").entries():
        for placeholder, node in placeholders.entries():
            node.take(ATTACHMENT_NAME_FIELDS)
            node.child("sequence")
            yield Attachment((skin.data["name"], slot, placeholder), node.data)


def _timelines(name: str, animation: Node) -> Iterator[Timeline]:
    for group in ("slots", "bones", "path", "physics", "slider"):
        for target, node in animation.child(group).entries():
            for kind in node.names():
                yield Timeline(name, group, (target,), kind, _keys(node, kind))
    for group in ("ik", "transform"):
        node = animation.child(group)
        for target in node.names():
            yield Timeline(name, group, (target,), group, _keys(node, target))
    for skin, slots in animation.child("attachments").entries():
        for slot, placeholders in slots.entries():
            for placeholder, node in placeholders.entries():
                for kind in node.names():
                    path = skin, slot, placeholder
                    yield Timeline(name, "attachments", path, kind, _keys(node, kind))
    if animation.has("drawOrder"):
        yield Timeline(name, "drawOrder", (), "drawOrder", _order_keys(animation, "drawOrder"))
    for folder in animation.items("drawOrderFolder"):
        folder_slots, keys = tuple(folder.get("slots", NAMES, ())), _order_keys(folder, "keys")
        yield Timeline(name, "drawOrderFolder", folder_slots, "drawOrderFolder", keys)
    if animation.has("events"):
        for key in animation.items("events"):
            key.need("name", TEXT)
        yield Timeline(name, "events", (), "events", animation.array("events"))


def _keys(node: Node, field: str) -> list[Json]:
    node.require(field, "an array of keys")
    keys = node.array(field)
    if field == "attachment" or not {dict}.issuperset(map(type, keys)):
        for key in node.items(field):
            key.get("name", TEXT)
    return keys


def _order_keys(node: Node, field: str) -> list[Json]:
    for key in node.items(field):
        for offset in key.items("offsets"):
            offset.need("slot", TEXT)
    return node.array(field)
