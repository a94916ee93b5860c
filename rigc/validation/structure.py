"""Assertions about the version, the bones, the slots and the constraints."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..errors import show, unknown
from ..kinds import is_number, spine_reads_as
from ..outline import Outline
from ..spine import (
    ATTACHMENT_TYPES,
    BLEND_MODES,
    CONSTRAINT_TYPES,
    INHERIT_MODES,
    PHYSICS_COMPONENTS,
    PHYSICS_DEFAULTS,
    SCALE_Y_MODES,
    SEQUENCE_MODES,
    VERSION_FORM,
    Json,
    other_version,
    stated_version,
)
from .loading import missing
from .subject import Problems, Skip, Subject

CONSTRAINT_MODES: dict[str, dict[str, Sequence[str]]] = {
    "ik": {"scaleY": SCALE_Y_MODES},
    "physics": {"scaleY": SCALE_Y_MODES},
    "path": {
        "positionMode": ("fixed", "percent"),
        "spacingMode": ("length", "fixed", "percent", "proportional"),
        "rotateMode": ("tangent", "chain", "chainScale"),
    },
}
OLD_CONSTRAINT_KEYS = {
    "ik": {"uniform": "scaleY"},
    "transform": {"target": "source", "local": "localSource", "relative": "additive"},
    "path": {"target": "slot"},
}
OLD_ANIMATION_KEYS = {"draworder": "drawOrder", "deform": "attachments", "paths": "path"}


def _top_level(subject: Subject) -> Json:
    """Return the top level even of a file too old to outline, so that it is told its age."""
    return subject.data if isinstance(subject.data, dict) else subject.skeleton.data


def version(subject: Subject) -> Problems:
    found = stated_version(_top_level(subject))
    if not (isinstance(found, str) and VERSION_FORM.fullmatch(found)):
        yield f'skeleton.spine is {show(found)}; it must be "4.3", "4.3.N" or "4.3.N-suffix"'
    elif fault := other_version(found):
        yield fault


def notes(subject: Subject) -> list[str]:
    """Return what is valid, yet stops one of the official runtimes."""
    header = subject.data.get("skeleton") if isinstance(subject.data, dict) else None
    if isinstance(header, dict) and "hash" not in header:
        return [
            "NOTE  skeleton.hash is missing, so spine-csharp (Unity) cannot load this skeleton; "
            'build it again, or add "hash" with any text'
        ]
    return []


def no_legacy_constraint_arrays(subject: Subject) -> Problems:
    for key in CONSTRAINT_TYPES:
        if key in _top_level(subject):
            yield (
                f'the top-level "{key}" is Spine 4.2\'s form, and 4.3 drops it; move its entries '
                f'into "constraints" with "type": "{key}"'
            )


def no_bone_transform_key(subject: Subject) -> Problems:
    for bone in subject.skeleton.bones:
        if "transform" in bone:
            yield _renamed(f"bone {show(bone['name'])}", "transform", "inherit")


def _renamed(owner: object, old: str, new: str) -> str:
    return f'{owner}: 4.3 ignores "{old}"; it is now "{new}"'


def no_legacy_keys(subject: Subject) -> Problems:
    skeleton = subject.skeleton
    for constraint in skeleton.constraints:
        for old, new in OLD_CONSTRAINT_KEYS.get(constraint.get("type", ""), {}).items():
            if old in constraint:
                yield _renamed(f"constraint {show(constraint['name'])}", old, new)
    for attachment in skeleton.of_type("mesh", "linkedmesh"):
        if "parent" in attachment.data:
            yield _renamed(attachment, "parent", "source")
    for name, animation in skeleton.animations.items():
        for old, new in OLD_ANIMATION_KEYS.items():
            if old in animation:
                yield _renamed(f"animation {show(name)}", old, new)
    for timeline in skeleton.in_group("bones"):
        if timeline.kind == "rotate" and any("angle" in key for key in timeline.keys):
            yield _renamed(timeline, "angle", "value")


def deterministic(subject: Subject) -> Problems:
    if subject.deterministic is None:
        raise Skip("only a build compiles twice")
    if not subject.deterministic:
        yield "a second compile of the same specs gave different text; did a file change meanwhile?"


def physics_effective(subject: Subject) -> Problems:
    for name, constraint in subject.skeleton.constraint_names["physics"].items():
        owner, values = f"physics constraint {show(name)}", PHYSICS_DEFAULTS | constraint
        positive = {key for key in PHYSICS_DEFAULTS if is_number(values[key]) and values[key] > 0}
        if positive.isdisjoint(PHYSICS_COMPONENTS):
            yield f"{owner}: it moves nothing; raise one of {', '.join(PHYSICS_COMPONENTS)} above 0"
        for key in ("mix", "mass", "strength", "fps"):
            if key not in positive:
                yield f"{owner}: {key} is {show(values[key])}; it must be above 0"
        if "damping" not in positive or values["damping"] >= 1:
            yield f"{owner}: damping is {show(values['damping'])}; it must be between 0 and 1"


def parents_resolve(subject: Subject) -> Problems:
    skeleton = subject.skeleton
    for bone, parent in zip(skeleton.bones, skeleton.parents, strict=True):
        if parent is None and (name := bone.get("parent")) is not None:
            cause = unknown("parent", name, skeleton.bone_index)
            if name in skeleton.bone_index:
                cause = f"its parent {show(name)} must be listed before it."
            yield f"bone {show(bone['name'])} would become a root: {cause}"


def _modes(skeleton: Outline) -> Iterator[tuple[object, Json, str, Sequence[str]]]:
    for bone in skeleton.bones:
        if "inherit" in bone:
            yield f"bone {show(bone['name'])}", bone, "inherit", INHERIT_MODES
    for slot in skeleton.slots:
        yield f"slot {show(slot['name'])}", slot, "blend", BLEND_MODES
    for each in skeleton.constraints:
        for field, options in CONSTRAINT_MODES.get(each.get("type", ""), {}).items():
            yield f"constraint {show(each['name'])}", each, field, options
    for timeline in skeleton.timelines:
        if timeline.kind == "inherit":
            yield from ((timeline, key, "inherit", INHERIT_MODES) for key in timeline.keys)
        elif timeline.kind == "sequence":
            yield from ((timeline, key, "mode", SEQUENCE_MODES) for key in timeline.keys)


def modes_known(subject: Subject) -> Problems:
    for owner, data, field, options in _modes(subject.skeleton):
        if field in data and not spine_reads_as(data[field], options):
            yield f"{owner}: {unknown(field, data[field], options)}"


def types_known(subject: Subject) -> Problems:
    for constraint in subject.skeleton.constraints:
        owner = f"constraint {show(constraint['name'])} would be dropped"
        yield from missing(owner, "type", constraint.get("type"), CONSTRAINT_TYPES)
    for attachment in subject.skeleton.attachments.values():
        yield from missing(
            f"{attachment} would be dropped", "type", attachment.type, ATTACHMENT_TYPES
        )


def attachment_names_resolve(subject: Subject) -> Problems:
    skeleton = subject.skeleton
    placeholders: dict[str, dict[str, None]] = {}
    for _, slot_name, placeholder in skeleton.attachments:
        placeholders.setdefault(slot_name, {})[placeholder] = None
    uses: list[tuple[object, str, str | None]] = [
        (f"slot {show(slot['name'])}", slot["name"], slot.get("attachment"))
        for slot in skeleton.slots
    ]
    for timeline in skeleton.in_group("slots"):
        if timeline.kind == "attachment":
            names = dict.fromkeys(key.get("name") for key in timeline.keys)
            uses += [(timeline, timeline.target[0], name) for name in names]
    for owner, slot_name, name in uses:
        if name:
            yield from missing(owner, "attachment", name, placeholders.get(slot_name, {}))


def skins_is_an_array(subject: Subject) -> Problems:
    if isinstance(_top_level(subject).get("skins"), dict):
        yield '"skins" is an object, which 4.3 drops; write an array of {name, attachments}'


def names_unique(subject: Subject) -> Problems:
    skeleton = subject.skeleton
    names = [
        *(("bone", each["name"]) for each in skeleton.bones),
        *(("slot", each["name"]) for each in skeleton.slots),
        *(("skin", each["name"]) for each in skeleton.skins),
        *((f"{each.get('type')} constraint", each["name"]) for each in skeleton.constraints),
    ]
    for (kind, name), count in Counter(names).items():
        if count > 1:
            yield f"{kind} {show(name)} is declared {count} times; only the first can be named"


def ik_chains_solvable(subject: Subject) -> Problems:
    skeleton = subject.skeleton
    parents = {bone["name"]: bone.get("parent") for bone in skeleton.bones}
    for name, constraint in skeleton.constraint_names["ik"].items():
        owner, chain = f"ik constraint {show(name)}", constraint.get("bones") or []
        if len(chain) not in (1, 2):
            yield f"{owner}: it has {len(chain)} bones; Spine solves only one or two"
        elif parents.get(chain[0], "") is None:
            yield f"{owner}: {show(chain[0])} is a root, which IK cannot turn; give it a parent"
        elif len(chain) == 2 and parents.get(chain[1], chain[0]) != chain[0]:
            yield f"{owner}: {show(chain[1])} must be a child of {show(chain[0])}; change the pair"
