"""Sample a clip on one view, as a Motion."""

import numpy as np

from ..geometry.arrays import Floats
from ..model.character import Character
from ..model.kinematics import Posture
from ..model.motion import FOOTSTEP, Event, Motion
from .footwork import footwork
from .keyed import Clip
from .solve import solve

_SAMPLE_RATE = 30
_LEAST_SAMPLES = 48  # in a gait's cycle, however short it is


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
    """Return evenly spaced times, moved aside for the clip's corners."""
    count = max(round(clip.duration * _SAMPLE_RATE), _LEAST_SAMPLES if clip.footsteps else 8)
    even = np.linspace(0, clip.duration, count + 1)
    corners = np.unique(np.round([0, clip.duration, *clip.corners], 4))
    corners[-1] = clip.duration
    apart = np.abs(even[:, None] - corners).min(axis=1) > 0.3 * clip.duration / count
    return np.unique(np.round(np.concatenate([corners, even[apart]]), 6))
