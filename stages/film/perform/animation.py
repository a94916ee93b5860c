"""A segment of one actor's part as a motion spec's animation."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...geometry.arrays import Floats
from ...model.kinematics import Posture
from ...model.motion import Motion
from ...spine.keys import animate
from ...spine.rig import FLOOR, Cast
from ..score.timeline import FLOOR_DEPTH, ActorPart, Timeline
from .blocking import Blocking
from .motion import posture_at, tint_at
from .role import Role

EARLY = 1e-4  # key times are 32-bit, so a stepped key on a frame might fall just after it

Json = dict[str, Any]


def performance(
    role: Role, part: ActorPart, timeline: Timeline, cast: Cast, stances: Sequence[Blocking | None]
) -> Json:
    """Time 0 is the segment's first frame."""
    times = [index / timeline.fps for index in range(timeline.count)]
    on_stage = [(t, stance) for t, stance in zip(times, stances, strict=True) if stance]
    animation: Json = {"duration": times[-1], "tracks": []}
    for label, character in cast.characters.items():
        own = [index for index, stance in enumerate(stances) if stance and stance.label == label]
        postures = [posture_at(role, part, label, timeline.times[index]) for index in own]
        # Before its first key a bone is in its setup pose, so that key must not be late.
        keyed_at = [max(times[own[0]] - EARLY, 0), *(times[index] for index in own[1:])]
        # A key on every frame: fitted curves would add jolts to what the trace measures.
        motion = Motion(np.array(keyed_at), Posture.stack(postures))
        keyed = animate(label, character, motion, ik=False, tolerance=0)
        for kind in ("tracks", "ik"):
            animation[kind] = animation.get(kind, []) + keyed.get(kind, [])
    animation["tracks"] += _place_tracks(on_stage, times[-1])
    flips = _steps([(time, [stance.flip]) for time, stance in on_stage])
    animation["tracks"].append({"bone": "flip", "property": "scalex", "keys": _stepped(flips)})
    sunk = [{"t": 0, "v": [-FLOOR_DEPTH * role.height / role.unit]}]
    animation["tracks"].append({"bone": "ground", "property": "translatey", "keys": sunk})
    shown = [_attachments(cast, stance, role.props) for stance in stances]
    for slot in shown[0]:
        keys = _steps([(time, each[slot]) for time, each in zip(times, shown, strict=True)])
        animation["tracks"].append({"slot": slot, "property": "attachment", "keys": keys})
    tints = _steps(
        [
            (time, tint_at(role, part, stance.label, moment).round(3).tolist())
            for time, moment, stance in zip(times, timeline.times, stances, strict=True)
            if stance
        ]
    )
    if any(min(key["v"]) < 1 for key in tints):
        animation["tracks"] += [
            {"slot": s, "property": "rgba", "keys": _stepped(tints)} for s in cast.slots
        ]
    orders = _steps([(time, _offsets(cast, stance)) for time, stance in on_stage])
    if any(key["v"] for key in orders):
        animation["drawOrder"] = [{"t": key["t"], "offsets": key["v"]} for key in orders]
    return animation


def _place_tracks(on_stage: list[tuple[float, Blocking]], duration: float) -> list[Json]:
    samples = [(time, _decomposed(stance.place)) for time, stance in on_stage]
    if samples[0][0]:
        samples.insert(0, (0, samples[0][1]))
    if samples[-1][0] < duration:
        samples.append((duration, samples[-1][1]))
    tracks = []
    for name in samples[0][1]:
        values = [parts[name] for _, parts in samples]
        keys = [
            {"t": time, "v": values[i]}
            for i, (time, _) in enumerate(samples)
            if i in (0, len(samples) - 1) or not values[i - 1] == values[i] == values[i + 1]
        ]
        tracks.append({"bone": "place", "property": name, "keys": keys})
    return tracks


def _decomposed(matrix: Floats) -> dict[str, list[float]]:
    (a, b, x), (c, d, y) = matrix.tolist()
    across, up = math.degrees(math.atan2(c, a)), math.degrees(math.atan2(-b, d))
    scale = [math.hypot(a, c), math.hypot(b, d)]
    return {"translate": [x, y], "scale": scale, "shear": [across, up]}


def _steps(samples: list[tuple[float, Any]]) -> list[Json]:
    return [
        {"t": max(time - EARLY, 0), "v": value}
        for index, (time, value) in enumerate(samples)
        if index == 0 or value != samples[index - 1][1]
    ]


def _stepped(keys: list[Json]) -> list[Json]:
    return [{**key, "ease": "stepped"} for key in keys[:-1]] + keys[-1:]


def _attachments(
    cast: Cast, stance: Blocking | None, props: Sequence[str]
) -> dict[str, str | None]:
    if stance is None:
        return dict.fromkeys([*cast.show(cast.main), FLOOR])
    worn = props if stance.switches.props is None else stance.switches.props
    floor = FLOOR if stance.switches.floor_clip else None
    return (
        cast.show(stance.label)
        | {prop: None for prop in props if prop not in worn}
        | {FLOOR: floor}
    )


def _offsets(cast: Cast, stance: Blocking) -> list[Json]:
    """The view's own order, or that with every leg behind the body, or the forelegs in front."""
    order, legs = cast.order(stance.label), stance.switches.legs
    chains = cast.characters[stance.label].plan.with_role("leg")
    if legs == "behind":
        order = sorted(order, key=lambda slot: slot not in [leg.name for leg in chains])
    elif legs == "front":
        fore = [leg for leg in chains if leg.girdle == "front"] or chains
        order = sorted(order, key=lambda slot: slot in [leg.name for leg in fore])
    moves = ((slot, order.index(slot) - index) for index, slot in enumerate(cast.slots))
    return [{"slot": slot, "offset": offset} for slot, offset in moves if offset]
