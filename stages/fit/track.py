"""A first pose for every frame, followed outwards from the frame that the view best matches."""

from dataclasses import replace

import numpy as np

from ..geometry.arrays import Floats
from .body import SCALE, Body, place
from .energy import Fitter, Prior, Tracks
from .evidence import FrameWindow
from .measure import iou
from .search import search_limbs
from .take import TICK, Take

TURNED, POOR_MATCH = "turned", "poor match"
MOMENTUM = 0.7  # the share of a joint's speed that is expected to carry on
INERTIA = 80.0  # per radian squared from the expected pose
STEPS = 7
MAX_FORESHORTENING = 0.25  # of the log of the trunk's length: a turn of about 40 degrees
# After a turn, a match must be this much nearer to perfect, or a tail could pass for a head.
RETURN_MARGIN = 0.35
CLEARLY = 1.15  # times the IoU: half way through a turn, a profile fits either way round


def track(fitter: Fitter, take: Take, start: int, min_iou: float) -> tuple[Floats, list[list[str]]]:
    """Return a pose for each window (k, size), and why it does not explain it, if it does not."""
    body = fitter.body
    poses = np.zeros((len(take), body.size))
    poses[start] = _from_nothing(fitter, take.windows[start], np.zeros(body.size))
    doubts = {start: _doubts(body, poses[start], take.windows[start], min_iou)}
    for step in (1, -1):
        good, speed, least = start, np.zeros(body.size), min_iou
        for index in range(start + step, len(take) if step > 0 else -1, step):
            window, gap = take.windows[index], abs(take.times[index] - take.times[good])
            if good == index - step:
                tracks = take.tracks(body, poses[good], good, index)
                guess = poses[good] + MOMENTUM * speed * min(gap, 2 * TICK)
                poses[index] = _follow(fitter, window, guess, tracks, gap)
            else:
                poses[index] = _from_nothing(fitter, window, poses[good])
            doubts[index] = _doubts(body, poses[index], window, least)
            if least > min_iou and not doubts[index] and _may_face_back(body, poses[start], window):
                doubts[index] = [TURNED]
            if TURNED in doubts[index]:
                least = min_iou + RETURN_MARGIN * (1 - min_iou)
            if not doubts[index]:
                speed[body.turns] = (poses[index] - poses[good])[body.turns] / gap
                good, least = index, min_iou
    return poses, [doubts[index] for index in range(len(take))]


def _doubts(body: Body, pose: Floats, window: FrameWindow, min_iou: float) -> list[str]:
    trunk = pose[body.stretches[body.skeleton.trunk.bones, 0]].mean()
    turned = body.skeleton.on_two_girdles and abs(trunk) > MAX_FORESHORTENING
    return [TURNED] * int(turned) + [POOR_MATCH] * int(overlap(body, pose, window) < min_iou)


def _may_face_back(body: Body, pose: Floats, window: FrameWindow) -> bool:
    """Whether a pose is not clearly more like a window's mask than like its mirror image."""
    mirror = replace(window, alpha=window.alpha[:, ::-1], filmed=window.filmed[:, ::-1])
    own, mirrored = (overlap(body, centred(body, pose, each), each) for each in (window, mirror))
    return CLEARLY * mirrored > own


def best_match(body: Body, windows: list[FrameWindow]) -> int:
    """The window whose mask is most like the view as it was pictured."""
    rest = np.zeros(body.size)
    return int(np.argmax([overlap(body, centred(body, rest, w), w) for w in windows]))


def overlap(body: Body, pose: Floats, window: FrameWindow) -> float:
    drawn = body.layers(body.points(pose), window.alpha.shape) > 0
    return iou(drawn & window.filmed, window.alpha >= 128)


def centred(body: Body, pose: Floats, window: FrameWindow, resize: bool = True) -> Floats:
    """Transit and scale a pose to the mask's centre and area."""
    rows, columns = np.nonzero(window.alpha >= 128)
    pose = pose.copy()
    if resize:
        pose[SCALE] = np.log(max(len(rows), 1) / body.character.area) / 2 - np.log(body.zoom)
    pose[:2] = 0
    if len(rows):
        middle = place(pose, body.shape(pose)[body.samples.inner]).mean()
        pose[:2] = columns.mean() - middle.real, rows.mean() - middle.imag
    return pose


def _from_nothing(fitter: Fitter, window: FrameWindow, pose: Floats) -> Floats:
    evidence = window.evidence
    pose = centred(fitter.body, pose, window)
    for stiffness in (100, 1):
        expected = Prior(pose, stiffness * _inertia(fitter.body))
        pose = fitter.refine(pose, evidence, STEPS, expected=expected)
    pose = search_limbs(fitter, pose, evidence, followed=False)
    return fitter.refine(pose, evidence, STEPS)


def _follow(
    fitter: Fitter, window: FrameWindow, guess: Floats, tracks: Tracks, gap: float
) -> Floats:
    evidence = window.evidence
    expected = Prior(guess, _inertia(fitter.body) * min(TICK / gap, 1) ** 2)
    pose = guess.copy()
    if len(tracks.samples):
        moves = tracks.targets - fitter.body.points(guess)[tracks.samples]
        pose[:2] += np.median(moves.real), np.median(moves.imag)
    pose = fitter.refine(pose, None, 2, tracks, expected)
    pose = fitter.refine(pose, evidence, STEPS, tracks, expected)
    return search_limbs(fitter, pose, evidence, followed=True)


def _inertia(body: Body) -> Floats:
    weights = np.zeros(body.size)
    weights[body.turns] = INERTIA
    weights[[SCALE, *body.stretches.flat]] = 10 * INERTIA
    weights[body.slides] = INERTIA / 200
    return weights
