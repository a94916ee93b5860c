"""A Motion as a motion spec's animation, in sparse Bezier keys."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.mesh import segment_distances
from ..model.character import Character
from ..model.kinematics import Posture, local_rotations, posed_tails, rest
from ..model.motion import Event, Motion
from ..model.plan import TRUNK_LAYER
from .curves import fit_keys
from .leg_ik import LegIk
from .rig import FLOOR, Cast, Spec, in_parents

_TOLERANCE = 0.0015  # of the body's height
_TINT_TOLERANCE = 0.004
_EARLY = 1e-4  # s; key times are 32-bit, so a stepped key on a frame's time may miss that frame

_Channel = tuple[str, str, Floats, float]  # bone, property, values, and view units that 1 moves


def animate(
    label: str,
    character: Character,
    motion: Motion,
    *,
    ik: bool = True,
    tolerance: float | None = None,
) -> Spec:
    """Key one view's bones. Each track stays within `tolerance`, in view units, of the motion.

    A tolerance of 0 keys every sample, which is quicker than fitting curves.
    With `ik`, legs are keyed by their targets. Without, or where a leg bends against its IK, it is
    keyed by rotation and its IK is turned off.
    """
    seconds, skeleton = np.round(motion.times, 6), character.skeleton
    fitted, tolerance = tolerance != 0, tolerance or _TOLERANCE * character.height
    legs = [LegIk(skeleton, leg) for leg in skeleton.legs]
    driven = [leg for leg in legs if ik and leg.can_hold(motion.postures)]
    channels = [(f"{label}/{c[0]}", *c[1:]) for c in _channels(character, motion.postures, driven)]
    if motion.travel is not None:
        channels.append(("place", "translate", motion.travel, 1))
    tracks: list[Spec] = [
        {"bone": bone, "property": kind, "keys": _keys(seconds, values, allowed, fitted)}
        for bone, kind, values, lever in channels
        if np.abs(values - kind.startswith("scale")).max() > (allowed := tolerance / lever) / 10
    ]
    # Spine takes an animation's length from its last key.
    if not any(track["keys"][-1]["t"] == seconds[-1] for track in tracks):
        hold = {"t": float(seconds[-1]), "v": [0]}
        tracks.append({"bone": f"{label}/view", "property": "rotate", "keys": [hold]})
    if motion.on_floor:  # a body spreads on the floor, which the clip draws as a flat edge
        tracks.append({"slot": FLOOR, "property": "attachment", "keys": [{"t": 0, "v": FLOOR}]})
    if motion.tints is not None:
        keys = _keys(seconds, motion.tints, _TINT_TOLERANCE, fitted=False)
        tracks += [{"slot": p.name, "property": "rgba", "keys": keys} for p in character.pieces]
    timelines = {
        "ik": [
            {"constraint": f"{label}/{leg.leg.name}", "keys": [{"t": 0, "mix": 0}]}
            for leg in legs
            if leg not in driven
        ],
        "events": [_event_key(event) for event in motion.events],
    }
    animation = {"duration": float(seconds[-1]), "loop": motion.loop, "tracks": tracks}
    return animation | {name: timeline for name, timeline in timelines.items() if timeline}


def show_views(cast: Cast, animation: Spec, shows: Sequence[tuple[float, str]]) -> Spec:
    """Return the animation showing each view from its time on, with its layers in its own order.

    Attachments and a draw order that it already keys are left as they are.
    """
    times, labels = [max(time - _EARLY, 0) for time, _ in shows], [label for _, label in shows]
    shown = list(zip(times, map(cast.show, labels), strict=True))
    keyed = {t.get("slot") for t in animation["tracks"] if t["property"] == "attachment"}
    swaps = [
        {"slot": slot, "property": "attachment", "keys": [{"t": t, "v": s[slot]} for t, s in shown]}
        for slot in cast.slots
        if slot not in keyed
    ]
    orders = [
        {"t": time} | _reordering(cast, cast.order(label))
        for time, label in zip(times, labels, strict=True)
    ]
    reordered = {"drawOrder": orders} if any("offsets" in key for key in orders) else {}
    return reordered | animation | {"tracks": animation["tracks"] + swaps}


def with_arms_in_front(cast: Cast, label: str, motion: Motion, animation: Spec) -> Spec:
    """Return the animation with any arm that crosses a trunk seen head on drawn before it."""
    character, order = cast.characters[label], cast.order(label)
    skeleton, trunk = character.skeleton, character.skeleton.trunk.bones
    if not character.head_on or TRUNK_LAYER not in order:
        return animation
    tails = posed_tails(skeleton, motion.postures)
    for arm in skeleton.with_role("arm"):
        hand, pelvis = tails[:, arm.bones[-1]], motion.postures.origins[:, trunk[0]]
        gaps, _ = segment_distances(hand, pelvis, tails[:, trunk[-1]])
        if (
            arm.name in order[: order.index(TRUNK_LAYER)]
            and gaps.min() < character.radii[trunk].max()
        ):
            order.append(order.pop(order.index(arm.name)))
    if order == cast.order(label):
        return animation
    return animation | {"drawOrder": [{"t": 0} | _reordering(cast, order)]}


def _reordering(cast: Cast, order: list[str]) -> Spec:
    offsets = [{"slot": s, "offset": order.index(s) - i} for i, s in enumerate(cast.slots)]
    return {"offsets": offsets} if order != cast.slots else {}


def _event_key(event: Event) -> Spec:
    payload = {"string": event.text, "float": round(event.number, 3)} if event.text else {}
    return {"t": round(event.time, 6), "name": event.name} | payload


def _channels(character: Character, postures: Posture, driven: list[LegIk]) -> Iterator[_Channel]:
    skeleton, setup = character.skeleton, rest(character.skeleton)
    turns = np.unwrap(postures.turns, axis=0)
    rotations = local_rotations(skeleton, turns)
    shifts = in_parents(skeleton, postures) - in_parents(skeleton, setup)
    tops = {leg.top: leg.leverage(postures) for leg in driven}
    for leg in driven:
        for bone, gain in leg.gains.items():
            rotations[:, bone] -= gain * (turns[:, leg.lead] - turns[:, leg.top])
        rotations[:, [leg.top] if leg.guided else [leg.top, leg.lead]] = 0
        yield from _ik_channels(leg, postures, setup, tops[leg.top])
    for bone, (name, lever) in enumerate(zip(skeleton.names, _levers(character), strict=True)):
        yield name, "rotate", np.degrees(rotations[:, bone]), np.radians(lever)
        yield name, "translate", shifts[:, bone], tops.get(bone, 1)
        reach = max(skeleton.lengths[bone], character.radii[bone])
        yield f"{name}_skin", "scale", postures.stretch[:, bone], reach


def _ik_channels(
    leg: LegIk, postures: Posture, setup: Posture, leverage: float
) -> Iterator[_Channel]:
    yield leg.target, "translate", leg.target_places(postures) - leg.target_places(setup), leverage
    if leg.guided:
        moved = leg.guide_places(postures) - leg.guide_places(setup)
        yield leg.guide, "translate", moved, leverage
        lever = leverage * leg.skeleton.lengths[leg.lead]
        yield leg.guide, "scalex", postures.stretch[:, leg.lead, 0], lever


def _levers(character: Character) -> list[float]:
    """Return how far the furthest thing that each bone turns can be from its start."""
    skeleton = character.skeleton
    levers = np.maximum(1.5 * skeleton.lengths, 0.05 * character.height).tolist()
    for bone, parent in reversed(list(enumerate(skeleton.parents))[1:]):
        offset = float(np.hypot(*(skeleton.heads[bone] - skeleton.heads[parent])))
        levers[parent] = max(levers[parent], offset + levers[bone])
    return levers


def _keys(times: Floats, values: Floats, tolerance: float, fitted: bool) -> list[Spec]:
    if np.ptp(values, axis=0).max() < tolerance / 10:
        times, values = times[:1], values[:1]
    if fitted:
        return fit_keys(times, values, tolerance)
    rows = values.reshape(len(times), -1).round(6).tolist()
    return [{"t": time, "v": row} for time, row in zip(times.tolist(), rows, strict=True)]
