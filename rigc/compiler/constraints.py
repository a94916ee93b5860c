"""IK, transform and physics constraints, from the rig and from the motion's `physics`."""

from ..errors import show
from ..kinds import BOOLEAN, NUMBER, enum
from ..node import Node
from ..spine import (
    MAX_ITEMS,
    PHYSICS_COMPONENTS,
    PHYSICS_DEFAULTS,
    PHYSICS_SETTINGS,
    SCALE_Y_MODES,
    TRANSFORM_MIXES,
    TRANSFORM_PROPERTIES,
    Json,
)
from .attachments import read_type
from .bones import Bones, new_name, warn_if_skin_only

SCALE_Y = enum(SCALE_Y_MODES)
IK_SWITCHES = dict.fromkeys(("bendPositive", "compress", "stretch"), BOOLEAN)
IK = {"scaleY": SCALE_Y, "mix": NUMBER, "softness": NUMBER, **IK_SWITCHES}
TRANSFORM = {
    **dict.fromkeys(("localSource", "localTarget", "additive", "clamp"), BOOLEAN),
    **dict.fromkeys(("rotation", "x", "y", "scaleX", "scaleY", "shearY"), NUMBER),
    **dict.fromkeys(TRANSFORM_MIXES, NUMBER),
}
MAPPING = dict.fromkeys(("offset", "max", "scale"), NUMBER)
PHYSICS = {
    **dict.fromkeys(PHYSICS_COMPONENTS, NUMBER),
    "scaleY": SCALE_Y,
    **dict.fromkeys(("limit", "fps", *PHYSICS_SETTINGS), NUMBER),
    **{f"{setting}Global": BOOLEAN for setting in PHYSICS_SETTINGS},
}
COMMON_FIELDS = ("name", "type", "skin")


def read_constraints(rig: Node, motion: Node, bones: Bones) -> dict[str, Json]:
    """Return the constraints by name, in the order that Spine applies them."""
    constraints: dict[str, Json] = {}
    readers = {"ik": _ik, "transform": _transform, "physics": _physics}
    for node in rig.items("constraints", at_most=MAX_ITEMS):
        name = new_name(node, "constraint", constraints)
        kind = read_type(node, "type", tuple(readers), ("path", "slider"))
        fields = readers[kind](node, bones) | node.take({"skin": BOOLEAN})
        constraints[name] = {"name": name, "type": kind, **fields}
        warn_if_skin_only(node, "constraint")
    for name, node in motion.child("physics").entries():
        if name in constraints:
            raise node.error(
                f"{rig.source.path} also declares a constraint {show(name)}. Keep one of the two."
            )
        constraints[name] = {"name": name, "type": "physics", **_motion_physics(node, bones)}
    return constraints


def _ik(node: Node, bones: Bones) -> Json:
    node.allow(*COMMON_FIELDS, "bones", "target", *IK)
    chain = bones.resolve_all(node, "bones")
    return {"bones": chain, "target": bones.resolve(node, "target"), **node.take(IK)}


def _transform(node: Node, bones: Bones) -> Json:
    node.allow(*COMMON_FIELDS, "bones", "source", "properties", *TRANSFORM)
    head: Json = {
        "bones": bones.resolve_all(node, "bones"),
        "source": bones.resolve(node, "source"),
    }
    if node.has("properties"):
        head["properties"] = _properties(node.child("properties"))
    mapped = {to for entry in head.get("properties", {}).values() for to in entry.get("to", ())}
    if not mapped:
        node.warn('maps no "properties", so it moves nothing. Map at least one.')
    for first, second, mix in (("x", "y", "mixY"), ("scaleX", "scaleY", "mixScaleY")):
        if second in mapped and first not in mapped and not node.has(mix):
            node.warn(f'maps "{second}" without "{first}", which Spine mutes. State "{mix}".')
    return head | node.take(TRANSFORM)


def _properties(node: Node) -> Json:
    properties: Json = {}
    for name, source in node.entries():
        source.check_known(name, "property", TRANSFORM_PROPERTIES)
        source.allow("offset", "to")
        entry = source.take({"offset": NUMBER})
        if source.has("to"):
            entry["to"] = {}
        for to, target in source.child("to").entries():
            target.check_known(to, "property", TRANSFORM_PROPERTIES)
            target.allow(*MAPPING)
            entry["to"][to] = _as_written(target.take(MAPPING), target)
        properties[name] = _as_written(entry, source)
    return properties


def _as_written(fields: Json, node: Node) -> Json:
    return {key: fields[key] for key in node.data if key in fields}


def _physics(node: Node, bones: Bones) -> Json:
    node.allow(*COMMON_FIELDS, "bone", "scaleYMode", *PHYSICS)
    fields = node.take(PHYSICS)
    if node.one_of("scaleY", "scaleYMode") == "scaleYMode":
        fields["scaleY"] = node.need("scaleYMode", SCALE_Y)
    return {"bone": bones.resolve(node, "bone")} | {k: fields[k] for k in PHYSICS if k in fields}


def _motion_physics(node: Node, bones: Bones) -> Json:
    node.allow("bone", *PHYSICS_DEFAULTS)
    stated = node.take(dict.fromkeys(PHYSICS_DEFAULTS, NUMBER))
    fields = {key: value for key, value in stated.items() if value != PHYSICS_DEFAULTS[key]}
    if fields.keys().isdisjoint(PHYSICS_COMPONENTS):
        raise node.error(f"moves nothing. Make one of {', '.join(PHYSICS_COMPONENTS)} non-zero.")
    return {"bone": bones.resolve(node, "bone"), **fields}
