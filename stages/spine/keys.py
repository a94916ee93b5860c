"""Postures over time as a motion spec's animation, in sparse Bezier keys."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..geometry.arrays import Floats
from ..poses.library import Clip
from ..poses.posture import Posture, rest
from ..poses.solve import solve
from ..puppet.model import Puppet
from .curves import fit_keys
from .deform import corrective_deforms
from .rig import FLOOR, FOOTSTEP, Cast, Spec, in_parents

_TOLERANCE = 0.001  # of the body's height
# IK magnifies an error in the distance from a leg's top to its target, most at a straight knee.
_IK_LEVER = 4
_SAMPLE_RATE = 50
_EARLY = 1e-4  # s; key times are 32-bit, so a stepped key on a frame's time may miss that frame


def animate(
    label: str,
    puppet: Puppet,
    times: ArrayLike,
    postures: Sequence[Posture],
    *,
    ik: bool = True,
    tolerance: float | None = None,
    mend: bool = True,
) -> Spec:
    """Key one view's bones. Each track stays within `tolerance`, in view units, of the postures.

    A tolerance of 0 keys every sample, which is quicker than fitting curves.
    With `ik`, legs are keyed by their targets; without, by rotation, and their IK is turned off.
    With `mend`, deform keys are added wherever triangles would otherwise flip.
    """
    seconds = np.round(np.asarray(times, dtype=float), 6)
    fitted, tolerance = tolerance != 0, tolerance or _TOLERANCE * puppet.height
    tracks: list[Spec] = [
        {
            "bone": f"{label}/{bone}",
            "property": kind,
            "keys": _keys(seconds, values, allowed, fitted),
        }
        for bone, kind, values, lever in _channels(puppet, postures, ik)
        if np.abs(values - (kind == "scale")).max() > (allowed := tolerance / lever) / 10
    ]
    # Spine takes an animation's length from its last key.
    if not any(track["keys"][-1]["t"] == seconds[-1] for track in tracks):
        hold = {"t": float(seconds[-1]), "v": [0]}
        tracks.append({"bone": f"{label}/view", "property": "rotate", "keys": [hold]})
    animation: Spec = {"duration": float(seconds[-1]), "tracks": tracks}
    if not ik and puppet.legs:
        off = [{"t": 0, "mix": 0}]
        animation["ik"] = [
            {"constraint": f"{label}/{leg.name}", "keys": off} for leg in puppet.legs
        ]
    if mend and (deforms := corrective_deforms(label, puppet, seconds, postures)):
        animation["deform"] = deforms
    return animation


def animate_clip(label: str, puppet: Puppet, clip: Clip) -> Spec:
    even = np.linspace(0, clip.duration, max(round(clip.duration * _SAMPLE_RATE), 1) + 1)
    corners = np.array([0, clip.duration, *clip.corners])
    apart = np.abs(even[:, None] - corners).min(axis=1) > 0.25 / _SAMPLE_RATE
    times = np.unique(np.round(np.concatenate([corners, even[apart]]), 6))
    poses = [clip.pose_at(time) for time in times]
    animation = animate(label, puppet, times, [solve(puppet, pose) for pose in poses])
    if any(pose.fold or (pose.sit and pose.rise < 0) for pose in poses):
        # A body spreads on the floor, which the clip draws as a flat edge.
        on = [{"t": 0, "v": FLOOR}]
        animation["tracks"].append({"slot": FLOOR, "property": "attachment", "keys": on})
    events = [
        {"t": round(time, 6), "name": FOOTSTEP, "string": leg, "float": round(clip.speed, 3)}
        for time, leg in clip.footsteps
    ]
    return animation | {"loop": clip.loop} | ({"events": events} if events else {})


def swap_tracks(cast: Cast, shows: Sequence[tuple[float, str]]) -> list[Spec]:
    """Return the attachment tracks that show each view from its time on."""
    shown = [(max(time - _EARLY, 0), cast.show(label)) for time, label in shows]
    return [
        {"slot": slot, "property": "attachment", "keys": [{"t": t, "v": s[slot]} for t, s in shown]}
        for slot in cast.slots
    ]


def _channels(
    puppet: Puppet, postures: Sequence[Posture], ik: bool
) -> Iterator[tuple[str, str, Floats, float]]:
    """Yield each bone, property and its values, with the view units that one unit of it moves."""
    turns = np.unwrap([posture.turns for posture in postures], period=360, axis=0)
    origins = np.array([posture.origins for posture in postures])
    stretch = np.array([posture.stretch for posture in postures])
    setup = rest(puppet)
    shifts = in_parents(puppet, origins, turns) - in_parents(puppet, setup.origins, setup.turns)
    driven = {bone for leg in puppet.legs for bone in (leg.upper, leg.lower)} if ik else set()
    for index, (bone, lever) in enumerate(zip(puppet.bones, _levers(puppet), strict=True)):
        if index not in driven:
            rotation = turns[:, index] - (turns[:, bone.parent] if bone.parent >= 0 else 0)
            yield bone.name, "rotate", rotation, np.radians(lever)
        yield bone.name, "translate", shifts[:, index], _IK_LEVER if driven else 1
        yield f"{bone.name}_skin", "scale", stretch[:, index], max(bone.length, puppet.belly)
    for leg in puppet.legs if ik else ():
        shin = puppet.bones[leg.lower]
        angles = np.radians(turns[:, leg.lower] + shin.angle)
        ankles = origins[:, leg.lower] + shin.length * np.stack([np.cos(angles), np.sin(angles)], 1)
        yield f"{leg.name}_target", "translate", ankles - shin.end, _IK_LEVER


def _levers(puppet: Puppet) -> list[float]:
    """How far the furthest thing that each bone turns can be from its start."""
    levers = [max(1.5 * bone.length, 0.05 * puppet.height) for bone in puppet.bones]
    for index, bone in reversed(list(enumerate(puppet.bones))[1:]):
        offset = float(np.hypot(*np.subtract(bone.start, puppet.bones[bone.parent].start)))
        levers[bone.parent] = max(levers[bone.parent], offset + levers[index])
    return levers


def _keys(times: Floats, values: Floats, tolerance: float, fitted: bool) -> list[dict[str, Any]]:
    if np.ptp(values, axis=0).max() < tolerance / 10:
        times, values = times[:1], values[:1]
    if fitted:
        return fit_keys(times, values, tolerance)
    rows = values.reshape(len(times), -1).round(6).tolist()
    return [{"t": time, "v": row} for time, row in zip(times.tolist(), rows, strict=True)]
