"""Constraints, from the rig and from the motion's `physics`."""

from collections.abc import Callable
from functools import partial

from ..errors import show
from ..kinds import BOOLEAN, NUMBER, choice, enum
from ..node import Node
from ..spine import (
    CONSTRAINT_TYPES,
    MAX_ITEMS,
    PATH_MODES,
    PHYSICS_COMPONENTS,
    PHYSICS_DEFAULTS,
    PHYSICS_SETTINGS,
    SCALE_Y_MODES,
    TRANSFORM_MIXES,
    TRANSFORM_PROPERTIES,
    Json,
)
from .bones import Bones, new_name, skin_only
from .slots import Slots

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
PATH = {
    **{key: enum(modes) for key, modes in PATH_MODES.items()},
    **dict.fromkeys(("rotation", "position", "spacing", *TRANSFORM_MIXES[:3]), NUMBER),
}
SLIDER = {"additive": BOOLEAN, "loop": BOOLEAN, "mix": NUMBER, "time": NUMBER}
DRIVER = {**dict.fromkeys(("from", "to", "scale", "max"), NUMBER), "local": BOOLEAN}
COMMON_FIELDS = ("name", "type", "skin", "skins")


def read_constraints(rig: Node, motion: Node, bones: Bones, slots: Slots) -> dict[str, Json]:
    """Return the constraints by name, in the order that Spine applies them."""
    constraints: dict[str, Json] = {}
    readers: dict[str, Callable[[Node, Bones], Json]] = {
        "ik": _ik,
        "transform": _transform,
        "path": partial(_path, slots=slots),
        "physics": _physics,
        "slider": partial(_slider, animations=motion.child("animations").names()),
    }
    for node in rig.items("constraints", at_most=MAX_ITEMS):
        name = new_name(node, "constraint", constraints)
        kind = node.need("type", choice(CONSTRAINT_TYPES))
        fields = readers[kind](node, bones) | node.take({"skin": BOOLEAN})
        fields |= skin_only(node, "constraint")
        constraints[name] = {"name": name, "type": kind, **fields}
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


def _path(node: Node, bones: Bones, slots: Slots) -> Json:
    node.allow(*COMMON_FIELDS, "bones", "slot", *PATH)
    slot = slots.resolve(node, "slot")
    shown = (each for skin in slots.skins.values() for each in skin.get(slot, {}).values())
    if not any(each.json.get("type") == "path" for each in shown):
        node.warn(f"{show(slot)} has no path attachment, so nothing moves. Give it one.", "slot")
    return {"bones": bones.resolve_all(node, "bones"), "slot": slot, **node.take(PATH)}


def _slider(node: Node, bones: Bones, animations: list[str]) -> Json:
    driven = node.one_of("bone", "time") == "bone"
    node.allow(*COMMON_FIELDS, "animation", "bone", *SLIDER, *(("property", *DRIVER) * driven))
    fields = {"animation": node.resolve("animation", "animation", animations), **node.take(SLIDER)}
    if not driven:
        return fields
    source = node.resolve("property", "property", TRANSFORM_PROPERTIES)
    return fields | {"bone": bones.resolve(node, "bone"), "property": source, **node.take(DRIVER)}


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
