"""An attachment's timelines: offsets from its setup shape, and steps through its images."""

from collections.abc import Sequence

from ..errors import show
from ..kinds import NAME, NON_NEGATIVE, NUMBERS, enum, integer
from ..node import Node
from ..spine import SEQUENCE_MODES, Json
from .attachments import Attachment
from .keys import CURVE_FIELDS, Draft, Keyer, key_nodes
from .rig import Rig

SEQUENCE_KEY = {"mode": enum(SEQUENCE_MODES), "index": integer(0), "delay": NON_NEGATIVE}


def attachment_timelines(animation: Node, rig: Rig, keyer: Keyer) -> Json:
    skins: Json = {}
    for kind, read in (("deform", _deform_drafts), ("sequence", _sequence_drafts)):
        for node in animation.items(kind):
            node.allow("skin", "slot", "attachment", "keys")
            skin = node.get("skin", NAME, "default")
            node.check_known(skin, "skin", rig.slots.skins, "skin")
            slot = node.resolve("slot", f"slot of skin {show(skin)}:", rig.slots.skins[skin])
            placeholders = rig.slots.skins[skin][slot]
            name = node.resolve("attachment", "attachment", placeholders)
            timelines = skins.setdefault(skin, {}).setdefault(slot, {}).setdefault(name, {})
            if kind in timelines:
                raise node.error(f"{show(name)} already has a {kind} timeline. Merge the two.")
            keyer.budget.spend(len(node.array("keys")), node)
            timelines[kind] = keyer.keys(read(node, name, placeholders[name]), blend=True)
    return skins


def _deform_drafts(node: Node, name: str, attachment: Attachment) -> list[Draft]:
    if "vertices" not in attachment.json:
        kind = attachment.json.get("type", "region")
        fix = "Key its source." if kind == "linkedmesh" else "Make it a mesh."
        raise node.error(
            f"{show(name)} is a {kind}, which has no vertices to deform. {fix}", "attachment"
        )
    return [(key, _run(key, attachment.deform_starts), (0,)) for key in key_nodes(node)]


def _sequence_drafts(node: Node, name: str, attachment: Attachment) -> list[Draft]:
    if "sequence" not in attachment.json:
        raise node.error(f'{show(name)} has one image. Give it a "sequence".', "attachment")
    keys = key_nodes(node)
    for key in keys:
        key.allow("t", *SEQUENCE_KEY)
    return [(key, key.take(SEQUENCE_KEY), ()) for key in keys]


def _run(node: Node, starts: Sequence[int]) -> Json:
    node.allow(*CURVE_FIELDS, "vertices", "fromVertex", "offset")
    start_field = node.one_of("fromVertex", "offset")
    if not node.has("vertices"):
        if start_field:
            raise node.error(
                'a key without "vertices" is the setup shape and starts nowhere. Remove this '
                'field, or add "vertices".',
                start_field,
            )
        return {}
    run = node.need("vertices", NUMBERS)
    if not run or len(run) % 2:
        raise node.error(
            f"has {len(run)} numbers; write x, y pairs, or null for the setup shape.", "vertices"
        )
    if start_field == "fromVertex":
        offset = _vertex_offset(node, starts, len(run) // 2)
    else:
        offset = node.get("offset", integer(0), 0)
    if offset % 2:
        raise node.error(f"{offset} is odd, which swaps x and y. Write an even index.", "offset")
    if offset + len(run) > starts[-1]:
        raise node.error(
            f"{len(run)} numbers from index {offset} overrun the attachment's deform array of "
            f"{starts[-1]}, and Spine would drop the rest. Shorten the run.",
            "vertices",
        )
    return ({"offset": offset} if offset else {}) | {"vertices": run}


def _vertex_offset(node: Node, starts: Sequence[int], pairs: int) -> int:
    first = node.need("fromVertex", integer(0, len(starts) - 2))
    for vertex in range(first, min(first + pairs, len(starts) - 1)):
        if (bones := (starts[vertex + 1] - starts[vertex]) // 2) != 1:
            raise node.error(
                f"the run covers vertex {vertex}, which has {bones} bones and takes a pair for "
                f'each, in that bone\'s space. Write those pairs, with "offset": {starts[first]}.',
                "fromVertex",
            )
    return starts[first]
