"""`rigc explain`: what the specs compile to, in words."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .compiler.specs import Compiled, Specs
from .compiler.text import number_text
from .errors import show
from .outline import Outline, Timeline
from .spine import PHYSICS_DEFAULTS, Json, curve_channels, curve_kind

MAX_NUMBERS = 8  # shown of one array


def explain(
    rig: str | Path,
    motion: str | Path,
    *,
    images: str | Path | None = None,
    manifest: str | Path | None = None,
) -> str:
    """Describe the compiled skeleton. Nothing is validated or written."""
    return describe(Specs(rig, motion, images=images, manifest=manifest).compile())


def describe(compiled: Compiled) -> str:
    skeleton = Outline(compiled.skeleton, Path())
    physics = skeleton.constraint_names["physics"].values()
    sections: dict[str, Iterable[str]] = {
        "stage": [_fields(skeleton.header)],
        "bones": map(_named, skeleton.bones),
        "slots, back to front": _slots(skeleton),
        "animations": _animations(skeleton, compiled.facts.durations),
        "constraints": (_named(each) for each in skeleton.constraints if each["type"] != "physics"),
        "physics": (_named(each | PHYSICS_DEFAULTS | each) for each in physics),
        "events": (f"{show(name)}  {_fields(event)}" for name, event in skeleton.events.items()),
        "meshes": _meshes(skeleton, compiled),
        "dropped states": compiled.notes,
        "mix table": _mix(compiled),
    }
    return "\n\n".join(
        "\n".join([title, *([f"  {line}".rstrip() for line in lines] or ["  (none)"])])
        for title, lines in sections.items()
    )


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{{_fields(value)}}}"
    if isinstance(value, list):
        more = f", ... {len(value)} in all" if len(value) > MAX_NUMBERS else ""
        return f"[{', '.join(map(_value, value[:MAX_NUMBERS]))}{more}]"
    return number_text(value) if type(value) in (int, float) else show(value)


def _fields(data: Json, *hidden: str) -> str:
    return " ".join(f"{key}={_value(value)}" for key, value in data.items() if key not in hidden)


def _named(data: Json) -> str:
    return f"{show(data['name'])}  {_fields(data, 'name')}"


def _slots(skeleton: Outline) -> Iterator[str]:
    held: dict[str, list[str]] = {}
    for (_, slot, _), attachment in skeleton.attachments.items():
        held.setdefault(slot, []).append(str(attachment))
    for index, data in enumerate(skeleton.slots):
        yield f"{index}  {_named(data)}"
        yield from (f"     {attachment}" for attachment in held[data["name"]])


def _animations(skeleton: Outline, durations: dict[str, float]) -> Iterator[str]:
    lines = {name: [f"{show(name)}  {number_text(end)} s"] for name, end in durations.items()}
    for timeline in skeleton.timelines:
        lines[timeline.animation] += f"  {timeline.path}", *_keys(timeline)
    return (line for block in lines.values() for line in block)


def _keys(timeline: Timeline) -> Iterator[str]:
    for key in timeline.keys:
        kind = curve_kind(key) if curve_channels(timeline.group, timeline.kind) else "stepped"
        handles = f" {_value(key['curve'])}" if kind == "bezier" else ""
        curve = "last" if key is timeline.keys[-1] else kind + handles
        yield f"    t={number_text(key['time']):<10} {_fields(key, 'time', 'curve')}  ({curve})"


def _meshes(skeleton: Outline, compiled: Compiled) -> Iterator[str]:
    for mesh in skeleton.meshes():
        used = {binding[0] for vertex in mesh.bindings for binding in vertex}
        bones = [bone["name"] for index, bone in enumerate(skeleton.bones) if index in used]
        yield (
            f"{mesh}  {compiled.facts.mesh_kinds[mesh.key]}, {mesh.vertex_count} vertices, "
            f"{len(mesh.data['triangles']) // 3} triangles, hull {mesh.data['hull']}, "
            + (f"weighted to {', '.join(map(show, bones))}" if bones else "unweighted")
        )


def _mix(compiled: Compiled) -> Iterator[str]:
    if compiled.mix:
        yield f"default  {number_text(compiled.mix.default)} s"
        for start, end, seconds in compiled.mix.pairs:
            yield f"{show(start)} -> {show(end)}  {number_text(seconds)} s"
