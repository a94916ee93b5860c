"""Deform timelines: offsets from the setup shape of a mesh, a box or a clipping polygon."""

from collections.abc import Sequence

from ..errors import show
from ..kinds import NAME, NUMBERS, integer
from ..node import Node
from ..spine import Json
from .keys import CURVE_FIELDS, Draft, Keyer, key_nodes
from .rig import Rig


def deforms(animation: Node, rig: Rig, keyer: Keyer) -> Json:
    skins: Json = {}
    for node in animation.items("deform"):
        node.allow("skin", "slot", "attachment", "keys")
        skin = node.get("skin", NAME, "default")
        node.check_known(skin, "skin", rig.slots.skins, "skin")
        slot = node.resolve("slot", f"slot of skin {show(skin)}:", rig.slots.skins[skin])
        placeholders = rig.slots.skins[skin][slot]
        name = node.resolve("attachment", "attachment", placeholders)
        if "vertices" not in placeholders[name].json:
            raise node.error(
                f"{show(name)} is a region, which has no vertices to deform. Make it a mesh.",
                "attachment",
            )
        timelines = skins.setdefault(skin, {}).setdefault(slot, {})
        if name in timelines:
            raise node.error(f"{show(name)} already has a deform timeline. Merge the two.")
        starts, nodes = placeholders[name].deform_starts, key_nodes(node)
        keyer.budget.spend(len(nodes), node)
        drafts: list[Draft] = [(key, _run(key, starts), (0,)) for key in nodes]
        timelines[name] = {"deform": keyer.keys(drafts, blend=True)}
    return skins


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
