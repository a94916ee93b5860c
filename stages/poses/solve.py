"""From a pose by role to the bones of one view, within their joints' limits."""

import math

from ..geometry.arrays import Floats
from ..model.character import Character
from ..model.kinematics import Posture, posed_tails, skin, skin_matrices
from .extremities import carry_extremities
from .figure import Figure
from .grazing import lower_head, stoop
from .legs import place_legs
from .pose import Pose
from .trunk import carry_trunk, trunk_middle


def solve(character: Character, pose: Pose) -> Posture:
    """Return the posture of a pose, in view space. Channels for roles that it lacks do nothing."""
    figure = Figure(character)
    carry_trunk(figure, pose + stoop(character, pose.graze) if pose.graze else pose)
    carry_extremities(figure, pose)
    lower_head(figure, pose.graze)
    place_legs(figure, pose)
    if pose.topple:
        _topple(figure, math.radians(pose.topple))
    figure.shift(0, 1j * pose.air * character.height)
    return figure.posture()


def _topple(figure: Figure, angle: float) -> None:
    """A body with legs turns over its feet and stays on the ground. A swimmer turns in place."""
    if not figure.character.plan.with_role("leg"):
        figure.turn_whole(angle, trunk_middle(figure))
        return
    lowest = _heights(figure).min()
    figure.turn_whole(angle, 0j)
    figure.shift(0, 1j * (lowest - _heights(figure).min()))


def _heights(figure: Figure) -> Floats:
    character, posture = figure.character, figure.posture()
    if not character.pieces:
        return posed_tails(character.skeleton, posture)[:, 1]
    matrices = skin_matrices(character.skeleton, posture)
    return skin(character.vertices, character.weights, matrices)[:, 1]
