"""Find a limb that small steps have lost, by trying it at every angle."""

import cv2
import numpy as np

from ..arrays import Floats
from .body import Body, nearest_pixels, place
from .energy import Fitter, Tracks
from .evidence import Evidence

_SWINGS = np.radians(np.arange(-84, 85, 7))
_BENDS = np.radians(np.arange(-75, 76, 15))
MIN_GAIN = 0.08  # the share of a limb's samples that must land better for a pose to be tried
STEPS = 4


def search_limbs(fitter: Fitter, pose: Floats, evidence: Evidence, tracks: Tracks | None) -> Floats:
    """Move each limb onto mask that nothing else covers, where that lowers the cost."""
    for upper, lower, piece in _limbs(fitter.body):
        guess = _best_angles(fitter, pose, evidence, upper, lower, piece)
        if guess is not None:
            guess = fitter.refine(guess, evidence, STEPS, tracks)
            pose = min(pose, guess, key=lambda tried: fitter.cost(tried, evidence, tracks))
    return pose


def _limbs(body: Body) -> list[tuple[int, int, int]]:
    """The first two bones of each limb that is a piece of its own, and that piece."""
    puppet = body.puppet
    limbs = []
    for number, piece in enumerate(puppet.pieces):
        for upper, lower in (("_upper", "_lower"), ("", "_end")):
            if puppet.has(piece.name + upper) and puppet.has(piece.name + lower):
                limbs.append((*map(puppet.index, (piece.name + upper, piece.name + lower)), number))
    return limbs  # type: ignore[return-value]


def _best_angles(
    fitter: Fitter, pose: Floats, evidence: Evidence, upper: int, lower: int, piece: int
) -> Floats | None:
    body = fitter.body
    own = (body.samples.pieces == piece) & (body.carried[:, upper] > 0.5)
    if not own.any():
        return None
    points = body.points(pose)
    free = body.layers(points, evidence.shape, without=piece) == 0
    worth = np.where(evidence.mask, free, -1.0 * evidence.filmed).astype(np.float32)
    worth = cv2.GaussianBlur(worth, None, 1.5)
    top, knee = place(pose, body.bones(pose).starts[[upper, lower]])
    joints = body.turns[[upper, lower]]
    turns = np.stack(np.meshgrid(_SWINGS, _BENDS), axis=-1).reshape(-1, 2)
    least, most = fitter.limits[joints].T
    turns = np.clip(pose[joints] + turns, least, most) - pose[joints]
    swing, bend = np.exp(1j * turns.T)[:, :, None]
    tried = points[own] + body.carried[own, lower] * (bend - 1) * (points[own] - knee)
    tried += body.carried[own, upper] * (swing - 1) * (tried - top)
    scores = nearest_pixels(worth, tried).mean(axis=1)
    if scores.max() < nearest_pixels(worth, points[own]).mean() + MIN_GAIN:
        return None
    guess = pose.copy()
    guess[joints] += turns[scores.argmax()]
    return guess
