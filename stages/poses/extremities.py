"""Pose what hangs free from the trunk: neck, head, tail, arms, wings, fins and branches.

In `Figure`'s terms.
"""

import cmath
import math

from ..model.character import Character
from ..model.skeleton import BoneChain
from .figure import Figure, clamp
from .pose import Pose, of_limb
from .resting import shape_of
from .trunk import lean_of

_LYING_NECK = math.radians(22)  # above level, at least
_LIMP_NECK = math.radians(-35)
_LIMP_HEAD = math.radians(-15)
_MAX_NECK_RAISE = math.radians(45)
_PUSH = math.radians(22)
_PUSH_STRETCH = 0.1
_CREST_STRAIN = 0.33
# In body heights.
_FLOOR_MARGIN = 0.02  # that a nose or tail keeps from the floor
_NOD_END_ON = 0.12  # that a head would rise on a neck turned through 90 degrees
_PLANTED_BRANCH = 0.05


def neck_raise(character: Character, least: float) -> float:
    """Return the turn that brings a low neck up towards `least` radians above level."""
    necks = character.skeleton.with_role("neck")
    if not necks or character.head_on:
        return 0
    return clamp(least - cmath.phase(Figure(character).chord(necks[0].bones)), 0, _MAX_NECK_RAISE)


def carry_extremities(figure: Figure, pose: Pose) -> None:
    """Pose every chain but the trunk and the legs, by its role."""
    for chain in figure.character.skeleton.chains:
        if carry := _CARRIERS.get(chain.role):
            carry(figure, chain, pose)


def swing_neck(figure: Figure, neck: BoneChain, by: float) -> float:
    """Curve a neck so that the line to its end turns by about `by`. Return the last bone's turn."""
    before, count = figure.turn(neck.bones[-1]), len(neck.bones)
    # Equal bends would leave the end behind, so the base takes more.
    figure.rotate(neck.bones[0], by * (0.65 if count > 1 else 1))
    figure.bend(neck.bones[1:], by * 0.6)
    return figure.turn(neck.bones[-1]) - before


def neck_range(character: Character, neck: BoneChain) -> float:
    """Return how far a neck can swing before its crest is visibly stretched."""
    radius = max(float(character.radii[neck.bones].mean()), 1)
    return _CREST_STRAIN * (float(character.skeleton.lengths[neck.bones].sum()) / radius + 1)


def _head(figure: Figure, head: BoneChain, pose: Pose) -> None:
    character, skeleton, bone = figure.character, figure.skeleton, head.bones[0]
    neck, nod = skeleton.owners[skeleton.parents[bone]], math.radians(pose.head)
    if character.plan.upright:
        figure.rotate(bone, nod + math.radians(pose.neck) + 0.3 * lean_of(figure, pose))
    elif character.head_on:  # a head that points at the camera goes up and down without turning
        angle = math.radians(pose.neck) + nod / 2 + _LIMP_NECK * max(pose.graze, pose.limp)
        rise = _NOD_END_ON * character.height * math.sin(angle)
        room = figure.end(head.bones[-1]).imag - _FLOOR_MARGIN * character.height
        figure.shift(bone, 1j * max(rise, min(-room, 0)))
    elif neck.role != "neck":
        figure.bend(head.bones, nod + math.radians(pose.neck) / 2)
    else:
        _neck_and_head(figure, neck, head, pose)


def _neck_and_head(figure: Figure, neck: BoneChain, head: BoneChain, pose: Pose) -> None:
    character, bone = figure.character, head.bones[0]
    pictured = cmath.phase(figure.chord(neck.bones))
    # To go forward, a raised neck comes down and a grazing one comes up.
    push = pose.push * clamp(-pictured, -_PUSH, _PUSH)
    figure.stretch(neck.bones, 1 + _PUSH_STRETCH * pose.push)
    held_up = max(pose.fold, pose.sit) * (1 - pose.limp) * neck_raise(character, _LYING_NECK)
    dropped = pose.limp * clamp(_LIMP_NECK - pictured, -0.7 * neck_range(character, neck), 0)
    carried = figure.turn(neck.bones[0])  # by the trunk; the neck undoes half
    wanted = math.radians(pose.neck) + push + held_up + dropped - carried / 2
    curled = swing_neck(figure, neck, wanted) - wanted
    figure.bend(head.bones, math.radians(pose.head) - push - held_up / 4 - curled - carried / 3)
    figure.rotate(bone, pose.limp * clamp(_LIMP_HEAD - figure.direction(bone), -_PUSH, _PUSH))
    if character.skeleton.legs:
        margin = _FLOOR_MARGIN * character.height
        skull = max(character.radii[bone] * pose.limp, margin)
        _keep_off_floor(figure, neck.bones[0], neck.bones[-1], skull, 1)
        _keep_off_floor(figure, neck.bones[0], head.bones[-1], max(skull / 2, margin), 1)
        _keep_off_floor(figure, bone, head.bones[-1], max(skull / 2, margin), 1)


def _tail(figure: Figure, tail: BoneChain, pose: Pose) -> None:
    character, bones = figure.character, tail.bones
    if character.head_on:
        return
    figure.rotate(bones[0], -0.5 * math.radians(pose.tail))
    figure.bend(bones[1:] or bones, -0.5 * math.radians(pose.tail))
    figure.bend(bones[len(bones) // 2 :], -math.radians(pose.whip))
    if character.skeleton.legs:
        for bone in bones:  # it drapes along the floor
            figure.aim(bone, math.radians(-135), pose.limp)
            margin = max(_FLOOR_MARGIN * character.height, character.radii[bone])
            for pivot in range(bone, bones[0] - 1, -1):
                _keep_off_floor(figure, pivot, bone, margin, -1)


def _keep_off_floor(figure: Figure, bone: int, tip: int, margin: float, direction: int) -> None:
    """Turn `bone` forwards (+1) or backwards (-1) until the end of `tip` clears the floor."""
    floor, end = min(figure.skeleton.tails[tip, 1], margin), figure.end(tip)
    if end.imag >= floor - 1e-9:
        return
    start = figure.start(bone)
    radius = abs(end - start)
    rise = min(floor - start.imag, radius)
    wanted = complex(direction * math.sqrt(max(radius**2 - rise**2, 0)), rise)
    figure.rotate(bone, cmath.phase(wanted / (end - start)))


def _arm(figure: Figure, arm: BoneChain, pose: Pose) -> None:
    """One arm reaches and hails: the near one, or seen head on, the one on the right."""
    character, head_on = figure.character, figure.character.head_on
    arms = character.skeleton.with_role("arm")
    leading = max(arms, key=lambda a: figure.heads[a.bones[0]].real) if head_on else arms[0]
    mirrored = head_on and arm is not leading
    figure.rotate(arm.bones[0], 0.5 * lean_of(figure, pose))  # it hangs as the chest leans
    for shape, share in (("guard", pose.guard), ("reach", pose.reach), ("hail", pose.hail)):
        directions = shape_of(arm, shape, head_on)
        if share and directions is not None and (shape == "guard" or arm is leading):
            _lay_out(
                figure, arm, (math.pi - directions if mirrored else directions).tolist(), share
            )
    swing = math.radians(of_limb(pose.arms, arm.plan))
    figure.rotate(arm.bones[0], swing * (0.25 if head_on else 1))
    elbow = math.radians(of_limb(pose.elbows, arm.plan)) * (-1 if mirrored else 1)
    # While one arm hails, the other keeps still.
    figure.bend(arm.bones[1:], elbow * (1 if arm is leading else 1 - pose.hail))


def _lay_out(figure: Figure, limb: BoneChain, directions: list[float], share: float) -> None:
    """Turn each joint some of the way to where it is when the bones have these directions."""
    turns, carried = [], 0.0
    for bone, direction in zip(limb.bones, directions, strict=True):
        turns.append(math.remainder(direction - figure.direction(bone) - carried, math.tau))
        carried += turns[-1]
    for bone, turn in zip(limb.bones, turns, strict=True):
        figure.rotate(bone, turn * share)


def _wing(figure: Figure, wing: BoneChain, pose: Pose) -> None:
    """A wing beats across the picture's plane, so it shortens as it comes down."""
    chord, beat = figure.chord(wing.bones), math.radians(pose.wings)
    raising = 1 if chord.real > abs(chord.imag) else -1
    figure.rotate(wing.bones[0], 0.6 * beat * raising)
    figure.bend(wing.bones[1:], 0.3 * beat * raising)
    figure.stretch(wing.bones, 1 - 0.3 * math.sin(min(beat, 0)) ** 2)


def _fin(figure: Figure, fin: BoneChain, pose: Pose) -> None:
    figure.bend(fin.bones, math.radians(pose.fins) * (-1 if fin.plan.side == "far" else 1))


def _branch(figure: Figure, branch: BoneChain, pose: Pose) -> None:
    for bone in branch.bones:
        if figure.skeleton.tails[bone, 1] > _PLANTED_BRANCH * figure.character.height:
            figure.rotate(bone, -math.radians(0.6 * pose.sway))


_CARRIERS = {
    "head": _head,
    "tail": _tail,
    "arm": _arm,
    "wing": _wing,
    "fin": _fin,
    "branch": _branch,
}
