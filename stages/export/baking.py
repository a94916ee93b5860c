"""Physics as keys, for the formats that have none."""

import math
from collections.abc import Container
from itertools import islice

import numpy as np

from rigc.runtime import Skeleton
from rigc.runtime.animation import BONE_CHANNELS

from ..geometry.arrays import Floats
from ..spine.curves import fit_keys
from ..spine.rig import Spec
from .channels import WHOLE_TIMELINES, bone_curves
from .matrices import relative

# Poses a second. At exactly 60, rounding would give some two steps of physics and some none.
RATE = 60.00001
RUN_IN = 1  # s that a loop is played before it is recorded
_TOLERANCE = 0.2  # units that a key may be off by, at the far end of the whole subject


def bake_physics(document: Spec, loops: Container[str]) -> tuple[Spec, list[str]]:
    """Return the document without physics, keyed to move as it did, and the constraints left out.

    A loop is recorded in its steady swing, and any other clip from rest. Physics on a bone that
    another constraint moves is left out, since that constraint would overrule the keys.
    """
    springs = [each for each in document.get("constraints", ()) if each["type"] == "physics"]
    others = [each for each in document.get("constraints", ()) if each["type"] != "physics"]
    driven = {bone for each in others for bone in each["bones"]}
    left_out = [each["name"] for each in springs if each["bone"] in driven]
    springs = [each for each in springs if each["bone"] not in driven]
    skeleton, header = Skeleton(document), document["skeleton"]
    reach = max(header["width"], header["height"])
    animations = {}
    for name, animation in document["animations"].items():
        live = [each for each in springs if not _is_off(animation, each["name"])]
        bones, duration = dict(animation.get("bones", {})), skeleton.durations[name]
        if live and duration:
            moved = list(dict.fromkeys(each["bone"] for each in live))
            times = np.append(np.arange(math.ceil(duration * RATE - 0.1)) / RATE, duration)
            changes = _changes(skeleton, name, moved, times, name in loops)
            for bone, change in zip(moved, changes.swapaxes(0, 1), strict=True):
                bones[bone] = _with_change(bones.get(bone, {}), times, change, reach)
        kept = {group: each for group, each in animation.items() if group != "physics"}
        animations[name] = kept | {"bones": bones}
        if "physics" in animation:
            _hold_until(animations[name], duration, document["bones"][0]["name"])
    return document | {"constraints": others, "animations": animations}, left_out


def _is_off(animation: Spec, spring: str) -> bool:
    keys = animation.get("physics", {}).get(spring, {}).get("mix")
    return bool(keys) and not keys[0].get("time") and not any(key["value"] for key in keys)


def _hold_until(animation: Spec, duration: float, root: str) -> None:
    """A clip ends at its last key, which may have been a key of its physics."""
    own = animation["bones"].get(root, {})
    keys, end = own.get("rotate", [{"time": 0, "value": 0}]), round(duration, 6)
    if keys[-1]["time"] < end:
        animation["bones"][root] = own | {"rotate": [*keys, keys[-1] | {"time": end}]}


def _changes(skeleton: Skeleton, name: str, bones: list[str], times: Floats, loop: bool) -> Floats:
    """Return what physics does to the bones' local values: (k, bones, 6).

    The columns are degrees of rotation, x, y, the logarithms of the scales, and degrees of x shear.
    """
    own = [skeleton.bones[bone] for bone in bones]
    wanted = [*own, *(max(skeleton.parents[bone], 0) for bone in own)]
    run_in = np.arange(-round(RUN_IN * RATE) * loop, 0) / RATE
    poses = list(islice(skeleton.play(name, [*run_in, *times], loop=loop), len(run_in), None))
    worlds = np.array(
        [(pose.world(wanted), skeleton.pose(name, pose.time).world(wanted)) for pose in poses]
    )
    children, parents = np.split(worlds, 2, axis=2)
    parents[:, :, np.array(own) == 0] = np.eye(2, 3)
    local = relative(parents, children)
    swung, keyed = (local[..., 0, :] + 1j * local[..., 1, :]).swapaxes(0, 1)
    solid = (swung[..., :2] != 0) & (keyed[..., :2] != 0)
    ratios = np.divide(
        swung[..., :2], keyed[..., :2], out=np.ones(solid.shape, complex), where=solid
    )
    turns = np.degrees(np.unwrap(np.angle(ratios), axis=0))
    shift = swung[..., 2] - keyed[..., 2]
    changes = np.dstack(
        [turns[..., 1], shift.real, shift.imag, np.log(np.abs(ratios)), -np.diff(turns)]
    )
    if loop:
        changes -= (times / times[-1])[:, None, None] * (changes[-1] - changes[0])
    return changes


def _with_change(timelines: Spec, times: Floats, change: Floats, reach: float) -> Spec:
    degrees = math.degrees(_TOLERANCE / reach)
    parts = {
        "rotate": (change[:, :1], degrees),
        "translate": (change[:, 1:3], _TOLERANCE / 2),
        "scale": (change[:, 3:5], _TOLERANCE / reach),
        "shear": (change[:, 5:] * (1, 0), degrees),
    }
    for whole in WHOLE_TIMELINES:
        part, tolerance = parts[whole]
        if np.abs(part).max() <= tolerance:
            continue
        curves = bone_curves(timelines, whole)
        keyed = np.array([[curve.at(time) for curve in curves] for time in times.tolist()])
        values = keyed * np.exp(part) if whole == "scale" else keyed + part
        keys = [
            {"time": key.pop("t"), **dict(zip(BONE_CHANNELS[whole], key.pop("v"), strict=True))}
            | key
            for key in fit_keys(times, values, tolerance)
        ]
        timelines = {k: v for k, v in timelines.items() if not k.startswith(whole)} | {whole: keys}
    return timelines
