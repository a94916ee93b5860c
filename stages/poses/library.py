"""The clips that every subject gets, and those that users key themselves."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ..puppet.model import Puppet
from .figure import Figure
from .gaits import GAITS, Gait, gait_pose, stride_length
from .pose import Pose, blend
from .settings import BUILT_IN_CLIPS, MIN_KEY_GAP, ClipSettings

STANDING = Pose(stand=1)
_LYING = Pose(stand=1, fold=1, neck=-4)
_IDLE_SECONDS = 3.0
_EASES: dict[str, Callable[[float], float]] = {
    "smooth": lambda u: u * u * (3 - 2 * u),
    "linear": lambda u: u,
    "in": lambda u: u * u,
    "out": lambda u: u * (2 - u),
}


@dataclass(frozen=True)
class Clip:
    duration: float
    loop: bool
    pose_at: Callable[[float], Pose]  # of seconds
    footsteps: tuple[tuple[float, str], ...] = ()  # when each leg lands
    speed: float = 0  # view units a second that the subject must travel for its feet to hold
    corners: tuple[float, ...] = ()  # times at which the motion may change abruptly


@dataclass(frozen=True)
class _Key:
    at: float
    pose: Pose
    ease: str = "smooth"


def builtin_clips(puppet: Puppet) -> dict[str, Clip]:
    gaits = GAITS[puppet.body]
    return {
        name: _gait_clip(puppet, gaits[name]) if name in gaits else _MOVES[name]
        for name in BUILT_IN_CLIPS[puppet.body]
    }


def user_clip(puppet: Puppet, settings: ClipSettings) -> Clip:
    """A channel keeps its value until a key changes it. A loop ends as it began."""
    keys, pose = [], STANDING
    for key in settings.keys:
        stated = key.channels()
        for name, value in stated.items():
            if isinstance(value, dict):
                stated[name] = {**getattr(pose, name), **value}
        pose = replace(pose, **stated)
        keys.append(_Key(key.at, pose, key.ease))
    if keys[0].at >= MIN_KEY_GAP:
        keys.insert(0, _Key(0, STANDING))
    duration = settings.duration or keys[-1].at
    if settings.loop and keys[-1].pose != keys[0].pose and duration - keys[-1].at < MIN_KEY_GAP:
        duration += keys[-1].at - keys[-2].at  # the way back takes as long as the last move
    if duration - keys[-1].at >= MIN_KEY_GAP / 2:
        keys.append(_Key(duration, keys[0 if settings.loop else -1].pose))
    return replace(_keyed(*keys), loop=settings.loop)


def _keyed(*keys: _Key) -> Clip:
    return Clip(keys[-1].at, False, partial(_between, keys), corners=tuple(k.at for k in keys))


def _between(keys: Sequence[_Key], time: float) -> Pose:
    index = min(max(bisect_right([key.at for key in keys], time), 1), len(keys) - 1)
    start, end = keys[index - 1], keys[index]
    share = min(max((time - start.at) / (end.at - start.at), 0), 1)
    return blend(start.pose, end.pose, _EASES[end.ease](share))


def _gait_clip(puppet: Puppet, gait: Gait) -> Clip:
    landings = sorted((gait.footfalls[leg.name], leg.name) for leg in puppet.legs)
    return Clip(
        duration=gait.period,
        loop=True,
        pose_at=lambda time: gait_pose(puppet, gait, time / gait.period),
        footsteps=tuple((phase * gait.period, leg) for phase, leg in landings),
        speed=0 if Figure(puppet).head_on else stride_length(puppet, gait) / gait.period,
        corners=tuple(
            (phase + after) % 1 * gait.period for phase, _ in landings for after in (0, gait.duty)
        ),
    )


def _idle(time: float) -> Pose:
    angle = math.tau * time / _IDLE_SECONDS
    wave, swell = math.sin(angle), (1 - math.cos(angle)) / 2
    return STANDING + Pose(
        breath=wave,
        rise=0.004 * swell,
        neck=-2.5 * swell,
        head=1.5 * wave,
        tail=6 * math.sin(2 * angle),
        lean=1.2 * swell,
        arms={"all": 1.5 * wave},
        sway=5 * wave,
    )


def _ramp(time: float, start: float, end: float) -> float:
    return _EASES["smooth"](min(max((time - start) / (end - start), 0), 1))


def _hump(time: float, start: float, end: float) -> float:
    return math.sin(math.pi * min(max((time - start) / (end - start), 0), 1)) ** 2


def _lie_down() -> Clip:
    def pose_at(time: float) -> Pose:
        # It looks at the ground, and the hindquarters lead.
        lead = Pose(neck=-12 * _hump(time, 0, 1.5), pitch=8 * _hump(time, 0.2, 1.7))
        return blend(STANDING, _LYING, _ramp(time, 0.2, 1.7)) + lead + _settle(time)

    return Clip(2.0, False, pose_at)


def _settle(time: float) -> Pose:
    return Pose(neck=-3 * _hump(time, 1.4, 2), breath=-_hump(time, 1.4, 2))


def _get_up() -> Clip:
    def pose_at(time: float) -> Pose:
        lead = Pose(neck=10 * _hump(time, 0, 1), pitch=9 * _hump(time, 0.15, 1.4))
        return blend(_LYING, STANDING, _ramp(time, 0.15, 1.4)) + lead

    return Clip(1.5, False, pose_at)


def _look() -> Clip:
    alert, peering = Pose(neck=16, head=6, tail=12), Pose(neck=-10, head=10, push=0.8, tail=4)
    return _keyed(
        _Key(0, STANDING),
        _Key(0.5, STANDING + alert),
        _Key(1.1, STANDING + alert + Pose(head=-7)),
        _Key(1.8, STANDING + peering),
        _Key(2.3, STANDING + peering + Pose(head=4)),
        _Key(3, STANDING),
    )


def _reach() -> Clip:
    out = STANDING + Pose(reach=1, lean=14)
    return _keyed(_Key(0, STANDING), _Key(0.7, out), _Key(1.3, out), _Key(2, STANDING))


_MOVES = {
    "idle": Clip(_IDLE_SECONDS, True, _idle),
    "lie_down": _lie_down(),
    "get_up": _get_up(),
    "look": _look(),
    "reach": _reach(),
}
