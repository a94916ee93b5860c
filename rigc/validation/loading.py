"""A00: everything on which Spine's own loader throws."""

from collections.abc import Collection, Iterator

from ..errors import show, unknown
from ..kinds import is_index, is_number
from ..outline import Attachment, Outline, Timeline
from ..spine import COLOUR_FIELDS, CONSTRAINT_TYPES, KEY_FIELDS, TRANSFORM_PROPERTIES, Json
from .subject import Problems, Subject

MAX_SEQUENCE = 10000
MAX_DIGITS = 32
TEXTURED = ("region", "mesh", "linkedmesh")
REQUIRED_BONE = {"ik": "target", "transform": "source", "physics": "bone"}


def loads(subject: Subject) -> Problems:
    if subject.load_errors:
        yield from subject.load_errors
        return
    skeleton = subject.skeleton
    for slot in skeleton.slots:
        yield from missing(
            f"slot {show(slot['name'])}", "bone", slot.get("bone"), skeleton.bone_index
        )
    for constraint in skeleton.constraints:
        yield from _constraint(constraint, skeleton)
    for skin in skeleton.skins:
        yield from _skin(skin, skeleton)
    for attachment in skeleton.attachments.values():
        yield from _attachment(attachment, skeleton)
    yield from missing_regions(subject)
    for name, animation in skeleton.animations.items():
        yield from _targets(f"animation {show(name)}", animation, skeleton)
    for timeline in skeleton.timelines:
        yield from _timeline(timeline, skeleton)


def missing(owner: object, kind: str, name: object, known: Collection[str]) -> Problems:
    if not (isinstance(name, str) and name in known):
        yield f"{owner}: {unknown(kind, name, known)}"


def region_names(attachment: Attachment) -> Iterator[str]:
    """Yield the regions that an attachment draws: one, or each of its sequence."""
    sequence = attachment.data.get("sequence")
    if sequence is None:
        yield attachment.region
    elif _is_sound(sequence):
        start, digits = int(sequence.get("start", 1)), int(sequence.get("digits", 0))
        for number in range(start, start + int(sequence["count"])):
            yield attachment.region + str(number).rjust(digits, "0")


def missing_regions(subject: Subject) -> Problems:
    regions = subject.atlas.regions
    fix = ' Give it an "image", or correct its "path".' if subject.known else ""
    for attachment in subject.skeleton.of_type(*TEXTURED):
        for name in region_names(attachment):
            if name not in regions:
                yield f"{attachment}: {unknown('atlas region', name, regions)}{fix}"
                break


def _is_sound(sequence: Json) -> bool:
    return (
        is_index(sequence.get("count"), MAX_SEQUENCE + 1)
        and is_index(sequence.get("setup", 0), sequence["count"])
        and is_index(sequence.get("digits", 0), MAX_DIGITS)
        and is_number(sequence.get("start", 1))
    )


def _constraint(constraint: Json, skeleton: Outline) -> Problems:
    kind = constraint.get("type")
    owner, bones = f"{kind} constraint {show(constraint['name'])}", skeleton.bone_index
    if kind in ("ik", "transform", "path"):
        if constraint.get("bones") is None:
            yield f'{owner}: "bones" is missing; list the bones that it moves'
        for name in constraint.get("bones") or ():
            yield from missing(owner, "bone", name, bones)
    if kind in REQUIRED_BONE:
        field = REQUIRED_BONE[kind]
        yield from missing(f"{owner}, {field}", "bone", constraint.get(field), bones)
    if kind == "transform":
        for source, entry in (constraint.get("properties") or {}).items():
            for name in (source, *(entry.get("to") or ())):
                yield from missing(owner, "property", name, TRANSFORM_PROPERTIES)
    elif kind == "path":
        yield from missing(owner, "slot", constraint.get("slot"), skeleton.slot_index)
    elif kind == "slider":
        yield from missing(owner, "animation", constraint.get("animation"), skeleton.animations)
        if constraint.get("bone"):
            yield from missing(owner, "bone", constraint["bone"], bones)
            yield from missing(owner, "property", constraint.get("property"), TRANSFORM_PROPERTIES)


def _skin(skin: Json, skeleton: Outline) -> Problems:
    owner = f"skin {show(skin['name'])}"
    for name in skin.get("bones") or ():
        yield from missing(owner, "bone", name, skeleton.bone_index)
    for kind in CONSTRAINT_TYPES:
        for name in skin.get(kind) or ():
            yield from missing(owner, f"{kind} constraint", name, skeleton.constraint_names[kind])
    for name in skin.get("attachments") or ():
        yield from missing(owner, "slot", name, skeleton.slot_index)


def _attachment(attachment: Attachment, skeleton: Outline) -> Problems:
    data = attachment.data
    if data.get("sequence") is not None and not _is_sound(data["sequence"]):
        yield (
            f"{attachment}: the sequence is {show(data['sequence'])}; it needs a count from 1 to "
            f"{MAX_SEQUENCE}, a setup index below that, and whole numbers"
        )
    if attachment.is_linked:
        key = data.get("skin") or "default", data.get("slot") or attachment.key[1], data["source"]
        source = skeleton.attachments.get(key)
        if source is None or source.type not in ("mesh", "linkedmesh"):
            yield f"{attachment}: its source {show('/'.join(key))} is not a mesh of this skeleton"
    elif attachment.type in ("mesh", "linkedmesh", "boundingbox", "clipping", "path"):
        mesh = ("uvs",) if attachment.type in TEXTURED else ()
        for field in ("vertices", *mesh, *(("lengths",) if attachment.type == "path" else ())):
            if not isinstance(data.get(field), list):
                yield f'{attachment}: "{field}" is {show(data.get(field))}; it must be an array'


def _targets(owner: str, animation: Json, skeleton: Outline) -> Problems:
    targets: dict[str, tuple[str, Collection[str]]] = {
        "bones": ("bone", skeleton.bone_index),
        "slots": ("slot", skeleton.slot_index),
        **{
            kind: (f"{kind} constraint", names) for kind, names in skeleton.constraint_names.items()
        },
    }
    for group, (kind, known) in targets.items():
        for name in animation.get(group) or ():
            # A physics timeline with an empty name drives every physics constraint.
            if name or group != "physics":
                yield from missing(owner, kind, name, known)
    for skin, slots in (animation.get("attachments") or {}).items():
        for key in ((skin, slot, name) for slot, names in slots.items() for name in names):
            if key not in skeleton.attachments:
                yield f"{owner}: it keys the attachment {show('/'.join(key))}, which does not exist"


def _timeline(timeline: Timeline, skeleton: Outline) -> Problems:
    group, keys = timeline.group, timeline.keys
    if group in ("bones", "slots"):
        yield from missing(timeline, "timeline", timeline.kind, KEY_FIELDS[group])
        for field in COLOUR_FIELDS.get(timeline.kind, ()):
            if not all(isinstance(key.get(field), str) for key in keys):
                yield f'{timeline}: every key needs "{field}", in hex digits'
    elif group == "events":
        for key in keys:
            yield from missing(timeline, "event", key["name"], skeleton.events)
    elif group in ("drawOrder", "drawOrderFolder"):
        moved = (offset["slot"] for key in keys for offset in key.get("offsets") or ())
        for name in (*timeline.target, *moved):
            yield from missing(timeline, "slot", name, skeleton.slot_index)
