"""The structure that animations refer to: bones, slots, constraints, events and invariants."""

from dataclasses import dataclass
from math import hypot
from pathlib import Path

from ..errors import show, unknown
from ..facts import Detached, Facts
from ..kinds import NAME, NUMBER, TEXT, integer, list_of
from ..node import Node
from ..spine import VERSION, Json
from .bones import Bones
from .constraints import read_constraints
from .images import Images
from .manifest import Manifest
from .slots import Slots
from .transforms import direction

MAX_DETACHED = 1024
RIG_FIELDS = ("spec", "name", "images", "atlas", "skeleton", "bones", "slots", "skins")
HEADER = {
    **dict.fromkeys(("x", "y", "width", "height", "fps", "referenceScale"), NUMBER),
    "images": TEXT,
}
PAYLOAD = {"int": integer(), "float": NUMBER, "string": TEXT}
SOUND = {"volume": NUMBER, "balance": NUMBER}
EVENT = {**PAYLOAD, "audio": NAME, **SOUND}


@dataclass(frozen=True)
class Rig:
    header: Json
    bones: Bones
    slots: Slots
    images: Images
    constraints: dict[str, Json]
    events: dict[str, Json]
    facts: Facts

    def constraints_of(self, kind: str) -> list[str]:
        return [name for name, each in self.constraints.items() if each["type"] == kind]


def read_rig(rig: Node, motion: Node, manifest: Manifest | None, folder: Path | None) -> Rig:
    rig.allow(*RIG_FIELDS, "constraints", "events", "invariants")
    header = _header(rig.child("skeleton"), manifest)
    bones, images = Bones(rig, manifest), Images()
    for path in dict.fromkeys(map(rig.path, rig.get("atlas", _one_or_more_names, []))):
        images.add_packed(path, rig)
    slots = Slots(rig, bones)
    slots.fill(manifest, images, folder or rig.path(rig.get("images", TEXT, ".")))
    facts = _facts(rig.child("invariants"), manifest, bones, slots)
    _check_mesh_budget(rig, slots, facts)
    events = {name: _event(node) for name, node in rig.child("events").entries()}
    constraints = read_constraints(rig, motion, bones, slots)
    return Rig(header, bones, slots, images, constraints, events, facts)


def _one_or_more_names(value: object) -> list[str]:
    return list_of(NAME)(value if isinstance(value, list) else [value])


def _header(node: Node, manifest: Manifest | None) -> Json:
    node.allow(*HEADER)
    header: Json = {"spine": VERSION, "x": 0, "y": 0}
    if manifest:
        header["width"], header["height"] = manifest.size
    header |= node.take(HEADER)
    if "width" not in header or "height" not in header:
        raise node.error('the stage has no size. Give "width" and "height", or a manifest.')
    return header


def _event(node: Node) -> Json:
    node.allow(*EVENT)
    event = node.take(EVENT)
    check_sound(node, event)
    return event


def check_sound(node: Node, event: Json) -> None:
    for key in SOUND:
        if node.has(key) and "audio" not in event:
            raise node.error('the event has no "audio". Give it one, or remove this field.', key)


def _facts(node: Node, manifest: Manifest | None, bones: Bones, slots: Slots) -> Facts:
    node.allow("meshSlots", "meshTriangles", "axisBone", "massBone", "detached")
    facts = Facts(
        slot_order=list(slots.declared),
        mesh_kinds={key: a.mesh_kind for key, a in slots.attachments().items() if a.mesh_kind},
        mesh_slots=node.get("meshSlots", integer(0)),
        mesh_triangles=node.get("meshTriangles", integer(0)),
        detached=[_detached(each, bones) for each in node.items("detached", at_most=MAX_DETACHED)],
    )
    if node.has("massBone"):
        facts.mass_bone = bones.resolve(node, "massBone")
    if node.has("axisBone"):
        facts.axis_bone = bones.resolve(node, "axisBone")
        world = bones.world[facts.axis_bone]
        if length := hypot(world.a, world.c):
            facts.axis = world.a / length, world.c / length
    if manifest:
        facts.contact_depth = manifest.contact_depth
        facts.cap_containment_ceiling = manifest.cap_containment_ceiling
        if manifest.axis_degrees is not None:
            facts.axis = direction(-manifest.axis_degrees)
    return facts


def _detached(node: Node, bones: Bones) -> Detached:
    node.allow("bone", "notUnder", "why")
    if (ancestor := node.need("notUnder", NAME)) not in bones.index:
        node.warn(f"this can never fail: {unknown('bone', ancestor, bones.index)}", "notUnder")
    return Detached(node.need("bone", NAME), ancestor, node.get("why", TEXT, ""))


def _check_mesh_budget(rig: Node, slots: Slots, facts: Facts) -> None:
    # The states of a manifest's part are one object, and count once.
    meshes = list({id(a): a for a in slots.attachments().values() if a.mesh_kind}.values())
    if facts.mesh_slots is None:
        for mesh in meshes:
            if mesh.mesh_kind != "authored":
                raise mesh.node.error(
                    f"a generated {mesh.mesh_kind} needs a mesh budget. Add "
                    f'"invariants": {{"meshSlots": {len(meshes)}}} to {rig.source.path}.'
                )
    elif len(meshes) > facts.mesh_slots:
        raise rig.child("invariants").error(
            f"the budget is {show(facts.mesh_slots)}, but the rig has {len(meshes)} meshes. "
            "Raise it, or make some of them regions.",
            "meshSlots",
        )
