"""Rigs whose constraints give finite poses at every time, as can be told without playing them.

Every bone keeps an ordinary scale and no shear, and constraints only turn bones, one constraint to
a bone. So no frame is flat, no IK pair is degenerate, and no error can compound.
"""

from collections import Counter
from collections.abc import Iterator
from math import inf, log10

from ..kinds import are_numbers
from ..outline import FLOAT32_MAX, Timeline
from ..spine import KEY_FIELDS, PHYSICS_DEFAULTS, Json

TAME_DIGITS = 2  # of a bone's accumulated scale, up or down
LEAST = 1e-3  # of a length, a mass or a reference scale


def is_tame(document: Json, timelines: list[Timeline]) -> bool:
    """`document` has only the bones that matter, which all inherit normally from earlier ones."""
    bones, constraints = {bone["name"]: bone for bone in document["bones"]}, document["constraints"]
    moved = Counter(
        name for each in constraints for name in each.get("bones") or [each.get("bone")]
    )
    driven = {name for each in constraints if each["type"] == "transform" for name in each["bones"]}
    reference_scale = document["skeleton"].get("referenceScale", 100)
    return (
        max(moved.values(), default=0) <= 1
        and are_numbers([reference_scale], FLOAT32_MAX)
        and reference_scale >= LEAST
        and all(_only_turns(each, bones, driven) for each in constraints)
        and all(map(_keys_only_turns, timelines))
        and _keeps_its_shape(bones, timelines)
    )


def keyed_scales(timeline: Timeline) -> Iterator[float]:
    """Yield a scale timeline's values and its handles' heights, between which it stays."""
    for key in timeline.keys:
        yield from (key.get(field, 1) for field in KEY_FIELDS["bones"][timeline.kind])
        if are_numbers(key.get("curve"), FLOAT32_MAX):
            yield from key["curve"][1::2]


def _only_turns(constraint: Json, bones: dict[str, Json], driven: set[str]) -> bool:
    if constraint["type"] == "ik":
        reaches = bones[constraint["bones"][-1]].get("length", 0) >= LEAST
        return reaches and not _stretches(constraint)
    if constraint["type"] == "transform":
        links = (constraint.get("properties") or {}).values()
        local = constraint.get("localSource") and constraint.get("localTarget")
        turns = all(list(link.get("to") or ()) == ["rotate"] for link in links)
        return bool(local) and turns and constraint["source"] not in driven
    spring = PHYSICS_DEFAULTS | constraint
    return (
        not any(spring[key] for key in ("x", "y", "scaleX", "shearX"))
        and spring["mass"] >= LEAST
        and 0 <= spring["damping"] <= 1
        and 0 <= spring["strength"] <= spring["mass"] * spring["fps"] ** 2  # else steps diverge
    )


def _stretches(ik: Json) -> bool:
    return bool(ik.get("stretch") or ik.get("compress"))


def _keys_only_turns(timeline: Timeline) -> bool:
    if timeline.group == "physics":
        return timeline.kind in ("mix", "reset")
    return timeline.group != "ik" or not any(map(_stretches, timeline.keys))


def _keeps_its_shape(bones: dict[str, Json], timelines: list[Timeline]) -> bool:
    keyed = dict.fromkeys(bones, 0.0)
    for each in timelines:
        if each.group == "bones" and each.target[0] in bones:
            if each.kind.startswith("shear"):
                return False
            if each.kind.startswith("scale"):
                keyed[each.target[0]] += max(map(_digits, keyed_scales(each)), default=0)
    digits: dict[str | None, float] = {None: 0}
    for name, bone in bones.items():
        own = max(_digits(abs(bone.get(axis, 1))) for axis in ("scaleX", "scaleY"))
        sheared = inf if bone.get("shearX") or bone.get("shearY") else 0
        digits[name] = digits[bone.get("parent") or None] + own + keyed[name] + sheared
    return max(digits.values()) <= TAME_DIGITS


def _digits(scale: float) -> float:
    return abs(log10(scale)) if scale > 0 else inf
