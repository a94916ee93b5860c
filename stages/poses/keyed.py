"""A clip as a pose at any time, and the clip that a list of keys makes."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.easing import EASES, lerp
from ..model.motion import Event
from ..model.moves import MIN_KEY_GAP, KeyList
from .pose import Pose, blend

STANDING = Pose(stand=1)
_WHITE = "ffffffff"


@dataclass(frozen=True)
class Clip:
    duration: float
    loop: bool
    pose_at: Callable[[float], Pose]  # of seconds
    # When each leg lands, and the view units a second that the subject must travel for its feet
    # to hold. A clip that does not know leaves them to be found from its feet when it is played.
    footsteps: tuple[tuple[float, str], ...] | None = None
    speed: float = 0
    corners: tuple[float, ...] = ()  # times at which the motion may change abruptly
    events: tuple[Event, ...] = ()
    tint_at: Callable[[float], Floats] | None = None  # RGBA from 0 to 1


@dataclass(frozen=True)
class _Key:
    at: float
    pose: Pose
    tint: str = _WHITE
    ease: str = "smooth"


def keyed_clip(settings: KeyList, start: Pose = STANDING) -> Clip:
    """Return the clip of some keys. A loop ends as it began, and any other holds its last key."""
    keys, pose, tint = [], start, _WHITE
    for key in settings.keys:
        stated = key.channels()
        for name, value in stated.items():
            if isinstance(value, dict):
                merged = getattr(pose, name) | value
                stated[name] = {limb: amount for limb, amount in merged.items() if amount}
        pose, tint = replace(pose, **stated), key.tint or tint
        keys.append(_Key(key.at, pose, tint, key.ease))
    if not keys or keys[0].at >= MIN_KEY_GAP:
        keys.insert(0, _Key(0, start))
    first, last = keys[0], keys[-1]
    duration = settings.duration or max(last.at, MIN_KEY_GAP)
    moved = (last.pose, last.tint) != (first.pose, first.tint)
    if settings.loop and moved and duration - last.at < MIN_KEY_GAP:
        duration += last.at - keys[-2].at  # the way back takes as long as the last move
    if duration - last.at >= MIN_KEY_GAP / 2 or len(keys) == 1:
        keys.append(replace(first if settings.loop else last, at=duration, ease="smooth"))
    return Clip(
        duration=keys[-1].at,
        loop=settings.loop,
        pose_at=partial(_pose_between, keys),
        corners=tuple(key.at for key in keys),
        events=tuple(Event(key.at, key.event) for key in settings.keys if key.event),
        tint_at=partial(_tint_between, keys) if any(k.tint != _WHITE for k in keys) else None,
    )


def retimed(clip: Clip, factor: float) -> Clip:
    """Return the clip taking `factor` times as long."""
    pose_at, tint_at, steps = clip.pose_at, clip.tint_at, clip.footsteps
    return Clip(
        duration=clip.duration * factor,
        loop=clip.loop,
        pose_at=lambda time: pose_at(time / factor),
        footsteps=steps and tuple((time * factor, leg) for time, leg in steps),
        speed=clip.speed / factor,
        corners=tuple(time * factor for time in clip.corners),
        events=tuple(replace(event, time=event.time * factor) for event in clip.events),
        tint_at=(lambda time: tint_at(time / factor)) if tint_at else None,
    )


def _around(keys: Sequence[_Key], time: float) -> tuple[_Key, _Key, float]:
    index = min(max(bisect_right(keys, time, key=lambda key: key.at), 1), len(keys) - 1)
    start, end = keys[index - 1], keys[index]
    return start, end, EASES[end.ease](min(max((time - start.at) / (end.at - start.at), 0), 1))


def _pose_between(keys: Sequence[_Key], time: float) -> Pose:
    start, end, share = _around(keys, time)
    return blend(start.pose, end.pose, share)


def _tint_between(keys: Sequence[_Key], time: float) -> Floats:
    *ends, share = _around(keys, time)
    start, end = (np.array(list(bytes.fromhex(key.tint))) / 255 for key in ends)
    return lerp(start, end, share)
