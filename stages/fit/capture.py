"""From a character and a range of frames to a motion, and what was found in each frame."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline

from ..geometry.arrays import Floats, Points
from ..geometry.complex_points import as_complex, as_points
from ..model.kinematics import skin, skin_matrices
from ..model.motion import Motion
from .body import SCALE, Body, place
from .energy import Fitter
from .footage import Reel
from .ground import levelled, root_motion
from .identity import overlapping_legs, untangle
from .loop import Cycle, close_cycle, find_cycle
from .planting import at_even_pace, lock_feet, moved, with_footsteps
from .settings import MAX_FIT_FRAMES
from .smooth import smooth
from .track import best_match, centred, overlap, track

NO_MASK, REPEATED = "no mask", "repeated"
PHASE_STEPS = 8  # to a frame, in matching a frame to a moment of a loop
# A foot is held only at the samples, so quick motion gets more of them than it has frames.
SAMPLE_TURN, MAX_SAMPLES_A_FRAME = np.radians(12), 4


@dataclass(frozen=True)
class FittedFrame:
    """One frame of the range."""

    time: float  # in the motion
    vertices: Points  # the character's as fitted, in frame pixels
    scale: complex  # the zoom and turn from view space to the frame, with y up in both
    explained: bool
    flags: list[str]
    ambiguous: list[str]


@dataclass(frozen=True)
class Capture:
    motion: Motion
    frames: list[FittedFrame]
    cycle: Cycle | None


class UnexplainedError(Exception):
    """The view matches no frame of the range. Holds the best IoU."""


def capture(body: Body, reel: Reel, own: int | None, *, loop: bool, min_iou: float) -> Capture:
    """Fit a body to every frame. `own` is the place in the range of its own, if it is there."""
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

    level, tilt = levelled(body, take, poses, explained)
    filmed = np.column_stack([level, *root_motion(body, take, level, explained)])
    cycle = find_cycle(body, take.times, poses, ious, explained) if loop else None
    if cycle:
        motion, moments = _looped(body, reel, filmed, cycle)
    else:
        motion, moments = _played_once(body, reel, filmed), reel.times
    frames = []
    for frame, index in enumerate(reel.windows):
        flags = [REPEATED] * int(reel.repeated[frame]) + doubts[index]
        frames.append(
            FittedFrame(
                time=float(moments[frame]),
                vertices=_fitted_vertices(body, poses[index], reel, index),
                scale=complex(np.exp(poses[index, SCALE] + 1j * tilt)),
                explained=bool(explained[index] and reel.masked[frame]),
                flags=flags if reel.masked[frame] else [NO_MASK],
                ambiguous=overlapping_legs(body, poses[index]),
            )
        )
    return Capture(with_footsteps(body.character, motion), frames, cycle)


def _played_once(body: Body, reel: Reel, filmed: Floats) -> Motion:
    """`filmed` holds each window's pose, then its travel and its rise."""
    times, known = _sample_times(body, reel.times, filmed), reel.take.times
    samples = CubicSpline(known, filmed, bc_type="natural")(np.clip(times, *known[[0, -1]]))
    return _locked(body, times, samples, loop=False)


def _looped(body: Body, reel: Reel, filmed: Floats, cycle: Cycle) -> tuple[Motion, Floats]:
    """Also returns the moment of the loop that each frame is most like."""
    known, closed, drift = close_cycle(cycle, reel.take.times, filmed)
    spline = CubicSpline(known, closed, bc_type="periodic")
    times = _sample_times(body, known, closed)
    samples = spline(times)
    samples[:, -2] += drift[-2] * times / cycle.period
    moments = np.linspace(0, cycle.period, PHASE_STEPS * (len(known) - 1), endpoint=False)
    joints = body.ends(spline(moments))
    nearest = [np.abs(joints - ends).sum(axis=1).argmin() for ends in body.ends(filmed)]
    return at_even_pace(_locked(body, times, samples, loop=True)), moments[nearest][reel.windows]


def _sample_times(body: Body, times: Floats, poses: Floats) -> Floats:
    quickest = np.abs(np.diff(poses[:, body.turns], axis=0)).max()
    most = min(MAX_SAMPLES_A_FRAME, MAX_FIT_FRAMES // len(times))
    count = max(min(int(np.ceil(quickest / SAMPLE_TURN)), most), 1)
    frames = np.arange(len(times))
    return np.interp(np.linspace(0, frames[-1], count * frames[-1] + 1), frames, times)


def _locked(body: Body, times: Floats, samples: Floats, loop: bool) -> Motion:
    travel, rise = samples[:, -2:].T / body.zoom
    postures = moved(body.posture(samples), 1j * rise)
    return lock_feet(
        body.character, Motion(times, postures, loop, travel=np.outer(travel - travel[0], (1, 0)))
    )


def _fitted_vertices(body: Body, pose: Floats, reel: Reel, index: int) -> Points:
    matrices = skin_matrices(body.skeleton, body.posture(pose))
    vertices = as_complex(skin(body.character.vertices, body.character.weights, matrices))
    return as_points(reel.take.windows[index].to_frame(place(pose, body.zoom * vertices)))
