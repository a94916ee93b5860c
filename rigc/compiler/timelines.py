"""An animation's draw order, events, and IK and transform mixes."""

from ..errors import show
from ..kinds import NAME, NON_NEGATIVE, NUMBER, UNIT, integer, list_of
from ..node import Node
from ..spine import TRANSFORM_MIXES, Json
from .constraints import IK_SWITCHES
from .keys import CURVE_FIELDS, Draft, Keyer, key_nodes
from .rig import PAYLOAD, SOUND, Rig, check_sound

CONSTRAINT_KEY = {
    "ik": {"mix": UNIT, "softness": NON_NEGATIVE, **IK_SWITCHES},
    "transform": dict.fromkeys(TRANSFORM_MIXES, NUMBER),
}


def draw_order(animation: Node, rig: Rig, keyer: Keyer) -> list[Json]:
    return _order_keys(animation.items("drawOrder"), rig, rig.slots.index, keyer)


def draw_order_folders(animation: Node, rig: Rig, keyer: Keyer) -> list[Json]:
    folders = []
    for node in animation.items("drawOrderFolder"):
        node.allow("slots", "keys")
        named = node.need("slots", list_of(NAME, 1))
        for name in named:
            rig.slots.check_emitted(name, node, "slots")
        slots = sorted(set(named), key=rig.slots.index.__getitem__)
        index = {name: place for place, name in enumerate(slots)}
        folders.append({"slots": slots, "keys": _order_keys(key_nodes(node), rig, index, keyer)})
    return folders


def _order_keys(nodes: list[Node], rig: Rig, index: dict[str, int], keyer: Keyer) -> list[Json]:
    drafts: list[Draft] = []
    for node in nodes:
        node.allow("t", "offsets")
        offsets = _offsets(node, rig, index)
        drafts.append((node, {"offsets": offsets} if offsets else {}, ()))
    return keyer.keys(drafts) if drafts else []


def _offsets(key: Node, rig: Rig, index: dict[str, int]) -> list[Json]:
    offsets: dict[str, int] = {}
    landed: dict[int, str] = {}
    for node in key.items("offsets"):
        node.allow("slot", "offset")
        slot, offset = rig.slots.resolve(node, "slot"), node.need("offset", integer())
        node.check_known(slot, "slot of this folder:", index, "slot")
        if slot in offsets:
            raise node.error(f"slot {show(slot)} is moved twice in one key. Keep one offset.")
        place = index[slot] + offset
        if not 0 <= place < len(index):
            raise node.error(
                f"{offset} lands outside the {len(index)} emitted slots. From its setup place, "
                f"{show(slot)} can move by {-index[slot]} to {len(index) - 1 - index[slot]}.",
                "offset",
            )
        if landed.setdefault(place, slot) != slot:
            raise node.error(
                f"{offset} lands on place {place}, as {show(landed[place])} does. Change one.",
                "offset",
            )
        offsets[slot] = offset
    # Spine's loader runs out of memory on offsets in any other order.
    return [{"slot": s, "offset": offsets[s]} for s in sorted(offsets, key=index.__getitem__)]


def events(animation: Node, rig: Rig, keyer: Keyer) -> list[Json]:
    drafts: list[Draft] = []
    for node in animation.items("events"):
        node.allow("t", "name", *PAYLOAD, *SOUND)
        name = node.resolve("name", "event", rig.events)
        check_sound(node, rig.events[name])
        if "audio" in rig.events[name] and not all(map(node.has, SOUND)):
            node.warn('state "volume" and "balance": Spine 4.3.13 gives the key wrong defaults.')
        drafts.append((node, {"name": name, **node.take(PAYLOAD | SOUND)}, ()))
    return keyer.keys(drafts, may_repeat=True) if drafts else []


def constraint_timelines(animation: Node, kind: str, rig: Rig, keyer: Keyer) -> Json:
    timelines: Json = {}
    for node in animation.items(kind):
        node.allow("constraint", "keys")
        name = _constraint(node, kind, rig)
        if name in timelines:
            raise node.error(f"constraint {show(name)} already has a timeline. Merge the two.")
        nodes = key_nodes(node)
        keyer.budget.spend(len(nodes), node)
        drafts = [_constraint_draft(key, kind) for key in nodes]
        _check_same_fields(drafts)
        timelines[name] = keyer.keys(drafts)
    return timelines


def _constraint(node: Node, kind: str, rig: Rig) -> str:
    name = node.need("constraint", NAME)
    if name not in rig.constraints:
        node.resolve("constraint", f"{kind} constraint", rig.constraints_of(kind))
    if (actual := rig.constraints[name]["type"]) != kind:
        raise node.error(
            f"{show(name)} has the type {actual}, not {kind}. Name one of "
            f"{show(rig.constraints_of(kind))}, or move the timeline.",
            "constraint",
        )
    return name


def _constraint_draft(node: Node, kind: str) -> Draft:
    node.allow(*CURVE_FIELDS, *CONSTRAINT_KEY[kind])
    fields = node.take(CONSTRAINT_KEY[kind])
    if kind == "ik":
        return node, fields, (fields.get("mix", 1), fields.get("softness", 0))
    mixes = {"mixY": fields.get("mixX", 1)} | fields
    return node, fields, [mixes.get(mix, 1) for mix in TRANSFORM_MIXES]


def _check_same_fields(drafts: list[Draft]) -> None:
    first = drafts[0][1].keys()
    for node, fields, _ in drafts:
        if differing := sorted(first ^ fields.keys()):
            raise node.error(
                f"only one of this key and the first states {', '.join(map(show, differing))}. "
                "Spine gives an omitted field its default, not its previous value: state the "
                "same fields on every key."
            )
