"""Tracks: one property of a bone, a slot or a physics constraint, or of a group of them."""

from ..errors import show
from ..kinds import NAME, NUMBER, numbers
from ..node import Node
from ..spine import KEY_FIELDS, Json
from .keys import CURVE_FIELDS, Draft, Keyer, key_nodes
from .rig import Rig
from .slots import colour_text, read_rgba

PROPERTIES = {
    "bone": tuple(name for name, fields in KEY_FIELDS["bones"].items() if fields),
    "slot": ("rgba", "attachment"),
    "physics": ("mix", "reset"),
}
TARGET_OF = {name: target for target, names in PROPERTIES.items() for name in names}
GROUP_OF = {"bone": "bones", "slot": "slots", "physics": "physics"}


def add_track(
    animation: Json, node: Node, rig: Rig, groups: dict[str, list[str]], keyer: Keyer
) -> None:
    node.allow(*PROPERTIES, "group", "property", "keys", "lag", "stagger")
    field = node.one_of(*PROPERTIES, "group")
    if field is None:
        raise node.error('has no target. Give one of "bone", "slot", "physics" or "group".')
    if field == "group":
        members = groups[node.resolve(field, "group", groups)]
        kind = node.resolve("property", "property", TARGET_OF)
    else:
        members = [node.need(field, NAME)]
        kind = node.resolve("property", f"{field} property", PROPERTIES[field])
    target = TARGET_OF[kind]
    lag, stagger = node.get("lag", NUMBER, 0), node.get("stagger", NUMBER, 0)
    nodes = key_nodes(node)
    keyer.budget.spend(len(nodes) * len(members), node)
    drafts = _drafts(nodes, kind)
    for i, member in enumerate(members):
        _check_member(node, field, target, member, rig)
        if kind == "attachment":
            _check_placeholders(nodes, member, rig)
        timelines = animation[GROUP_OF[target]].setdefault(member, {})
        if kind in timelines:
            raise node.error(
                f"{show(kind)} of {target} {show(member)} already has a track. Merge the two."
            )
        timelines[kind] = keyer.keys(drafts, shift=lag + stagger * i)


def _check_member(node: Node, field: str, target: str, member: str, rig: Rig) -> None:
    if target == "bone":
        node.check_known(member, "bone", rig.bones.index, field)
    elif target == "slot":
        rig.slots.check_emitted(member, node, field)
    elif rig.constraints.get(member, {}).get("type") != "physics":
        node.check_known(member, "physics constraint", rig.constraints_of("physics"), field)


def _check_placeholders(nodes: list[Node], slot: str, rig: Rig) -> None:
    known = rig.slots.skins["default"].get(slot, {})
    kind = f"default-skin attachment of slot {show(slot)}:"
    for node in nodes:
        if node.has("v"):
            node.resolve("v", kind, known)


def _drafts(nodes: list[Node], kind: str) -> list[Draft]:
    for node in nodes:
        node.allow("v", *CURVE_FIELDS)
    if TARGET_OF[kind] != "bone":
        return [_special_draft(node, kind) for node in nodes]
    fields = KEY_FIELDS["bones"][kind]
    shape = numbers(len(fields))
    return [
        (node, dict(zip(fields, values := node.need("v", shape), strict=True)), values)
        for node in nodes
    ]


def _special_draft(node: Node, kind: str) -> Draft:
    if kind == "rgba":
        rgba = read_rgba(node, "v")
        return node, {"color": colour_text(rgba)}, rgba
    if kind == "mix":
        (mix,) = node.need("v", numbers(1))
        if not 0 <= mix <= 1:
            raise node.error(f"found {mix}; write a mix from 0 to 1.", "v")
        return node, {"value": mix}, [mix]
    if kind == "reset":
        if node.has("v"):
            raise node.error(
                f"found {show(node.data['v'])}; a reset has no value: write null.", "v"
            )
        return node, {}, ()
    if "v" not in node.data:
        raise node.error('the field "v" is missing. Name an attachment, or write null for none.')
    return node, {"name": node.get("v", NAME)}, ()
