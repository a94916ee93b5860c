"""Tracks: one property of a bone, a slot or a constraint, or of a group of them."""

from ..errors import show
from ..kinds import NAME, NUMBER, enum, numbers
from ..node import Node
from ..spine import COLOUR_FIELDS, INHERIT_MODES, KEY_FIELDS, Json, curve_channels
from .keys import CURVE_FIELDS, Draft, Keyer, key_nodes
from .rig import Rig
from .slots import colour_text, read_rgba

GROUP_OF = {"bone": "bones", "slot": "slots"} | {k: k for k in ("physics", "path", "slider")}
PROPERTIES = {target: tuple(KEY_FIELDS[group]) for target, group in GROUP_OF.items()}
TARGET_OF = {name: target for target, names in reversed(PROPERTIES.items()) for name in names}


def add_track(
    animation: Json, node: Node, rig: Rig, groups: dict[str, list[str]], keyer: Keyer
) -> None:
    node.allow(*PROPERTIES, "group", "property", "keys", "lag", "stagger")
    field = node.one_of(*PROPERTIES, "group")
    if field is None:
        raise node.error(
            'has no target. Give one of "bone", "slot", "physics", "path", "slider" or "group".'
        )
    if field == "group":
        members = groups[node.resolve(field, "group", groups)]
        kind = node.resolve("property", "property", TARGET_OF)
        target = TARGET_OF[kind]
        if kind == "mix":  # which three kinds of constraint have
            stated = rig.constraints.get(members[0], {}).get("type")
            target = stated if stated in PROPERTIES else target
    else:
        members = [node.need(field, NAME)]
        kind = node.resolve("property", f"{field} property", PROPERTIES[field])
        target = field
    lag, stagger = node.get("lag", NUMBER, 0), node.get("stagger", NUMBER, 0)
    nodes = key_nodes(node)
    keyer.budget.spend(len(nodes) * len(members), node)
    drafts = _drafts(nodes, target, kind)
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
    elif rig.constraints.get(member, {}).get("type") != target:
        node.check_known(member, f"{target} constraint", rig.constraints_of(target), field)


def _check_placeholders(nodes: list[Node], slot: str, rig: Rig) -> None:
    known = rig.slots.skins["default"].get(slot, {})
    kind = f"default-skin attachment of slot {show(slot)}:"
    for node in nodes:
        if node.has("v"):
            node.resolve("v", kind, known)


def _drafts(nodes: list[Node], target: str, kind: str) -> list[Draft]:
    for node in nodes:
        node.allow("v", *CURVE_FIELDS)
    fields = KEY_FIELDS[GROUP_OF[target]][kind]
    if not fields or (target, kind) == ("physics", "mix"):
        return [_special_draft(node, kind) for node in nodes]
    shape = numbers(len(fields))
    return [
        (node, dict(zip(fields, values := node.need("v", shape), strict=True)), values)
        for node in nodes
    ]


def _special_draft(node: Node, kind: str) -> Draft:
    if kind in COLOUR_FIELDS:
        values = read_rgba(node, "v", curve_channels("slots", kind) or 0)
        parts = (values[:-3], values[-3:]) if kind.endswith("2") else (values,)
        return node, dict(zip(COLOUR_FIELDS[kind], map(colour_text, parts), strict=True)), values
    if kind == "inherit":
        return node, {kind: node.need("v", enum(INHERIT_MODES))}, ()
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
