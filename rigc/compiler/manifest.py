"""The cut manifest: where each part lies in one picture, in crop pixels with y down."""

from dataclasses import dataclass
from math import dist
from pathlib import Path

from ..errors import show
from ..files import is_file
from ..kinds import NAME, NUMBER, POINT, POSITIVE, SIZE, accepting, are_numbers
from ..node import Node
from .transforms import Point, direction

AXIS_TOLERANCE = 1e-3
UNREAD = ("schema", "base", "state_machine", "insertion", "roi")
PART_FIELDS = ("slot", "rig_slot", "draw_order", "offset", "size", "image", "states", "state_key")
ANCHOR = accepting(lambda v: are_numbers(v) and len(v) in (2, 3), "[x, y] or [x, y, degrees]")


@dataclass(frozen=True)
class Part:
    node: Node
    slot: str
    draw_order: float
    offset: Point
    size: Point
    images: list[Path]

    @property
    def centre(self) -> Point:
        return self.offset[0] + self.size[0] / 2, self.offset[1] + self.size[1] / 2


class Manifest:
    def __init__(self, node: Node) -> None:
        node.allow("crop", "parts", "anchors", "axis", "stroke", *UNREAD)
        self.node = node
        self.notes: list[str] = []  # the DROP and ABSENT lines
        node.require("crop", '{"w": width, "h": height}')
        crop = node.child("crop")
        crop.allow("x", "y", "w", "h", "resample")
        self.size: Point = crop.need("w", POSITIVE), crop.need("h", POSITIVE)
        anchors = node.child("anchors")
        self.anchors = {name: anchors.need(name, ANCHOR) for name in anchors.names()}
        self.axis_degrees = _read_axis(node.child("axis")) if node.has("axis") else None
        stroke = node.child("stroke")
        stroke.allow("contact_depth", "cap_containment_ceiling", "amplitude", "extension")
        self.contact_depth = stroke.get("contact_depth", POSITIVE)
        self.cap_containment_ceiling = stroke.get("cap_containment_ceiling", POSITIVE)
        self.parts: dict[str, Part] = {}  # by rig slot, back to front
        for part in sorted(map(self._read_part, node.items("parts")), key=lambda p: p.draw_order):
            if self.parts.setdefault(part.slot, part) is not part:
                raise part.node.error(
                    f"another part already fills slot {show(part.slot)}. "
                    'Give each its own slot, or make them "states" of one part.'
                )

    def to_world(self, point: Point) -> Point:
        return point[0], self.size[1] - point[1]

    def _read_part(self, node: Node) -> Part:
        node.allow(*PART_FIELDS, "polygon", "mesh")
        slot = node.get("rig_slot", NAME) or node.need("slot", NAME)
        return Part(
            node=node,
            slot=slot,
            draw_order=node.need("draw_order", NUMBER),
            offset=tuple(node.get("offset", POINT, (0, 0))),
            size=tuple(node.get("size", SIZE, self.size)),
            images=self._read_images(node, slot),
        )

    def _read_images(self, node: Node, slot: str) -> list[Path]:
        source = node.one_of("image", "states")
        if source == "image":
            return [node.path(node.need("image", NAME))]
        if source is None:
            if "image" not in node.data:
                raise node.error('needs "image" or "states". Write "image": null if it is absent.')
            self.notes.append(f"ABSENT  {slot}: the manifest gives it no image")
        states, images = node.child("states"), []
        for state in filter(states.has, states.data):
            path = node.path(states.need(state, NAME))
            if is_file(path):
                images.append(path)
            else:
                self.notes.append(f"DROP  {slot}/{state}: {path} is not on disk")
        return images


def _read_axis(axis: Node) -> float:
    axis.allow("deg", "unit")
    angle, unit = axis.need("deg", NUMBER), axis.need("unit", POINT)
    x, y = direction(angle)
    if dist(unit, (x, y)) > AXIS_TOLERANCE:
        raise axis.error(
            f'found {show(unit)}, but "deg" {angle} means [{x:.6f}, {y:.6f}]. Correct one of them.',
            "unit",
        )
    return angle
