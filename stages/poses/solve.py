"""From a pose by role to the bones of one view, within their joints' limits."""

import cmath
import math
from statistics import fmean

from ..puppet.model import Puppet
from .figure import Figure
from .legs import lerp, place_leg
from .lying import lying_of
from .pose import Pose, of_limb
from .posture import Posture
from .stance import leg_length, neck_raise, place_trunk, stance_of

_FULL_CROUCH = 0.3  # of a leg's length
_BREATH = 0.02  # of the trunk's thickness
_LYING_NECK = 22  # degrees above level, at least
_PUSH_DEGREES = 22
_PUSH_STRETCH = 0.1
_FLOOR_MARGIN = 0.05  # body heights that a nose or tail keeps from the floor
_NOD_END_ON = 0.12  # body heights that a head would rise on a neck turned through 90 degrees
_REACH = cmath.rect(1, math.radians(-20))
_REACH_END_ON = cmath.rect(1, math.radians(-35))


def solve(puppet: Puppet, pose: Pose) -> Posture:
    """Channels for roles that the view lacks are ignored."""
    figure = Figure(puppet)
    figure.stretch[0] = (1, 1 + _BREATH * pose.breath)
    {"quadruped": _quadruped, "biped": _biped, "generic": _generic}[puppet.body](figure, pose)
    for leg in puppet.legs:
        place_leg(figure, leg, stance_of(puppet).feet[leg.name], pose)
    return figure.posture()


def _quadruped(figure: Figure, pose: Pose) -> None:
    puppet, stance, lying = figure.puppet, stance_of(figure.puppet), lying_of(figure.puppet)
    rise = lerp(_standing_rise(puppet, pose), lying.rise, pose.fold) + pose.rise * puppet.height
    if figure.head_on:
        place_trunk(figure, 0, complex(0, rise))
        _nod_end_on(figure, pose)
    else:
        level = lerp(stance.pitch * pose.stand, lying.pitch, pose.fold)
        place_trunk(figure, level + math.radians(pose.pitch), complex(0, rise))
        _carry_head(figure, pose)
        _carry_tail(figure, pose)


def _standing_rise(puppet: Puppet, pose: Pose) -> float:
    legs = fmean(leg_length(puppet, leg) for leg in puppet.legs) if puppet.legs else 0
    return stance_of(puppet).rise * pose.stand - _FULL_CROUCH * legs * pose.crouch


def _carry_head(figure: Figure, pose: Pose) -> None:
    puppet = figure.puppet
    if not (puppet.has("neck") and puppet.has("head")):
        return
    neck, head = puppet.index("neck"), puppet.index("head")
    # To go forward, a raised neck comes down and a grazing one comes up.
    towards_level = -math.degrees(cmath.phase(figure.setup(neck)))
    push = pose.push * min(max(towards_level, -_PUSH_DEGREES), _PUSH_DEGREES)
    figure.stretch[neck] = (1 + _PUSH_STRETCH * pose.push, 1)
    held_up = pose.fold * neck_raise(puppet, _LYING_NECK)
    figure.rotate_named("neck", pose.neck + push + held_up - math.degrees(figure.turn(0)) / 2)
    figure.rotate_named("head", pose.head - push - held_up / 4)
    _lift_off_floor(figure, neck, head, 1)
    _lift_off_floor(figure, head, head, 1)


def _nod_end_on(figure: Figure, pose: Pose) -> None:
    """A head that points at the camera goes up and down without turning."""
    puppet = figure.puppet
    if puppet.has("head"):
        head = puppet.index("head")
        rise = _NOD_END_ON * puppet.height * math.sin(math.radians(pose.neck + pose.head / 2))
        room = figure.end(head).imag - _FLOOR_MARGIN * puppet.height
        figure.shifts[head] = complex(0, max(rise, min(-room, 0)))


def _carry_tail(figure: Figure, pose: Pose) -> None:
    puppet = figure.puppet
    if puppet.has("tail_end"):
        tail, end = puppet.index("tail"), puppet.index("tail_end")
        figure.rotate_named("tail", -0.6 * pose.tail)
        figure.rotate_named("tail_end", -0.4 * pose.tail)
        _lift_off_floor(figure, tail, tail, -1)
        _lift_off_floor(figure, end, end, -1)
        _lift_off_floor(figure, tail, end, -1)


def _lift_off_floor(figure: Figure, bone: int, tip: int, direction: int) -> None:
    """Turn `bone` forwards (+1) or backwards (-1) until the end of `tip` clears the floor."""
    floor = min(figure.ends[tip].imag, _FLOOR_MARGIN * figure.puppet.height)
    start, end = figure.start(bone), figure.end(tip)
    if end.imag >= floor - 1e-9:
        return
    radius = abs(end - start)
    rise = min(floor - start.imag, radius)
    wanted = complex(direction * math.sqrt(max(radius**2 - rise**2, 0)), rise)
    figure.rotate(bone, cmath.phase(wanted / (end - start)))


def _biped(figure: Figure, pose: Pose) -> None:
    puppet = figure.puppet
    thighs = [puppet.bones[leg.upper].length for leg in puppet.legs]
    thigh = fmean(thighs) if thighs else 0
    back = 0 if figure.head_on else 0.8
    seat = -thigh * complex(back * math.sin(pose.sit * math.pi / 2), 0.85 * pose.sit)
    lean = pose.lean - pose.pitch + 12 * back * (pose.sit + pose.crouch)
    figure.rotations[0] = -math.radians(0.4 * lean) if thighs else 0
    figure.shifts[0] = seat + (_standing_rise(puppet, pose) + pose.rise * puppet.height) * 1j
    figure.rotate_named("chest", -lean - math.degrees(figure.turn(0)))
    figure.rotate_named("head", pose.neck + pose.head + 0.3 * lean)
    if puppet.has("chest"):
        figure.stretch[puppet.index("chest")] = figure.stretch[0]
    arms = [arm for arm in ("arm_near", "arm_far") if puppet.has(f"{arm}_lower")]
    for arm in arms:
        swing = of_limb(pose.arms, arm) * (0.25 if figure.head_on else 1)
        figure.rotate_named(f"{arm}_upper", swing + 0.5 * lean)  # an arm hangs as the chest leans
    if arms and pose.reach:
        _reach_out(figure, arms, pose.reach)


def _reach_out(figure: Figure, arms: list[str], amount: float) -> None:
    """Reach with the near arm, or from in front or behind with the arm on the right."""
    bones = [[figure.puppet.index(f"{arm}_{part}") for part in ("upper", "lower")] for arm in arms]
    arm = max(bones, key=lambda b: figure.starts[b[0]].real) if figure.head_on else bones[0]
    direction = _REACH_END_ON if figure.head_on else _REACH
    upper = figure.angle_to(arm[0], direction)
    lower = math.remainder(
        figure.angle_to(arm[1], direction * cmath.rect(1, 0.2)) - upper, math.tau
    )
    figure.rotate(arm[0], upper * amount)
    figure.rotate(arm[1], lower * amount)


def _generic(figure: Figure, pose: Pose) -> None:
    """The trunk rocks a little on the ground, and each branch bends further along its length."""
    puppet = figure.puppet
    figure.rotations[0] = math.radians(pose.pitch - 0.2 * pose.sway)
    rocked = figure.starts[0] * cmath.rect(1, figure.rotations[0])
    figure.shifts[0] = rocked - figure.starts[0] + pose.rise * puppet.height * 1j
    for bone in range(1, len(puppet.bones)):
        if figure.ends[bone].imag > _FLOOR_MARGIN * puppet.height:  # what it stands on stays put
            figure.rotate(bone, -math.radians(0.6 * pose.sway))
