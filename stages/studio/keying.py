"""Setting a clip's key at a moment: from values for its channels, or from a dragged limb."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import least_squares

from ..geometry.arrays import Floats
from ..model.character import Character
from ..model.kinematics import Posture, posed_tails
from ..model.skeleton import BoneChain
from ..pipeline.settings import SubjectSettings
from ..plumbing.errors import InputError
from ..poses.keyed import STANDING, keyed_clip
from ..poses.library import user_clip
from ..poses.pose import Pose
from ..poses.settings import ClipSettings
from ..poses.solve import solve
from ..settings.plans import read_plan
from .describe import pose_channels

Json = dict[str, Any]
Values = dict[tuple[str, str], float]  # by channel and limb, which is "" where there is none

# The channels that dragging a chain of each role sets.
DRAGGED = {
    "trunk": ("shift", "rise"),
    "leg": ("step", "lift"),
    "head": ("neck", "head", "push"),
    "tail": ("tail", "whip"),
    "arm": ("arms", "elbows"),
    "wing": ("wings",),
    "fin": ("fins",),
    "branch": ("sway",),
}
_DRAGGED_HEAD_ON = DRAGGED | {"leg": ("swing", "lift")}
SAME_KEY = 0.03  # s: a moment so near a key is that key's
_RELUCTANCE = 0.02  # body heights of miss that moving a channel through its range is worth
_CHANNELS = pose_channels()


def grips(character: Character, postures: Posture) -> dict[str, Floats]:
    """Return the point by which each chain is dragged: its tip, or the trunk's middle."""
    tails, chains = posed_tails(character.skeleton, postures), character.skeleton.chains
    return {c.name: tails[..., _grip_bone(c), :] for c in chains if c.role in DRAGGED}


def dragged(
    character: Character,
    settings: SubjectSettings,
    name: str,
    time: float,
    chain: BoneChain,
    target: Floats,
) -> tuple[Values, Posture]:
    """Return the values that bring a chain's grip nearest `target`, and the posture they give.

    This is bounded least squares through the solver that plays the clip, so joint limits hold.
    """
    clip = _keyable(settings, name)
    time = _snapped(clip, time)
    pose, keyed = user_clip(character, name, clip, settings).pose_at(time), _values_at(clip, time)
    channels = (_DRAGGED_HEAD_ON if character.head_on else DRAGGED)[chain.role]
    names = [(each, chain.name if _CHANNELS[each]["by_limb"] else "") for each in channels]
    least, most = (np.array([_CHANNELS[c][end] for c in channels]) for end in ("least", "most"))
    start, span = np.array([keyed.get(each, 0) for each in names]), most - least

    def posture(values: Floats) -> Posture:
        changes = dict(zip(names, (values - start).tolist(), strict=True))
        return solve(character, pose + replace(Pose(), **_spelt(changes)))

    def misses(shares: Floats) -> Floats:
        values = least + (shares - 1) * span
        miss = (grips(character, posture(values))[chain.name] - target) / character.height
        return np.concatenate([miss, _RELUCTANCE * (values - start) / span])

    # Shares of each range, counted from 1: the solver's steps are in proportion to its variables.
    first = np.clip(1 + (start - least) / span, 1.01, 1.99)
    best = least_squares(misses, first, bounds=(1, 2), diff_step=1e-3, xtol=1e-3, max_nfev=12).x
    values = np.array(list(map(_rounded, least + (best - 1) * span, channels)))
    return dict(zip(names, values.tolist(), strict=True)), posture(values)


def set_key(settings: SubjectSettings, name: str, time: float, values: Values) -> Json:
    """Return a clip's `keys` and `base` with these values set at a moment, and that key's `index`.

    Every other key keeps its pose, and a new key keeps what the clip did at its moment.
    """
    clip = _keyable(settings, name)
    time = _snapped(clip, time)
    keys = {key.at: {"at": key.at} | key.model_dump(exclude_unset=True) for key in clip.keys}
    before = [at for at in keys if at < time]
    if time not in keys:
        held = _values_at(clip, before[-1]) if before else {}
        now = _values_at(clip, time)
        keys[time] = {"at": time}
        moving = {n: _rounded(now.get(n, 0), n[0]) for n in {**held, **now}}
        values = {n: v for n, v in moving.items() if v != held.get(n, 0)} | values
    _state(keys[time], values)
    if later := [at for at in keys if at > time]:
        kept = _values_at(clip, min(later))
        changed = (name for name, value in values.items() if value != kept.get(name, 0))
        _state(keys[min(later)], {name: kept.get(name, 0) for name in changed})
    return {"keys": [keys[at] for at in sorted(keys)], "base": clip.base, "index": len(before)}


def _keyable(settings: SubjectSettings, name: str) -> ClipSettings:
    """Return a clip's settings, such that keys add to the built-in clip that it plays, if any."""
    clip = settings.clips.get(name, ClipSettings())
    base = clip.built_on(name)
    if base and base not in read_plan(settings.body).clips:
        raise InputError(f"{name} cannot be given keys. Make a new clip")
    return clip.model_copy(update={"base": base}) if base else clip


def _grip_bone(chain: BoneChain) -> int:
    return int(chain.bones[(len(chain.bones) - 1) // 2 if chain.role == "trunk" else -1])


def _snapped(clip: ClipSettings, time: float) -> float:
    nearest = min((key.at for key in clip.keys), key=lambda at: abs(at - time), default=-1)
    return nearest if abs(nearest - time) <= SAME_KEY else round(time, 2)


def _values_at(clip: ClipSettings, time: float) -> Values:
    """Return what the keys alone say at a moment, less the channels that are as they start."""
    start = Pose() if clip.base else STANDING
    pose = keyed_clip(clip, start).pose_at(time)
    values: Values = {}
    for channel, value in vars(pose).items():
        if isinstance(value, dict):
            values |= {(channel, limb): amount for limb, amount in value.items()}
        elif abs(value - getattr(start, channel)) > 1e-9:
            values[channel, ""] = value
    return values


def _state(key: Json, values: Values) -> None:
    for channel, value in _spelt(values).items():
        key[channel] = (key.get(channel) or {}) | value if isinstance(value, dict) else value


def _spelt(values: Values) -> Json:
    channels: Json = {}
    for (channel, limb), value in values.items():
        channels[channel] = channels.get(channel, {}) | {limb: value} if limb else value
    return channels


def _rounded(value: float, channel: str) -> float:
    """Angles to a tenth of a degree, and lengths to a thousandth."""
    return round(float(value), 1 if _CHANNELS[channel]["most"] > 10 else 3) + 0.0
