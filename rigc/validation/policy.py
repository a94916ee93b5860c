"""The spine-html profile: one renderer's limits, and the promises in a rig's `invariants`."""

from collections.abc import Iterator

from ..errors import show
from ..kinds import is_index, is_number
from ..outline import Attachment, Outline, Timeline
from ..spine import TICK
from .loading import missing
from .subject import Problems, Skip, Subject, some

SCALE_TIMELINES = ("scale", "scalex", "scaley")


def no_clipping(subject: Subject) -> Problems:
    for clip in subject.skeleton.of_type("clipping"):
        yield f"{clip}: this profile's renderer does not clip; cut the art instead"


def no_dark_colour(subject: Subject) -> Problems:
    reason = "this profile's renderer has no dark colour"
    for slot in subject.skeleton.slots:
        if "dark" in slot:
            yield f"slot {show(slot['name'])}: dark is {show(slot['dark'])}; {reason}"
    for timeline in subject.skeleton.in_group("slots"):
        if timeline.kind in ("rgba2", "rgb2"):
            yield f"{timeline}: {reason}"


def mesh_budget(subject: Subject) -> Problems:
    slots, triangles = subject.facts.mesh_slots, subject.facts.mesh_triangles
    if slots is None and triangles is None:
        raise Skip("the rig declares neither meshSlots nor meshTriangles")
    used = len({mesh.key[1] for mesh in subject.skeleton.of_type("mesh", "linkedmesh")})
    if slots is not None and used > slots:
        yield f"{used} slots hold meshes; meshSlots allows {slots}"
    for mesh in subject.skeleton.meshes():
        count = len(mesh.numbers("triangles")) // 3
        if triangles is not None and count > triangles:
            yield f"{mesh}: it has {count} triangles; meshTriangles allows {triangles}"


def no_full_frame_mesh(subject: Subject) -> Problems:
    for mesh in subject.skeleton.of_type("mesh", "linkedmesh"):
        if subject.covers_stage(mesh.data):
            size = f"{mesh.data['width']}x{mesh.data['height']}"
            yield f"{mesh}: at {size} it covers the whole stage; it must be smaller"


def _slot_bone(mesh: Attachment, skeleton: Outline) -> str | None:
    index = skeleton.slot_index.get(mesh.key[1])
    return None if index is None else skeleton.slots[index].get("bone")


def idle_leaves_meshes(subject: Subject) -> Problems:
    skeleton = subject.skeleton
    movers: dict[str | None, Attachment] = {}
    for mesh in skeleton.of_type("mesh", "linkedmesh"):
        movers[_slot_bone(mesh, skeleton)] = mesh
        for index in {binding[0] for vertex in mesh.bindings for binding in vertex}:
            if is_index(index, len(skeleton.bones)):
                movers[skeleton.bones[int(index)]["name"]] = mesh
    for timeline in skeleton.in_group("bones"):
        if timeline.animation == "idle" and timeline.target[0] in movers:
            yield f"{timeline}: this moves {movers[timeline.target[0]]}; idle must not move a mesh"


def _generated(subject: Subject, *kinds: str) -> list[tuple[Attachment, str]]:
    known = subject.facts.mesh_kinds
    return [(m, known[m.key]) for m in subject.skeleton.meshes() if known.get(m.key) in kinds]


def rims_pinned(subject: Subject) -> Problems:
    skeleton = subject.skeleton
    for mesh, kind in some(_generated(subject, "ring", "ribbon"), "generated meshes"):
        count, name = len(mesh.bindings), _slot_bone(mesh, skeleton)
        if not count:
            yield f"{mesh}: it is not weighted; its rim must be bound to {show(name)}"
            continue
        anchor = skeleton.bone_index.get(name or "")
        for vertex in range((count - 1) // 3 * 2) if kind == "ring" else (0, count - 1):
            share = sum(weight for bone, _, _, weight in mesh.bindings[vertex] if bone == anchor)
            if abs(share - 1) > TICK:
                yield f"{mesh}: rim vertex {vertex} has {share:g} on {show(name)}; it must have 1"


def ribbon_rows_agree(subject: Subject) -> Problems:
    for mesh, _ in some(_generated(subject, "ribbon"), "ribbons"):
        weights = [{bone: weight for bone, _, _, weight in vertex} for vertex in mesh.bindings]
        for row in range(len(weights) // 2):
            left, right = weights[row], weights[-1 - row]
            if any(abs(left.get(bone, 0) - right.get(bone, 0)) > TICK for bone in left | right):
                yield f"{mesh}: row {row} has the weights {left} and {right}; they must be equal"


def _translations(timeline: Timeline) -> Iterator[tuple[float, float]]:
    fields = {"translate": ("x", "y"), "translatex": ("value", ""), "translatey": ("", "value")}
    if timeline.kind in fields:
        for key in timeline.keys:
            x, y = (key[f] if is_number(key.get(f)) else 0 for f in fields[timeline.kind])
            yield x, y


def _axis_subtree(subject: Subject) -> list[Timeline]:
    axis = subject.facts.axis_bone
    bones = {axis, *subject.skeleton.descendants(axis)} if axis else set()
    return [each for each in subject.skeleton.in_group("bones") if each.target[0] in bones]


def stroke_on_axis(subject: Subject) -> Problems:
    axis = subject.facts.axis_bone
    if axis is None:
        raise Skip("the rig declares no axisBone")
    for timeline in _axis_subtree(subject):
        if timeline.target[0] == axis:
            yield f"{timeline}: the axis bone must not be keyed; key a bone under it"
        elif timeline.kind == "translatey" or any(y for _, y in _translations(timeline)):
            yield f"{timeline}: it moves in y; bones under {show(axis)} may move only in x"


def detached_bones(subject: Subject) -> Problems:
    skeleton = subject.skeleton
    for rule in some(subject.facts.detached, "detached bones"):
        for name in (rule.bone, rule.not_under):
            yield from missing("invariants.detached", "bone", name, skeleton.bone_index)
        if rule.bone in skeleton.descendants(rule.not_under):
            why = f" ({rule.why})" if rule.why else ""
            yield f"bone {show(rule.bone)} is under {show(rule.not_under)}; it must not be{why}"


def slot_order(subject: Subject) -> Problems:
    remaining = iter(subject.facts.slot_order)
    for slot in subject.skeleton.slots:
        if slot["name"] not in remaining:
            yield f"slot {show(slot['name'])} is not where the rig's slots put it; build again"
            return


def _advance(subject: Subject, limit: float | None, name: str) -> Problems:
    if limit is None:
        raise Skip(f"the manifest declares no {name}")
    facts = subject.facts
    stroke = [x for timeline in _axis_subtree(subject) for x, _ in _translations(timeline)]
    mass = [
        x * facts.axis[0] + y * facts.axis[1]
        for timeline in subject.skeleton.in_group("bones")
        if timeline.target[0] == facts.mass_bone
        for x, y in _translations(timeline)
    ]
    advance = max([0, *stroke]) + max([0, *mass])
    if advance > limit + TICK:
        yield f"the stroke advances {advance:g} along the axis; {name} allows {limit:g}"


def within_contact_depth(subject: Subject) -> Problems:
    return _advance(subject, subject.facts.contact_depth, "contact_depth")


def within_cap(subject: Subject) -> Problems:
    yield from _advance(subject, subject.facts.cap_containment_ceiling, "cap_containment_ceiling")
    for timeline in _axis_subtree(subject):
        if timeline.kind in SCALE_TIMELINES:
            yield f"{timeline}: the ceiling was measured unscaled; remove this timeline"
