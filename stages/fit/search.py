"""Find a limb or a head that small steps have lost, by landmarks or by trying every angle."""

import cv2
import numpy as np

from ..geometry.arrays import Floats
from ..model.skeleton import BoneChain
from .body import Body, nearest_pixels, place
from .energy import Fitter, Tracks
from .evidence import Evidence
from .marks import landmarks_for

_SWINGS, _FOLDS = np.radians(np.arange(-90, 91, 6)), np.radians(np.arange(-105, 106, 15))
MIN_GAIN = 0.04  # the share of a limb's samples that must land better for a pose to be tried
CONTORTED = np.radians(45)  # a limb with a joint this far from relaxed is always tried afresh
MAX_SAMPLES = 100
JUMP_WEIGHT = 150.0  # per radian squared that a followed limb swings from where it was found
STEPS = 4
LANDMARK_PULL = 2000.0  # as so many samples of optical flow


def search_limbs(fitter: Fitter, pose: Floats, evidence: Evidence, *, followed: bool) -> Floats:
    """Transit each limb onto mask that nothing else covers, where that lowers the cost."""
    body, cost = fitter.body, fitter.cost(pose, evidence)
    samples, targets, trust = landmarks_for(body, evidence.window, body.points(pose))
    if len(samples):
        marked = fitter.refine(pose, None, STEPS, Tracks(samples, targets, LANDMARK_PULL * trust))
        marked = fitter.refine(marked, evidence, 2 * STEPS)
        if (tried := fitter.cost(marked, evidence)) < cost:
            pose, cost = marked, tried
    for limb in _limbs(body):
        guess = _best_angles(fitter, pose, evidence, limb)
        if guess is None:
            continue
        guess = fitter.refine(guess, evidence, STEPS)
        jump = JUMP_WEIGHT * _swing(body, pose, guess, limb) ** 2 * followed
        if (tried := fitter.cost(guess, evidence)) + jump < cost:
            pose, cost = guess, tried
    return pose


def _limbs(body: Body) -> list[BoneChain]:
    """The jointed chains on the trunk, in the plan's order."""
    trunk, *others = body.skeleton.chains
    return [
        c for c in others if len(c.bones) > 1 and body.skeleton.parents[c.bones[0]] in trunk.bones
    ]


def _swing(body: Body, before: Floats, after: Floats, limb: BoneChain) -> float:
    """The angle through which the line from a limb's top to its last joint turns."""
    old, new = np.diff(body.starts(np.array([before, after]))[:, [limb.bones[0], limb.bones[-1]]])
    return float(np.angle(new / old)[0])


def _best_angles(
    fitter: Fitter, pose: Floats, evidence: Evidence, limb: BoneChain
) -> Floats | None:
    body, upper = fitter.body, limb.bones[0]
    own = np.flatnonzero(body.carried[:, upper] > 0.5)
    own = own[:: len(own) // MAX_SAMPLES + 1]
    if not len(own):
        return None
    worth = _worth(body, pose, evidence, upper)
    score = nearest_pixels(worth, place(pose, body.shape(pose, own))).mean()
    # A lost limb is usually contorted too, so the search starts from a relaxed one.
    guess, chain = pose.copy(), body.skeleton.lineage[:, upper]
    stretches, slides = body.stretches[chain[body.elastic]], body.slides[chain[body.sliding]]
    relaxed = [*body.turns[chain], *stretches.flat, *slides.flat]
    guess[relaxed] = fitter.neutral[relaxed]
    folded = np.unique(np.clip(guess + _folds(body, limb), *fitter.limits.T), axis=0)
    turn = body.turns[upper]
    swings = np.clip(guess[turn] + _SWINGS, *fitter.limits[turn]) - guess[turn]
    points, top = place(guess, body.shape(folded, own)), place(guess, body.starts(guess)[upper])
    swung = body.carried[own, upper] * (np.exp(1j * swings)[:, None] - 1)
    scores = nearest_pixels(worth, points + swung[:, None] * (points - top)).mean(axis=-1)
    swing, fold = np.unravel_index(scores.argmax(), scores.shape)
    guess[body.turns[chain]] = folded[fold, body.turns[chain]]
    guess[turn] += swings[swing]
    contorted = np.abs(pose - fitter.neutral)[body.turns[chain]].max() > CONTORTED
    return guess if contorted or scores.max() >= score + MIN_GAIN else None


def _folds(body: Body, limb: BoneChain) -> Floats:
    """Changes of pose that fold a leg at its knee or at all its hinges, or curl another chain."""
    ways = np.zeros((2, body.size))
    if limb.role == "leg":
        ways[0, body.turns[limb.bones[1:-1]]] = [s.bend * s.swing for s in limb.segments[1:-1]]
        ways[1, body.turns[limb.bones[-2]]] = 1
    else:
        ways[:, body.turns[limb.bones[1:]]] = 1 / (len(limb.bones) - 1)
    return np.concatenate(_FOLDS[:, None, None] * ways)


def _worth(body: Body, pose: Floats, evidence: Evidence, upper: int) -> Floats:
    """At each pixel: 1 on mask that only this limb could cover, 0 on other mask, -1 off it."""
    top = place(pose, body.starts(pose)[upper])
    withdrawn = np.where(body.carried[:, upper] > 0.5, top, body.points(pose))
    free = body.layers(withdrawn, evidence.shape) == 0
    worth = np.where(evidence.mask, free, -1.0 * evidence.filmed).astype(np.float32)
    return cv2.GaussianBlur(worth, None, 1.5)
