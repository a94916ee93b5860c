"""Find a limb or a head that small steps have lost, by trying it at every angle."""

import cv2
import numpy as np

from ..geometry.arrays import Floats
from .body import Body, nearest_pixels, place
from .energy import Fitter
from .evidence import Evidence

_TURNS = np.radians(np.mgrid[-90:91:6, -105:106:15].reshape(2, -1).T)
MIN_GAIN = 0.04  # the share of a limb's samples that must land better for a pose to be tried
CONTORTED = np.radians(45)  # a limb with a joint this far from relaxed is always tried afresh
MAX_SAMPLES = 100
JUMP_WEIGHT = 150.0  # per radian squared that a followed limb swings from where it was found
STEPS = 4


def search_limbs(fitter: Fitter, pose: Floats, evidence: Evidence, *, followed: bool) -> Floats:
    """Move each limb onto mask that nothing else covers, where that lowers the cost."""
    body, cost = fitter.body, fitter.cost(pose, evidence)
    for upper, lower in _limbs(body):
        guess = _best_angles(fitter, pose, evidence, upper, lower)
        if guess is None:
            continue
        guess = fitter.refine(guess, evidence, STEPS)
        jump = JUMP_WEIGHT * (guess - pose)[body.turns[upper]] ** 2 * followed
        if (tried := fitter.cost(guess, evidence)) + jump < cost:
            pose, cost = guess, tried
    return pose


def _limbs(body: Body) -> list[tuple[int, int]]:
    """The first two bones of each chain on the trunk, in the puppet's order: the head first."""
    trunk = [0, body.puppet.index("chest")] if body.puppet.has("chest") else [0]
    return [
        (upper, body.parents.index(upper))
        for upper, parent in enumerate(body.parents)
        if parent in trunk and upper not in trunk and upper in body.parents
    ]


def _best_angles(
    fitter: Fitter, pose: Floats, evidence: Evidence, upper: int, lower: int
) -> Floats | None:
    body = fitter.body
    own = np.flatnonzero(body.carried[:, upper] > 0.5)
    own = own[:: len(own) // MAX_SAMPLES + 1]
    if not len(own):
        return None
    worth = _worth(body, pose, evidence, upper)
    score = nearest_pixels(worth, body.points(pose)[own]).mean()
    # A lost limb is usually contorted too, so the search starts from a relaxed one.
    guess, chain = pose.copy(), body.carries[:, upper] > 0
    relaxed = [*body.turns[chain], *body.stretches[chain], *body.slides[body.sliding == upper].flat]
    guess[relaxed] = fitter.neutral[relaxed]
    points = body.points(guess)[own]
    top, knee = place(guess, body.bones(guess).starts[[upper, lower]])
    joints = body.turns[[upper, lower]]
    turns = np.clip(guess[joints] + _TURNS, *fitter.limits[joints].T) - guess[joints]
    swing, bend = np.exp(1j * turns.T)[:, :, None]
    tried = points + body.carried[own, lower] * (bend - 1) * (points - knee)
    tried += body.carried[own, upper] * (swing - 1) * (tried - top)
    scores = nearest_pixels(worth, tried).mean(axis=1)
    guess[joints] += turns[scores.argmax()]
    contorted = np.abs(pose - fitter.neutral)[body.turns[chain]].max() > CONTORTED
    return guess if contorted or scores.max() >= score + MIN_GAIN else None


def _worth(body: Body, pose: Floats, evidence: Evidence, upper: int) -> Floats:
    """At each pixel: 1 on mask that only this limb could cover, 0 on other mask, -1 off it."""
    top = place(pose, body.bones(pose).starts[upper])
    withdrawn = np.where(body.carried[:, upper] > 0.5, top, body.points(pose))
    free = body.layers(withdrawn, evidence.shape) == 0
    worth = np.where(evidence.mask, free, -1.0 * evidence.filmed).astype(np.float32)
    return cv2.GaussianBlur(worth, None, 1.5)
