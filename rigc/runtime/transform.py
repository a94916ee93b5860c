"""Transform constraints: properties of one bone drive properties of others."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..kinds import BOOLEAN, NUMBER, TEXT
from ..node import Node
from .bones import Bones, Tree
from .frames import Frame, Local, heading, short_way, turn
from .reading import find, reference, references


class Property(NamedTuple):
    field: str  # of Local
    offset_key: str
    mix_key: str


PROPERTIES = {
    "rotate": Property("rotation", "rotation", "mixRotate"),
    "x": Property("x", "x", "mixX"),
    "y": Property("y", "y", "mixY"),
    "scaleX": Property("scale_x", "scaleX", "mixScaleX"),
    "scaleY": Property("scale_y", "scaleY", "mixScaleY"),
    "shearY": Property("shear_y", "shearY", "mixShearY"),
}
MIX_FOLLOWS = {"mixY": "mixX", "mixScaleY": "mixScaleX"}


class Link(NamedTuple):
    """The line that takes a source's value to a driven one, and the range that it is kept in."""

    field: str
    mix_key: str
    gain: float
    offset: float
    limit: float


class Transform:
    def __init__(self, node: Node, tree: Tree) -> None:
        self.name = node.need("name", TEXT)
        self.bones = references(node, "bones", "bone", tree.index)
        self.source = reference(node, "source", "bone", tree.index)
        self._local_source = node.get("localSource", BOOLEAN, False)
        self._local_target = node.get("localTarget", BOOLEAN, False)
        self._additive = node.get("additive", BOOLEAN, False)
        self._clamp = node.get("clamp", BOOLEAN, False)
        self._offsets = {p.field: node.get(p.offset_key, NUMBER, 0.0) for p in PROPERTIES.values()}
        self._inputs = [
            (
                find(entry, "property", name, PROPERTIES).field,
                entry.get("offset", NUMBER, 0.0),
                links,
            )
            for name, entry in node.child("properties").entries()
            if (links := _read_links(entry.child("to")))
        ]
        driven = {link.mix_key for _, _, links in self._inputs for link in links}
        self.setup: dict[str, float] = {}
        for _, _, key in PROPERTIES.values():
            default = self.setup[MIX_FOLLOWS[key]] if key in MIX_FOLLOWS else 1.0
            self.setup[key] = node.get(key, NUMBER, default) if key in driven else 0.0

    def apply(self, bones: Bones, mixes: Mapping[str, Any]) -> None:
        if not any(mixes.values()):
            return
        # Every frame is read before any is changed: the bones may descend from one another.
        frames = {} if self._local_target else {bone: bones.frame(bone) for bone in self.bones}
        if not self._local_source:
            frames[self.source] = bones.frame(self.source)
        for bone in self.bones:
            local = bones.edit_local(bone) if self._local_target else None
            for field, offset, links in self._inputs:
                value = self._read(bones, frames, field) - offset
                for link in links:
                    if not mixes[link.mix_key]:
                        continue
                    change = link.field, self._map(link, value), mixes[link.mix_key], self._additive
                    if local:
                        _drive_local(local, *change)
                    else:
                        frames[bone] = _drive_world(frames[bone], *change)
        if not self._local_target:
            for bone in sorted(self.bones):
                bones.set_frame(bone, frames[bone])

    def _read(self, bones: Bones, frames: Mapping[int, Frame], field: str) -> float:
        offset = self._offsets[field]
        if self._local_source:
            return getattr(bones.local(self.source), field) + offset
        frame = frames[self.source]
        if field in ("x", "y"):
            point = frame.origin + frame.vector(complex(self._offsets["x"], self._offsets["y"]))
            return point.real if field == "x" else point.imag
        if field == "rotation":
            angle = heading(frame.x) + (offset if frame.area > 0 else -offset)
            return angle + 360 if angle < 0 else angle
        return measure(frame, field) + offset

    def _map(self, link: Link, value: float) -> float:
        value = link.offset + link.gain * value
        return sorted((link.offset, value, link.limit))[1] if self._clamp else value


def _read_links(targets: Node) -> list[Link]:
    links = []
    for name, entry in targets.entries():
        field, _, mix_key = find(entry, "property", name, PROPERTIES)
        line = (
            entry.get("scale", NUMBER, 1.0),
            entry.get("offset", NUMBER, 0.0),
            entry.get("max", NUMBER, 1.0),
        )
        links.append(Link(field, mix_key, *line))
    return links


def measure(frame: Frame, field: str) -> float:
    match field:
        case "x":
            return frame.origin.real
        case "y":
            return frame.origin.imag
        case "rotation":
            return heading(frame.x)
        case "scale_x":
            return abs(frame.x)
        case "scale_y":
            return abs(frame.y)
    return heading(frame.y) - heading(frame.x) - 90


def _change(current: float, field: str, value: float, additive: bool) -> float:
    """Return what a full mix adds to a property. An additive scale multiplies."""
    if field in ("scale_x", "scale_y") and (additive or not current):
        return current * (value - 1)
    return value if additive else value - current


def _drive_local(local: Local, field: str, value: float, mix: float, additive: bool) -> None:
    current = getattr(local, field)
    setattr(local, field, current + mix * _change(current, field, value, additive))


def _drive_world(frame: Frame, field: str, value: float, mix: float, additive: bool) -> Frame:
    x, y, origin = frame
    current = measure(frame, field)
    change = _change(current, field, value, additive)
    match field:
        case "x":
            origin += change * mix
        case "y":
            origin += 1j * change * mix
        case "rotation":
            spin = turn(short_way(change) * mix)
            x, y = x * spin, y * spin
        case "shear_y":
            y *= turn((change if additive else short_way(change)) * mix)
        case "scale_x" if current:
            x *= 1 + change * mix / current
        case "scale_y" if current:
            y *= 1 + change * mix / current
    return Frame(x, y, origin)
