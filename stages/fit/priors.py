"""What a pose is drawn towards, and kept within, whatever the frame shows."""

import numpy as np

from ..geometry.arrays import Floats
from ..model.ik import hinges_of
from ..poses.limits import joint_limits
from .body import SIZE, Body

# Against an outline point that is one working pixel out of place. Turns are per radian squared.
TURN_WEIGHT, LEG_WEIGHT, LIMIT_WEIGHT = 30.0, 60.0, 3000.0
STRETCH_WEIGHT = 300.0
SLIDE_WEIGHT = 0.3
MAX_SWING, MAX_CURL = np.radians(70), np.radians(75)  # of a leg from straight down; of a paw
MAX_STRETCH = 0.3  # of the log of the length or width of a bone outside the limbs
MAX_SLIDE = 0.1 * SIZE
LIMIT_SLACK = np.radians(10)  # the picture's joints are estimates, so its angles are too


def joint_springs(body: Body) -> tuple[Floats, Floats, Floats]:
    """Return the relaxed pose, the stiffness of each parameter about it, and limits (size, 2)."""
    neutral, stiffness = np.zeros((2, body.size))
    stiffness[body.turns] = TURN_WEIGHT
    stiffness[body.stretches] = STRETCH_WEIGHT
    # Were the trunk free both ways, nothing would tell its size from the pose's scale.
    stiffness[body.stretches[body.skeleton.trunk.bones, 1]] = LIMIT_WEIGHT
    stiffness[body.slides] = SLIDE_WEIGHT
    limits = np.tile([-np.inf, np.inf], (body.size, 1))
    limits[body.turns] = joint_limits(body.character) + np.array([-LIMIT_SLACK, LIMIT_SLACK])
    limits[body.stretches] = -MAX_STRETCH, MAX_STRETCH
    limits[body.slides] = -MAX_SLIDE, MAX_SLIDE
    for chain in body.skeleton.chains:
        if chain.plan.tip_handle:  # it shapes the weights, and is no joint
            stiffness[body.turns[chain.bones.stop]] = LIMIT_WEIGHT
        if chain.role != "leg":  # a neck that was pictured curled can always straighten
            inner = body.turns[chain.bones[1:]]
            straight = np.angle(np.exp(-1j * np.diff(body.skeleton.angles[chain.bones])))
            limits[inner, 0] = np.minimum(limits[inner, 0], straight - LIMIT_SLACK)
            limits[inner, 1] = np.maximum(limits[inner, 1], straight + LIMIT_SLACK)
    for leg in body.skeleton.legs:
        top, inner, foot = (body.turns[leg.bones][part] for part in (0, slice(1, -1), -1))
        hinges = hinges_of(body.skeleton, leg, body.character.forward)
        standing = np.radians([segment.stand for segment in leg.segments[1:-1]])
        neutral[inner] = hinges.signs * (np.clip(hinges.bends, *standing.T) - hinges.bends)
        # The picture caught this leg somewhere in its swing, which is about the vertical.
        joints = body.starts(neutral)[leg.bones]
        down = neutral[top] = np.angle(-1j / (joints[-1] - joints[0]))
        limits[top] = min(down - MAX_SWING, 0), max(down + MAX_SWING, 0)
        limits[foot] = -MAX_CURL, MAX_CURL
        stiffness[body.turns[leg.bones]] = LEG_WEIGHT
    return neutral, stiffness, limits
