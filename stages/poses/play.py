"""Sample a clip on one view, as a Motion."""

from collections import Counter
from itertools import pairwise

import numpy as np

from ..geometry.arrays import Floats
from ..model.character import Character
from ..model.kinematics import Posture
from ..model.motion import FOOTSTEP, Event, Motion
from .footwork import footwork
from .keyed import Clip
from .solve import solve

_SAMPLE_RATE = 12
_LEAST_SAMPLES = 20
_GAIT_SAMPLES = 64  # in each cycle
_LEAST_BETWEEN_KEYS = 5
_SAME_TIME = 0.001


def play(character: Character, clip: Clip) -> Motion:
    """Return the clip's postures, with its ground contacts, its speed and its events."""
    times = _sample_times(clip)
    poses = [clip.pose_at(time) for time in times.tolist()]
    postures = Posture.stack([solve(character, pose) for pose in poses])
    feet = footwork(character, times, postures, clip.loop)
    known = clip.footsteps is not None
    speed, steps = (clip.speed, clip.footsteps or ()) if known else (feet.speed, feet.landings)
    events = [Event(time, FOOTSTEP, leg, speed) for time, leg in steps]
    return Motion(
        times=times,
        postures=postures,
        loop=clip.loop,
        contacts=feet.contacts,
        speed=speed,
        events=tuple(sorted([*events, *clip.events], key=lambda event: event.time)),
        tints=np.array([clip.tint_at(time) for time in times]) if clip.tint_at else None,
        on_floor=any(pose.fold or (pose.sit and pose.rise < 0) for pose in poses),
    )


def _sample_times(clip: Clip) -> Floats:
    """Return the clip's corners, and evenly spaced times between each two."""
    inner = [time for time in clip.corners if _SAME_TIME < time < clip.duration - _SAME_TIME]
    corners = [0, *np.unique(np.round(inner, 3)), clip.duration]
    cycles = max(Counter(leg for _, leg in clip.footsteps or ()).values(), default=0)
    rate = max(_SAMPLE_RATE, max(_LEAST_SAMPLES, _GAIT_SAMPLES * cycles) / clip.duration)
    spans = [
        np.linspace(
            start, end, max(round((end - start) * rate), _LEAST_BETWEEN_KEYS), endpoint=False
        )
        for start, end in pairwise(corners)
    ]
    return np.round(np.concatenate([*spans, [clip.duration]]), 6)
