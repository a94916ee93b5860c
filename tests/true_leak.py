"""Leak between legs, with the synthetic generator's layers as the truth."""

from dataclasses import replace

import numpy as np
from foundrig.puppet.sampling import piece_pixels, weights_at


def true_leak(character, truth):
    """Return the mean weight that other legs have on the visible lower half of each true leg.

    `truth` is a synthetic movie's `layers(frame)`. Weights are those of the piece drawn in front.
    """
    weights = np.zeros((*truth["body"][0].shape, len(character.skeleton)), np.float32)
    for piece in character.pieces:
        points = piece_pixels(character, piece)[piece.image[..., 3] >= 128]
        x, y = np.rint(points).clip(0, np.subtract(weights.shape[1::-1], 1)).astype(int).T
        weights[y, x] = weights_at(character, piece, points)
    leaks = []
    for name in (leg.name for leg in character.plan.with_role("leg")):
        visible, whole = truth[name]
        middle = np.flatnonzero(whole.any(axis=1)).mean().astype(int)
        others = [bone for leg in character.skeleton.legs if leg.name != name for bone in leg.bones]
        leaks.append(weights[middle:][visible[middle:]][:, others].sum(axis=1))
    return float(np.concatenate(leaks).mean())


def with_a_pair_swapped(anatomy):
    """Return the anatomy with each joint of one leg in the place of its twin's."""
    leg = anatomy.plan.with_role("leg")[0]
    names = leg.joints + anatomy.plan.chains[leg.twin].joints
    places = [anatomy.joints[name] for name in names[len(leg.joints) :] + leg.joints]
    return replace(anatomy, joints=anatomy.joints | dict(zip(names, places, strict=True)))
