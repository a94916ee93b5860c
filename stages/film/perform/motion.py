"""What an actor's bones do at a moment: its clips and fits, with the score's pose over them."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.easing import lerp, smoothstep
from ...model.kinematics import Posture, articulate, local_rotations, local_shifts
from ...model.motion import Motion
from ...model.skeleton import Skeleton
from ...poses.keyed import Clip
from ...poses.pose import Pose, blend
from ...poses.solve import solve
from ..score.timeline import BLEND, REST_CLIP, ActorPart, Play, fit_view
from ..score.tracks import index_at, progress, value_at
from .role import Role

STEP_HEIGHT = 0.04  # body heights
MOST_HASTE = 2


def posture_at(role: Role, part: ActorPart, view: str, time: float) -> Posture:
    character = role.character(view)
    skeleton = character.skeleton
    resting = role.clip(REST_CLIP, view)
    # Rest keeps the film's time, so that moving a beat does not shift the breathing after it.
    idle = resting.pose_at(time % resting.duration)
    pose = idle
    fits: list[tuple[Posture, float]] = []
    for play, share in _playing(part, time):
        fits = [(posture, weight * (1 - share)) for posture, weight in fits]
        ended = _ended(role, play, view, time)
        target = idle
        if play.fit:
            if role.label(fit_view(play.clip)) == role.label(view):
                fitted = _sampled(role.fits[play.clip], clip_time(role, play, view, time))
                fits.append((fitted, share * (1 - ended)))
        elif isinstance(clip := role.motion(play, view), Clip) and play.clip != REST_CLIP:
            target = _stepped(
                skeleton, clip.pose_at(clip_time(role, play, view, time)), idle, ended
            )
        pose = _stepped(skeleton, pose, target, share)
    posed = pose + _scored_pose(part, time)
    # Head-on, the tail shows above the head, and its bones would twist the face.
    posture = solve(character, replace(posed, tail=0) if character.head_on else posed)
    if not any(weight for _, weight in fits):
        return posture
    # A fit replaces the clip, and keeps what the score's pose adds to it.
    unposed = _locals(skeleton, solve(character, pose))
    total = _locals(skeleton, posture)
    for fitted, weight in fits:
        total += weight * (_locals(skeleton, fitted) - unposed)
    return articulate(skeleton, total[:, 0], total[:, 1:3], total[:, 3:])


def tint_at(role: Role, part: ActorPart, view: str, time: float) -> Floats:
    """Return the RGBA, from 0 to 1, by which the playing clips multiply the actor's colours."""
    tint = white = np.ones(4)
    for play, share in _playing(part, time):
        motion = role.motion(play, view)
        own = motion.tint_at if isinstance(motion, Clip) else None
        target = own(clip_time(role, play, view, time)) if own else white
        tint = lerp(tint, lerp(target, white, _ended(role, play, view, time)), share)
    return tint


def clip_time(role: Role, play: Play, view: str, time: float) -> float:
    motion = role.motion(play, view)
    seconds = unwound_time(role, play, view, time)
    repeats = motion.loop or (play.walk and role.pace(play, view))
    return seconds % motion.duration if repeats else min(seconds, motion.duration)


def unwound_time(role: Role, play: Play, view: str, time: float) -> float:
    """Seconds into the motion, counting every loop. On a path this follows the distance."""
    motion = role.motion(play, view)
    if play.walk and (pace := role.pace(play, view)):
        if role.glides(play, view):
            # Wings and tails keep beating however slowly the body goes, and quicken with haste.
            haste = play.walk.route.length / (play.walk.until - play.walk.at) / pace
            return max(time - play.at, 0) * min(max(haste, 1), MOST_HASTE)
        return play.walk.distance(time) / pace * (-1 if play.walk.backwards else 1)
    if play.until is None or play.until == play.at or motion.loop:
        return max(time - play.at, 0)
    return motion.duration * progress(time, play.at, play.until)


def footfalls(role: Role, play: Play, view: str) -> Iterator[float]:
    """The times at which a foot lands during a walk."""
    motion = role.motion(play, view)
    times = np.arange(play.at, play.until or play.at, 0.005)
    cycles = np.array([unwound_time(role, play, view, time) for time in times]) / motion.duration
    for landing in role.landings(play, view):
        passed = np.floor(cycles - landing / motion.duration)
        yield from times[1:][np.diff(passed) != 0].round(3).tolist()


def _playing(part: ActorPart, time: float) -> Iterator[tuple[Play, float]]:
    """The plays that still show, in order, each with how far it has taken over."""
    first, last = index_at(part.plays, time - BLEND), index_at(part.plays, time)
    for play in part.plays[first : last + 1]:
        yield (
            play,
            smoothstep(progress(time, play.at, play.at + BLEND))
            if play is not part.plays[0]
            else 1.0,
        )


def _ended(role: Role, play: Play, view: str, time: float) -> float:
    """How far a motion has given way to rest. One that neither loops nor travels holds its end."""
    if play.until is None or not (play.walk or role.motion(play, view).loop):
        return 0.0
    return smoothstep(progress(time, play.until, play.until + BLEND))


def _sampled(motion: Motion, time: float) -> Posture:
    position = np.interp(time, motion.times, np.arange(len(motion.times)))
    index = min(int(position), len(motion.times) - 2)
    arrays = vars(motion.postures).values()
    return Posture(*(lerp(each[index], each[index + 1], position - index) for each in arrays))


def _stepped(skeleton: Skeleton, start: Pose, end: Pose, share: float) -> Pose:
    """Blend two poses, with the feet stepping to their new places in diagonal pairs."""
    if share in (0, 1):
        return end if share else start
    pose = blend(start, end, share)
    step, lift = dict(pose.step), dict(pose.lift)
    pairs = list(dict.fromkeys(chain.plan.pair for chain in skeleton.legs))
    for chain in (chain for chain in skeleton.legs if chain.name in step):
        leg, second = chain.name, (pairs.index(chain.plan.pair) + (chain.plan.side == "far")) % 2
        own = smoothstep(2 * share - second)
        here, there = start.step.get(leg, 0), end.step.get(leg, 0)
        step[leg] = here + (there - here) * own
        arc = min(abs(there - here) / 3, STEP_HEIGHT) * math.sin(math.pi * own)
        lift[leg] = lift.get(leg, 0) + arc
    return replace(pose, step=step, lift=lift)


def _scored_pose(part: ActorPart, time: float) -> Pose:
    channels: dict[str, Any] = {}
    for name in part.pose | part.trim:
        channel, _, limb = name.partition(".")
        value = part.trim.get(name, 0) + (
            value_at(part.pose[name], time)[0] if name in part.pose else 0
        )
        channels[channel] = {**channels.get(channel, {}), limb: value} if limb else value
    return Pose(**channels)


def _locals(skeleton: Skeleton, posture: Posture) -> Floats:
    """(b, 5) numbers that blend well: a turn in the parent, a shift from it, and a stretch."""
    rotations, shifts = local_rotations(skeleton, posture.turns), local_shifts(skeleton, posture)
    return np.column_stack([rotations, shifts, posture.stretch])
