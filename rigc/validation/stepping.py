"""A10: no pose is ever NaN.

A plain bone's transform is a product of its own and its parents' finite numbers, so it is finite
at every time unless that product can overflow. Only the other bones need to be played, and those
of a tame rig only once.
"""

import marshal
from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from math import log10, sqrt

from ..errors import RigcError, show
from ..kinds import are_numbers, is_colour, is_number
from ..outline import FLOAT32_MAX, Outline, Timeline
from ..spine import (
    BONE_NUMBERS,
    COLOUR_FIELDS,
    KEY_FIELDS,
    PHYSICS_DEFAULTS,
    TRANSFORM_MIXES,
    Json,
    curve_channels,
)
from .animations import is_sound_curve
from .loading import loads
from .structure import ik_chains_solvable, modes_known, names_unique, parents_resolve
from .subject import Problems, Skip, Subject
from .tame import is_tame, keyed_scales

STEPS = 120
STEPPED_CONSTRAINTS = ("ik", "transform", "physics")
SAFE_DIGITS = 100  # of a bone's accumulated scale
MAX_SOLVES = 10_000_000  # bones and constraints, times steps, over all animations
MAX_PHYSICS_TICKS = 500_000  # over all animations
NEED_KEYS = ("slots", "drawOrder", "drawOrderFolder", "events")
CONSTRAINT_NUMBERS = {
    "ik": ("mix", "softness"),
    "transform": (*BONE_NUMBERS, *TRANSFORM_MIXES),
    "physics": tuple(PHYSICS_DEFAULTS),
    "path": ("position", "spacing", "rotation", *TRANSFORM_MIXES),
    "slider": ("time", "mix", "from", "to", "scale"),
}


def stays_finite(subject: Subject) -> Problems:
    skeleton = subject.skeleton
    faults = _bad_values(skeleton)
    if first := next(faults, None):
        yield first
        yield from faults
        return
    if any(
        any(check(subject))
        for check in (loads, parents_resolve, names_unique, modes_known, ik_chains_solvable)
    ):
        raise Skip("it cannot be played until the other failures are mended")
    by_animation: dict[str | None, list[Timeline]] = {name: [] for name in skeleton.animations}
    for timeline in skeleton.in_group("bones", *STEPPED_CONSTRAINTS):
        by_animation[timeline.animation].append(timeline)
    always = _risky_bones(skeleton)
    constraints = [each for each in skeleton.constraints if each.get("type") in STEPPED_CONSTRAINTS]
    solves = len(_needed_bones(skeleton, constraints, always)) + len(constraints)
    if solves * STEPS * len(by_animation) > MAX_SOLVES:
        raise Skip(f"playing it would take over {MAX_SOLVES:,} solves; split the skeleton")
    for name, timelines in (by_animation or {None: []}).items():
        yield from _play(skeleton, name, timelines, constraints, always)


def _bad_fields(
    owner: object, data: Json, numbers: Iterable[str], colours: Iterable[str] = ()
) -> Problems:
    for field in numbers:
        if field in data and not is_number(data[field], FLOAT32_MAX):
            yield f"{owner}: {field} is {show(data[field])}; it must be a finite number"
    for field in colours:
        if data.get(field) is not None and not is_colour(data[field]):
            yield f"{owner}: {field} is {show(data[field])}; it must be 6 or 8 hex digits"


def _bad_values(skeleton: Outline) -> Problems:
    for bone in skeleton.bones:
        yield from _bad_fields(f"bone {show(bone['name'])}", bone, BONE_NUMBERS)
    for slot in skeleton.slots:
        yield from _bad_fields(f"slot {show(slot['name'])}", slot, (), ("color", "dark"))
    for attachment in skeleton.attachments.values():
        yield from _bad_fields(attachment, attachment.data, BONE_NUMBERS, ("color",))
    for each in skeleton.constraints:
        fields = CONSTRAINT_NUMBERS.get(each.get("type", ""), ())
        yield from _bad_fields(f"constraint {show(each['name'])}", each, fields)
    for timeline in skeleton.timelines:
        yield from _bad_keys(timeline)


def _bad_keys(timeline: Timeline) -> Problems:
    keys = timeline.keys
    if not keys and timeline.group in NEED_KEYS:
        yield f"{timeline}: it has no keys, which makes the animation's duration NaN; remove it"
    fields = ("time", *KEY_FIELDS[timeline.group].get(timeline.kind, ()))
    colours = COLOUR_FIELDS.get(timeline.kind, ())
    if colours or not are_numbers([key.get(f, 0) for f in fields for key in keys], FLOAT32_MAX):
        for index, key in enumerate(keys):
            yield from _bad_fields(f"{timeline}: key {index}", key, fields, colours)
    if channels := curve_channels(timeline.group, timeline.kind):
        for index, key in enumerate(keys[:-1]):
            curve = key.get("curve") or "stepped"
            if not is_sound_curve(
                curve[: 4 * channels] if type(curve) is list else curve, channels
            ):
                yield f"{timeline}: the curve of key {index} is malformed, and plays as NaN"


def _risky_bones(skeleton: Outline) -> set[str]:
    """Return the bones whose inherit mode divides by a parent's scale, or that may overflow."""
    risky = {b["name"] for b in skeleton.bones if b.get("inherit", "normal").lower() != "normal"}
    sheared = {b["name"] for b in skeleton.bones if b.get("shearX") or b.get("shearY")}
    keyed: dict[str, float] = {}
    for timeline in skeleton.in_group("bones"):
        name = timeline.target[0]
        if timeline.kind == "inherit":
            risky.add(name)
        elif timeline.kind.startswith("scale"):
            keyed[name] = max([keyed.get(name, 1), *map(abs, keyed_scales(timeline))])
        elif timeline.kind.startswith("shear"):
            sheared.add(name)
    digits: list[float] = []
    for bone, parent in zip(skeleton.bones, skeleton.parents, strict=True):
        scale = max(abs(bone.get("scaleX", 1)), abs(bone.get("scaleY", 1)), 1)
        scale *= sqrt(2) if bone["name"] in sheared else 1
        inherited = 0 if parent is None else digits[parent]
        digits.append(inherited + log10(scale * keyed.get(bone["name"], 1)))
        if digits[-1] > SAFE_DIGITS:
            risky.add(bone["name"])
    return risky


def _play(
    skeleton: Outline,
    animation: str | None,
    timelines: list[Timeline],
    constraints: list[Json],
    risky: set[str],
) -> Problems:
    keyed = {each.target[0] for each in timelines if each.group == "ik"}
    active = [
        c for c in constraints if c["type"] != "ik" or c.get("mix") != 0 or c["name"] in keyed
    ]
    if not active and not risky:
        return
    duration = skeleton.durations.get(animation or "", 0)
    span = max(duration, 1)
    passes = [(active, span)]
    rate = sum(abs(each.get("fps", 60)) for each in active if each["type"] == "physics")
    ticks = MAX_PHYSICS_TICKS / max(len(skeleton.animations), 1)
    if rate * span > ticks:
        passes = [(active, ticks / rate), ([c for c in active if c["type"] != "physics"], span)]
    for kept, seconds in passes:
        document = _pruned(skeleton, timelines, kept, risky, duration)
        steps = 0 if not risky and is_tame(document, timelines) else STEPS
        packed = marshal.dumps(document, 2)  # version 2 depends on values alone
        if fault := _first_fault(packed, seconds, steps, _flat_moments(timelines)):
            owner = "the setup pose" if animation is None else f"animation {show(animation)}"
            yield f"{owner}: {fault}"
            return


def _flat_moments(timelines: list[Timeline]) -> tuple[float, ...]:
    """Return when scales are keyed to 0. Even steps miss these, above all at a loop's end."""
    times = {
        time
        for each in timelines
        if each.group == "bones" and each.kind.startswith("scale")
        for time, key in zip(each.times, each.keys, strict=True)
        if any(key.get(field) == 0 for field in KEY_FIELDS["bones"][each.kind])
    }
    return tuple(array("f", sorted(times)[-STEPS:]))  # Spine keeps key times in 32 bits.


def _needed_bones(skeleton: Outline, constraints: list[Json], risky: set[str]) -> list[int]:
    names = set(risky)
    for constraint in constraints:
        names.update(constraint.get("bones") or ())
        names.update(constraint.get(field, "") for field in ("bone", "target", "source"))
    needed: set[int] = set()
    for index in map(skeleton.bone_index.get, names):
        while index is not None and index not in needed:
            needed.add(index)
            index = skeleton.parents[index]
    return sorted(needed)


def _pruned(
    skeleton: Outline,
    timelines: list[Timeline],
    constraints: list[Json],
    risky: set[str],
    duration: float,
) -> Json:
    """Return a skeleton of only these constraints and bones, with all that they depend on."""
    needed = _needed_bones(skeleton, constraints, risky)
    bones = [skeleton.bones[index] | {"skin": False} for index in needed]
    kept = {("bones", bone["name"]) for bone in bones} | {("physics", "")}
    kept |= {(each["type"], each["name"]) for each in constraints}
    animation: Json = {"events": [{"time": duration, "name": "end"}]}  # keeps the loop's length
    for each in timelines:
        if each.keys and (each.group, each.target[0]) in kept:
            group = animation.setdefault(each.group, {})
            if each.kind == each.group:
                group[each.target[0]] = each.keys
            else:
                group.setdefault(each.target[0], {})[each.kind] = each.keys
    return {
        "skeleton": skeleton.header,
        "bones": bones,
        "constraints": [each | {"skin": False} for each in constraints],
        "events": {"end": {}},
        "animations": {"stepped": animation},
    }


@lru_cache(maxsize=32)  # a skeleton is often validated again with most of its animations unchanged
def _first_fault(packed: bytes, seconds: float, steps: int, moments: Sequence[float]) -> str | None:
    # Imported late: most builds have nothing to play, and numpy would double their time.
    import numpy as np

    from ..runtime import Skeleton

    document = marshal.loads(packed)
    moves = len(document["animations"]["stepped"]) > 1 or any(
        each["type"] == "physics" for each in document["constraints"]
    )
    times = [seconds * step / STEPS for step in range(steps + 1 if moves else 1)]
    try:
        with np.errstate(all="ignore"):
            skeleton = Skeleton(document)
            stills = (skeleton.pose("stepped", moment) for moment in moments)
            for pose in chain(skeleton.play("stepped", times, loop=True), stills):
                finite = np.isfinite(pose.world()).all(axis=(1, 2))
                if not finite.all():
                    name = document["bones"][finite.argmin()]["name"]
                    return (
                        f"bone {show(name)} is not finite at {pose.time:.4g} s; look for a zero "
                        "or huge scale, length or mass in it, its parents and their constraints"
                    )
    except RigcError as error:
        return f"it cannot be played: {error}"
    return None
