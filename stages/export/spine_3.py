"""A Spine 4.0 skeleton of ours, as Spine 3.8 states it."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Any

from rigc.runtime.tracks import Curve

from ..spine.rig import Spec
from .channels import WHOLE_TIMELINES, bone_curves, curves_of
from .shared_curves import handle_fields, shared_keys

_NO_MIX = {"translateMix": 0, "scaleMix": 0, "shearMix": 0}
_LONGEST_TURN = 170  # degrees between keys: 3.8 turns the short way round


def as_spine_3(document: Spec) -> Spec:
    """Return the document with 3.8's names, and one curve a key where there was one a channel."""
    folds = [
        {key: value for key, value in each.items() if not key.startswith("mix")}
        | {"rotateMix": each["mixRotate"], **_NO_MIX}
        for each in document.get("transform", ())
    ]
    animations = {name: _animation(each) for name, each in document["animations"].items()}
    return document | ({"transform": folds} if folds else {}) | {"animations": animations}


def _animation(animation: Spec) -> Spec:
    rewrite: dict[str, Callable[[Any], Any]] = {
        "bones": _bone,
        "slots": _slot,
        "ik": _ik,
        "transform": _fold,
        "deform": _deforms,
    }
    return animation | {
        group: {name: rewrite[group](each) for name, each in animation[group].items()}
        for group in animation
        if group in rewrite
    }


def _keys(curves: list[Curve], fields: Sequence[str], longest: float | None = None) -> list[Spec]:
    return [
        {"time": time, **dict(zip(fields, values, strict=True)), **curve}
        for time, values, curve in shared_keys(curves, longest)
    ]


def _bone(timelines: Spec) -> Spec:
    keyed = [whole for whole in WHOLE_TIMELINES if any(k.startswith(whole) for k in timelines)]
    return {
        whole: _keys(bone_curves(timelines, whole), ["angle"], _LONGEST_TURN)
        if whole == "rotate"
        else _keys(bone_curves(timelines, whole), "xy")
        for whole in keyed
    }


def _slot(timelines: Spec) -> Spec:
    """3.8 keys all four channels of a colour at once. Our slots are white, and have no dark one."""
    curves, older = [Curve([], [], 1, set(), {})] * 4, {}
    for name, keys in timelines.items():
        if name == "attachment":
            older[name] = keys
        elif name == "alpha":
            curves[3:] = curves_of(keys, [[key["value"]] for key in keys], 1)
        else:
            colours = (bytes.fromhex(key.get("color") or key["light"]) for key in keys)
            keyed = curves_of(keys, [[byte / 255 for byte in each] for each in colours], 1)
            curves[: len(keyed)] = keyed
    if any(curve.times for curve in curves):
        older["color"] = [
            {"time": time, "color": bytes(map(_byte, values)).hex(), **curve}
            for time, values, curve in shared_keys(curves)
        ]
    return older


def _byte(value: float) -> int:
    return round(255 * min(max(value, 0), 1))


def _ik(keys: list[Spec]) -> list[Spec]:
    curves = curves_of(keys, [(key.get("mix", 1), key.get("softness", 0)) for key in keys], 1)
    times = [key["time"] for key in keys]
    switches = [{k: v for k, v in key.items() if isinstance(v, bool)} for key in keys]
    return [
        key | switches[max(bisect_right(times, key["time"]) - 1, 0)]
        for key in _keys(curves, ("mix", "softness"))
    ]


def _fold(keys: list[Spec]) -> list[Spec]:
    curves = curves_of(keys, [[key["mixRotate"]] for key in keys], 1)
    return [key | _NO_MIX for key in _keys(curves, ["rotateMix"])]


def _deforms(slots: Spec) -> Spec:
    return {
        slot: {name: _deform(keys) for name, keys in attachments.items()}
        for slot, attachments in slots.items()
    }


def _deform(keys: list[Spec]) -> list[Spec]:
    return [
        key | handle_fields(key["curve"], (key["time"], keys[index + 1]["time"]), (0, 1))
        if isinstance(key.get("curve"), list)
        else key
        for index, key in enumerate(keys)
    ]
