"""Authored vertices in their three forms: plain pairs, named weights, and Spine's flat runs."""

from typing import Any

from ..errors import show
from ..kinds import NUMBER, NUMBERS, are_numbers, choice
from ..node import Node
from ..spine import split_bindings
from .bones import Bones

MAX_VERTICES = 65535  # Spine indexes them in 16 bits
GEOMETRY_FIELDS = ("vertices", "weights", "boneIndexing")


def read_vertices(node: Node, count: int, bones: Bones) -> list[float]:
    """Return Spine's `vertices` for an attachment that has `count` of them."""
    if count > MAX_VERTICES:
        raise node.error(f"has {count:,} vertices; the limit is {MAX_VERTICES:,}. Split it.")
    raw = node.get("boneIndexing", choice(("name", "raw"))) == "raw"
    form = node.one_of("vertices", "weights")
    if form is None:
        raise node.error('has no geometry. Give "vertices" or "weights".')
    if form == "weights":
        if raw:
            raise node.error('"raw" is for flat "vertices"; "weights" names its bones. Remove it.')
        return _flatten(node, count, bones)
    vertices = node.need("vertices", NUMBERS)
    if len(vertices) == 2 * count:
        return vertices
    if not raw:
        raise node.error(
            f"has {len(vertices)} numbers; {count} unweighted vertices need {2 * count}. For "
            'weighted ones use "weights", or say "boneIndexing": "raw" to give bones by index.',
            "vertices",
        )
    bindings = split_bindings(vertices)
    if bindings is None or len(bindings) != count:
        raise node.error(
            f"is not {count} weighted vertices. Write for each a count, then that many groups of "
            "bone index, x, y, weight.",
            "vertices",
        )
    return vertices


def _flatten(node: Node, count: int, bones: Bones) -> list[float]:
    weights = node.array("weights")
    if len(weights) != count:
        raise node.error(f"lists {len(weights)} vertices; write all {count}.", "weights")
    flat: list[float] = []
    for vertex, bindings in enumerate(weights):
        if type(bindings) is not list or not bindings:
            raise node.error(
                f"vertex {vertex} is {show(bindings)}; write a non-empty array of "
                "{bone, x, y, weight}.",
                "weights",
            )
        flat.append(len(bindings))
        for position, binding in enumerate(bindings):
            flat += _plain_binding(binding, bones) or _read_binding(
                Node(binding, node.source, node, ("weights", vertex, position)), bones
            )
    return flat


def _plain_binding(binding: Any, bones: Bones) -> list[float] | None:
    """Read a faultless binding quickly. A rig may have a million."""
    try:
        values = [bones.index[binding["bone"]], binding["x"], binding["y"], binding["weight"]]
    except (KeyError, TypeError):
        return None
    return values if len(binding) == len(values) and are_numbers(values) else None


def _read_binding(node: Node, bones: Bones) -> list[float]:
    node.allow("bone", "x", "y", "weight")
    index = bones.index[bones.resolve(node, "bone")]
    return [index, *(node.need(key, NUMBER) for key in ("x", "y", "weight"))]
