"""From a puppet and a range of frames to a clip, and what was found in each frame."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline

from ..geometry.arrays import Floats, Points
from ..poses.posture import skin, skin_matrices
from .body import SCALE, Body, as_xy, place
from .clip import CapturedClip
from .energy import Fitter
from .footage import Reel
from .ground import footsteps, levelled, root_motion
from .identity import overlapping_legs, untangle
from .loop import Cycle, close_cycle, find_cycle
from .smooth import smooth
from .track import best_match, centred, overlap, track

NO_MASK, REPEATED = "no mask", "repeated"
PHASE_STEPS = 8  # to a frame, in matching a frame to a moment of a loop


@dataclass(frozen=True)
class Sighting:
    """One frame of the range."""

    time: float  # in the clip
    vertices: Points  # the puppet's as fitted, in frame pixels
    scale: complex  # the zoom and turn from view space to the frame, with y up in both
    explained: bool
    flags: list[str]
    ambiguous: list[str]


@dataclass(frozen=True)
class Capture:
    clip: CapturedClip
    sightings: list[Sighting]
    cycle: Cycle | None


class UnexplainedError(Exception):
    """The puppet matches no frame of the range. Holds the best IoU."""


def capture(
    body: Body, view: str, reel: Reel, own: int | None, *, loop: bool, min_iou: float
) -> Capture:
    """`own` is the place in the range of the puppet's own frame, if it is there."""
    take, fitter = reel.take, Fitter(body)
    start = best_match(body, take.windows) if own is None else int(reel.windows[own])
    poses, doubts = track(fitter, take, start, min_iou)
    explained = np.array([not reasons for reasons in doubts])
    ious = np.array([overlap(body, *pair) for pair in zip(poses, take.windows, strict=True)])
    if not explained.any():
        raise UnexplainedError(ious.max())
    poses = smooth(fitter, take, untangle(fitter, take, poses, explained, start), explained)
    for index in np.flatnonzero(~explained):
        poses[index, :2] = centred(body, poses[index], take.windows[index], resize=False)[:2]

    level, tilt = levelled(body, poses, explained)
    motion = np.column_stack([level, *root_motion(body, take, level, explained)])
    cycle = find_cycle(body, take.times, poses, ious, explained) if loop else None
    if cycle:
        clip, moments = _looped(body, view, reel, motion, cycle)
    else:
        clip, moments = _played_once(body, view, reel, motion), reel.times
    sightings = []
    for frame, index in enumerate(reel.windows):
        flags = [REPEATED] * int(reel.repeated[frame]) + doubts[index]
        sightings.append(
            Sighting(
                time=float(moments[frame]),
                vertices=_fitted_vertices(body, poses[index], reel, index),
                scale=complex(np.exp(poses[index, SCALE] + 1j * tilt)),
                explained=bool(explained[index] and reel.masked[frame]),
                flags=flags if reel.masked[frame] else [NO_MASK],
                ambiguous=overlapping_legs(body, poses[index]),
            )
        )
    return Capture(clip, sightings, cycle)


def _played_once(body: Body, view: str, reel: Reel, motion: Floats) -> CapturedClip:
    """`motion` holds each window's pose, then its travel and its rise."""
    filmed = reel.take.times
    motion = CubicSpline(filmed, motion, bc_type="natural")(np.clip(reel.times, *filmed[[0, -1]]))
    poses, travel, rise = motion[:, :-2], motion[:, -2], motion[:, -1]
    return _clip(body, view, reel.times, poses, 1j * rise, travel - travel[0], loop=False)


def _looped(
    body: Body, view: str, reel: Reel, motion: Floats, cycle: Cycle
) -> tuple[CapturedClip, Floats]:
    """Also returns the moment of the loop that each frame is most like."""
    times, closed, drift = close_cycle(cycle, reel.take.times, motion)
    # The loop travels evenly, and its surge within the stride stays in the pose.
    poses, surge, rise = closed[:, :-2], closed[:, -2], closed[:, -1]
    shifts, travel = surge - surge.mean() + 1j * rise, drift[-2] * times / cycle.period
    moments = np.linspace(0, cycle.period, PHASE_STEPS * (len(times) - 1), endpoint=False)
    joints = CubicSpline(times, [body.ends(pose) for pose in poses])(moments)
    nearest = [np.abs(joints - body.ends(pose[:-2])).sum(axis=1).argmin() for pose in motion]
    clip = _clip(body, view, times, poses, shifts, travel, loop=True)
    return clip, moments[nearest][reel.windows]


def _clip(
    body: Body, view: str, times: Floats, poses: Floats, shifts: NDArray, travel: Floats, loop: bool
) -> CapturedClip:
    return CapturedClip(
        view=view,
        loop=loop,
        times=times,
        postures=[body.posture(*pair) for pair in zip(poses, shifts, strict=True)],
        travel=travel * body.puppet.forward / body.zoom,
        footsteps=footsteps(body, times, poses, loop),
    )


def _fitted_vertices(body: Body, pose: Floats, reel: Reel, index: int) -> Points:
    puppet = body.puppet
    vertices = skin(puppet.vertices, puppet.weights, skin_matrices(puppet, body.posture(pose)))
    return as_xy(reel.take.windows[index].to_frame(place(pose, body.zoom * vertices @ (1, 1j))))
