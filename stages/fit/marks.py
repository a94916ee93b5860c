"""Landmarks: the joints that were found, or placed by the user, in the rigged frames of a range."""

import numpy as np

from ..geometry.arrays import Floats, Indices
from ..geometry.complex_points import Complex
from ..model.anatomy import Anatomy
from ..model.skeleton import BoneChain
from .body import LIMBS, Body
from .evidence import FrameWindow

REACH = 6.0  # working pixels within which two findings of one joint agree
TRUSTED = 0.5  # the least confidence of a joint that is used
SIDE_WEIGHT = 15.0  # the cost of going against one unit of log odds on which leg is the near one
USERS_WORD = 1e6  # the cost of going against it


def landmarks_for(
    body: Body, window: FrameWindow, points: Complex
) -> tuple[Indices, Complex, Floats]:
    """Return the samples that have a landmark in a window, where it is, and its confidence.

    Each of two twins takes the landmarks that it is nearer to, as their sides are settled later.
    """
    found = []
    if anatomy := _same_side(body, window):
        for chain in body.skeleton.chains[1:]:
            twin = body.skeleton.twin(chain)
            other = twin if twin and _looks_exchanged(body, window, points, chain, twin) else chain
            # A head or a tail shows well enough in the outline, unless the user says otherwise.
            least = TRUSTED if chain.role in LIMBS else 1
            found += [m for m in _marks(body, window, anatomy, chain, other) if m[2] >= least]
    samples, targets, trust = np.array(found, complex).reshape(-1, 3).T
    return samples.real.astype(np.intp), targets, trust.real


def side_cost(
    body: Body, window: FrameWindow, pose: Floats, near: BoneChain, far: BoneChain
) -> float:
    """Return the cost of a pose whose twins are the other way round from the window's joints."""
    anatomy = _same_side(body, window)
    if not anatomy or not _looks_exchanged(body, window, body.points(pose), near, far):
        return 0.0
    chance = max(anatomy.side_confidence.get(near.plan.pair, 0.5), 0.5)
    return SIDE_WEIGHT * float(np.log(chance / (1 - chance))) if chance < 1 else USERS_WORD


def _same_side(body: Body, window: FrameWindow) -> Anatomy | None:
    return (
        window.anatomy
        if window.anatomy and window.anatomy.facing == body.character.facing
        else None
    )


def _marks(
    body: Body, window: FrameWindow, anatomy: Anatomy, chain: BoneChain, named: BoneChain
) -> list[tuple[int, complex, float]]:
    """A chain's tip, and a leg's knee, with the landmarks of those joints of the chain `named`."""
    joints = {chain.bones[-1]: named.plan.tip}
    if chain.role == "leg":
        joints[chain.bones[-3]] = named.segments[-2].start
    return [
        (
            body.samples.ends[bone],
            window.from_frame(complex(*point)),
            anatomy.confidence.get(name, 0),
        )
        for bone, name in joints.items()
        if (point := anatomy.joints.get(name))
    ]


def _looks_exchanged(
    body: Body, window: FrameWindow, points: Complex, chain: BoneChain, twin: BoneChain
) -> bool:
    def miss(own: BoneChain, named: BoneChain) -> float:
        marks = _marks(body, window, window.anatomy, own, named) if window.anatomy else []
        return sum(abs(points[sample] - target) for sample, target, _ in marks)

    return miss(chain, twin) + miss(twin, chain) < miss(chain, chain) + miss(twin, twin)
