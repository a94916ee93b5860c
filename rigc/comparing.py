"""`rigc diff`: how alike two skeletons are in structure. Key values are not compared."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from statistics import fmean
from typing import Any

from .candidate import find_skeleton, read_current_skeleton
from .kinds import is_number
from .measures import Score, agreeing, count, histogram, in_order, shared
from .outline import Attachment, Outline
from .spine import FRAME, TICK, Json, curve_kind

EVENT_DEFAULTS = {"int": 0, "float": 0, "string": "", "audio": None, "volume": 1, "balance": 0}
REFERENCE_FIELDS = ("bones", "bone", "target", "source", "slot", "animation")


class Structure(Outline):
    @cached_property
    def shapes(self) -> list[tuple[int, int]]:
        """Each bone's depth and number of children."""
        children, depths = Counter(self.parents), list[int]()
        for parent in self.parents:
            depths.append(0 if parent is None else depths[parent] + 1)
        return [(depth, children[index]) for index, depth in enumerate(depths)]

    @cached_property
    def slot_shapes(self) -> list[tuple[str | None, tuple[int, int] | None]]:
        """Each slot's setup attachment type, and the shape of its bone."""
        types = {key[1:]: each.type for key, each in reversed(self.attachments.items())}
        shapes = {name: self.shapes[index] for name, index in self.bone_index.items()}
        return [
            (
                types.get((slot["name"], slot.get("attachment", ""))),
                shapes.get(slot.get("bone", "")),
            )
            for slot in self.slots
        ]

    def per_mesh(self, read: Callable[[Attachment], object]) -> dict[Any, object]:
        return {mesh.key: read(mesh) for mesh in self.meshes()}

    def having(self, kind: str) -> dict[str, bool]:
        found = {each.animation for each in self.timelines if each.kind == kind and each.keys}
        return {name: name in found for name in self.animations}


def _by_name(items: list[Json], field: str, default: object = None) -> Json:
    return {item["name"]: item.get(field, default) for item in items}


def _stated(items: list[Json], field: str) -> Json:
    return {item["name"]: field in item for item in items}


def _size(region: Attachment) -> tuple[object, ...]:
    sides = region.data.get("width"), region.data.get("height")
    return tuple(side if is_number(side) else None for side in sides)


def _references(skeleton: Structure) -> Json:
    return {each["name"]: list(map(each.get, REFERENCE_FIELDS)) for each in skeleton.constraints}


Measure = tuple[str, Callable[[Any, Any], Score], Callable[[Structure], Any]]
BONE_COUNT: Measure = "number of bones", count, lambda s: s.bones
SLOT_COUNT: Measure = "number of slots", count, lambda s: s.slots
TREE: dict[str, Measure] = {
    "depth_histogram": ("bones at each depth", histogram, lambda s: [d for d, _ in s.shapes]),
    "degree_sequence": ("bones by child count", histogram, lambda s: [n for _, n in s.shapes]),
}
SECTIONS: dict[str, dict[str, Measure]] = {
    "bones": {
        "count": BONE_COUNT,
        "names": ("bone names", shared, lambda s: s.bone_index),
        "parent_by_name": ("same parent", agreeing, lambda s: _by_name(s.bones, "parent")),
        "order": ("bones in the same order", in_order, lambda s: list(s.bone_index)),
        "length_present": ("length stated", agreeing, lambda s: _stated(s.bones, "length")),
        "inherit_present": ("inherit stated", agreeing, lambda s: _stated(s.bones, "inherit")),
        **TREE,
    },
    "bones.agnostic": {
        "count": BONE_COUNT,
        **TREE,
        "shape_histogram": ("bones by depth and child count", histogram, lambda s: s.shapes),
        "order_shape": ("bone shapes in the same order", in_order, lambda s: s.shapes),
    },
    "slots": {
        "count": SLOT_COUNT,
        "names": ("slot names", shared, lambda s: s.slot_index),
        "order": ("same draw order", in_order, lambda s: list(s.slot_index)),
        "bone": ("same bone", agreeing, lambda s: _by_name(s.slots, "bone")),
        "attachment": ("same attachment", agreeing, lambda s: _by_name(s.slots, "attachment")),
        "blend": ("same blend mode", agreeing, lambda s: _by_name(s.slots, "blend", "normal")),
        "color_present": ("colour stated", agreeing, lambda s: _stated(s.slots, "color")),
    },
    "slots.agnostic": {
        "count": SLOT_COUNT,
        "attachment_types_by_position": (
            "setup attachment type at each place",
            histogram,
            lambda s: enumerate(kind for kind, _ in s.slot_shapes),
        ),
        "bone_binding_shape": (
            "slots by the shape of their bone",
            histogram,
            lambda s: [shape for _, shape in s.slot_shapes],
        ),
        "order_shape": ("slot shapes in the same order", in_order, lambda s: s.slot_shapes),
    },
    "attachments": {
        "skins": ("skin names", shared, lambda s: [skin["name"] for skin in s.skins]),
        "count": ("number of attachments", count, lambda s: s.attachments),
        "names": ("skin/slot/placeholder names", shared, lambda s: s.attachments),
        "type_counts": ("by type", histogram, lambda s: [a.type for a in s.attachments.values()]),
        "mesh_vertices": (
            "same vertex count",
            agreeing,
            lambda s: s.per_mesh(lambda m: m.vertex_count),
        ),
        "mesh_triangles": (
            "same triangle count",
            agreeing,
            lambda s: s.per_mesh(lambda m: len(m.numbers("triangles"))),
        ),
        "mesh_weighted": (
            "weighted alike",
            agreeing,
            lambda s: s.per_mesh(lambda m: m.is_weighted),
        ),
        "mesh_hull": ("same hull", agreeing, lambda s: s.per_mesh(lambda m: m.data.get("hull", 0))),
        "region_size": ("regions by size", histogram, lambda s: map(_size, s.of_type("region"))),
    },
    "constraints": {
        "count": ("number of constraints", count, lambda s: s.constraints),
        "names": ("constraint names", shared, lambda s: _by_name(s.constraints, "type")),
        "type_counts": ("by type", histogram, lambda s: [c.get("type") for c in s.constraints]),
        "type_by_name": ("same type", agreeing, lambda s: _by_name(s.constraints, "type")),
        "refs": ("same bones, targets and slots", agreeing, _references),
    },
    "animations": {
        "count": ("number of animations", count, lambda s: s.animations),
        "names": ("animation names", shared, lambda s: s.animations),
        "duration": (
            "same duration, within 1/60 s",
            partial(agreeing, same=lambda a, b: abs(a - b) <= FRAME + TICK),
            lambda s: s.durations,
        ),
        "timeline_kinds": (
            "timelines by animation and type",
            histogram,
            lambda s: [(t.animation, t.group, t.kind) for t in s.timelines],
        ),
        "key_counts": (
            "keys by animation and timeline type",
            histogram,
            lambda s: ((t.animation, t.group, t.kind) for t in s.timelines for _ in t.keys),
        ),
        "curve_kinds": (
            "keys by linear, stepped or bezier",
            histogram,
            lambda s: (curve_kind(key) for t in s.timelines for key in t.keys),
        ),
        "event_keys": (
            "event keys by event",
            histogram,
            lambda s: [key["name"] for t in s.in_group("events") for key in t.keys],
        ),
        "draw_order": ("draw order keyed alike", agreeing, lambda s: s.having("drawOrder")),
        "deform": ("deforms keyed alike", agreeing, lambda s: s.having("deform")),
    },
    "events": {
        "names": ("event names", shared, lambda s: s.events),
        "payloads": (
            "same payload, with defaults",
            agreeing,
            lambda s: {n: [e.get(*f) for f in EVENT_DEFAULTS.items()] for n, e in s.events.items()},
        ),
    },
}


def diff(candidate: str | Path, reference: str | Path) -> Json:
    """Compare two skeletons, each a .json file or a built directory."""
    paths = find_skeleton(candidate), find_skeleton(reference)
    ours, theirs = (Structure(read_current_skeleton(path), path) for path in paths)
    blocks = {name: _block(name, ours, theirs) for name in SECTIONS}
    sections = []
    for name, block in blocks.items():
        if "." not in name:
            agnostic = blocks.get(f"{name}.agnostic")
            sections.append(
                {"name": name, **block, **({"nameAgnostic": agnostic} if agnostic else {})}
            )
    return {
        "candidatePath": str(paths[0]),
        "referencePath": str(paths[1]),
        "sections": sections,
        "candidate": ours.counts(),
        "reference": theirs.counts(),
    }


def _block(section: str, ours: Structure, theirs: Structure) -> Json:
    measures: list[Json] = []
    for name, (what, method, read) in SECTIONS[section].items():
        matched, total = method(read(ours), read(theirs))
        ratio = {"ratio": matched / total} if total else {"ratio": 1, "note": "neither has any"}
        measures.append(
            {"id": f"{section}.{name}", "what": what, "matched": matched, "total": total, **ratio}
        )
    return {"ratio": fmean(measure["ratio"] for measure in measures), "measures": measures}


def describe(report: Json) -> Iterator[str]:
    for side in ("candidate", "reference"):
        counts = ", ".join(f"{number} {part}" for part, number in report[side].items())
        yield f"{side}  {report[side + 'Path']}: {counts}"
    for section in report["sections"]:
        yield from _describe_block(section["name"], section)
        if "nameAgnostic" in section:
            yield from _describe_block(
                f"{section['name']}, ignoring names", section["nameAgnostic"]
            )


def _describe_block(title: str, block: Json) -> Iterator[str]:
    yield f"\n{block['ratio']:.3f}  {title}"
    for each in block["measures"]:
        score, note = f"{each['matched']}/{each['total']}", each.get("note", each["what"])
        yield f"  {each['ratio']:.3f}  {score:>11}  {each['id']:<44} {note}"
