"""Inverse kinematics: aiming one bone at a target, or bending two to reach it."""

from collections.abc import Mapping
from math import acos, copysign, degrees, pi, sqrt
from typing import Any

from ..kinds import BOOLEAN, NUMBER, TEXT
from ..node import Node
from ..spine import SCALE_Y_MODES
from .bones import NO_PARENT, Bones, Tree
from .frames import TINY, UNSCALED, Frame, Local, heading, inherited, short_way, turn
from .reading import read_choice, reference, references

# A bone that keeps its volume thickens as 1/stretch down to here, then levels off at this much.
VOLUME_KNEE = 0.7
MAX_THICKENING = 4


def read_ik_values(node: Node) -> dict[str, Any]:
    """Read a constraint's setup, or one of its keys: their defaults are the same."""
    return {
        "mix": node.get("mix", NUMBER, 1.0),
        "softness": node.get("softness", NUMBER, 0.0),
        "bendPositive": node.get("bendPositive", BOOLEAN, True),
        "compress": node.get("compress", BOOLEAN, False),
        "stretch": node.get("stretch", BOOLEAN, False),
    }


class Ik:
    def __init__(self, node: Node, tree: Tree) -> None:
        self.name = node.need("name", TEXT)
        self.bones = references(node, "bones", "bone", tree.index)
        self.source = reference(node, "target", "bone", tree.index)
        self.setup = read_ik_values(node)
        self._scale_y = read_choice(node, "scaleY", SCALE_Y_MODES, "none")
        if len(self.bones) not in (1, 2) or tree.parents[self.bones[0]] == NO_PARENT:
            raise node.error("IK needs one or two bones, and cannot move the root.", "bones")
        if len(self.bones) == 2 and tree.parents[self.bones[1]] != self.bones[0]:
            raise node.error("the second bone of an IK pair must be a child of the first.", "bones")

    def apply(self, bones: Bones, values: Mapping[str, Any]) -> None:
        if values["mix"] == 0:
            return
        target = bones.frame(self.source).origin
        if len(self.bones) == 1:
            _aim(bones, self.bones[0], target, values, self._scale_y)
        elif all(bones.local(bone).inherit == "normal" for bone in self.bones):
            self._bend(bones, target, values)

    def _bend(self, bones: Bones, target: complex, values: Mapping[str, Any]) -> None:
        space = bones.parent_frame(self.bones[0])
        upper, lower = (bones.edit_local(bone) for bone in self.bones)
        wide, tall = abs(upper.scale_x), abs(upper.scale_y)
        even = abs(wide - tall) <= TINY
        if values["stretch"] or not even:
            lower.y = 0.0
        # Lengths are measured in the space of the upper bone's parent.
        knee = upper.scale_x * lower.x * turn(upper.shear_x)
        first = abs(knee + upper.scale_y * lower.y * turn(90 + upper.shear_y))
        if abs(space.area) <= TINY:
            first = abs(complex(upper.x, upper.y))
        if first < TINY:
            _aim(bones, self.bones[0], target, {**values, "compress": False}, "none")
            lower.rotation = 0.0
            return
        second = bones.tree.lengths[self.bones[1]] * abs(lower.scale_x)
        reach = first + second * wide
        goal = _seen_from(space, target) - complex(upper.x, upper.y)
        goal = _soften(goal, reach, values["softness"] * wide * (abs(lower.scale_x) + 1) / 2)
        radii = second * wide, second * (wide if even else tall)
        if _is_undefined(abs(goal), first, radii, even):
            raise ZeroDivisionError
        bend = degrees(_knee_angle(abs(goal), first, *radii))
        bend *= 1 if values["bendPositive"] else -1
        swing = heading(goal) - heading(first + Frame(radii[0], 1j * radii[1]).vector(turn(bend)))
        _turn_pair(upper, lower, short_way(swing) if even else swing, bend, values["mix"])
        if values["stretch"] and even and abs(goal) > reach:
            _stretch(upper, abs(goal) / reach, values["mix"], self._scale_y)


def _seen_from(space: Frame, point: complex) -> complex:
    return space.local_vector(point - space.origin) if abs(space.area) > TINY else 0j


def _aim(bones: Bones, bone: int, target: complex, values: Mapping[str, Any], scale_y: str) -> None:
    space, direct = bones.parent_frame(bone), target - bones.frame(bone).origin
    local, turned = bones.edit_local(bone), 0.0
    if local.inherit == "noRotationOrReflection":
        axes, turned = inherited(space, local)
        space = axes._replace(origin=space.origin)
    if local.inherit == "onlyTranslation":
        goal = direct
    elif abs(space.area) > TINY:
        goal = _seen_from(space, target) - complex(local.x, local.y)
    else:
        goal = 0j
    wanted = turned + heading(goal) - local.shear_x + (180 if local.scale_x < 0 else 0)
    local.rotation += short_way(wanted - local.rotation) * values["mix"]
    length = bones.tree.lengths[bone] * local.scale_x
    distance = abs(direct if local.inherit in UNSCALED else goal)
    if length > TINY and values["stretch" if distance > length else "compress"]:
        _stretch(local, distance / length, values["mix"], scale_y)


def _stretch(local: Local, ratio: float, mix: float, scale_y: str) -> None:
    ratio = 1 + (ratio - 1) * mix
    local.scale_x *= ratio
    if scale_y == "uniform":
        local.scale_y *= ratio
    elif scale_y == "volume":
        local.scale_y /= ratio + max(0, 1 - ratio / VOLUME_KNEE) / MAX_THICKENING


def _soften(goal: complex, reach: float, softness: float) -> complex:
    """Draw in a goal that is near full reach, so that the limb straightens without a snap."""
    excess = abs(goal) - (reach - softness)
    if not softness or excess <= 0 or not goal:
        return goal
    left = 1 - min(1, excess / (2 * softness))
    return goal * (reach - softness * left**2) / abs(goal)


def _is_undefined(distance: float, first: float, radii: tuple[float, float], even: bool) -> bool:
    """Say whether Spine may lose the limb to NaN. Rounding decides whether it does."""
    wide, tall = radii
    if wide:
        return not tall
    # The tip cannot leave the knee along the limb, so a goal as far off as the knee is 0 / 0.
    return (even or tall > 0) and abs(distance - first) <= TINY


def _knee_angle(distance: float, first: float, wide: float, tall: float) -> float:
    """Return the bend, 0 to pi, that puts the tip nearest to `distance` from the hip.

    The tip runs round an ellipse with these radii, whose centre is `first` from the hip. Its
    squared distance is a quadratic in the bend's cosine.
    """
    a, b, c = wide**2 - tall**2, 2 * wide * first, first**2 + tall**2 - distance**2
    if b and b * b >= 4 * a * c:
        q = -(b + copysign(sqrt(b * b - 4 * a * c), b)) / 2
        roots = [c / q, q / a] if a else [c / q]
        cosine = min(roots, key=lambda root: abs(first + wide * root))
        if abs(cosine) <= 1:
            return acos(cosine)
    if not wide and not tall:
        return pi if c >= 0 else 0.0
    extremes = [-1.0, 1.0, -b / (2 * a)] if abs(b) < abs(2 * a) else [-1.0, 1.0]
    misses = sorted((a * cosine**2 + b * cosine + c, cosine) for cosine in extremes)
    (inner, folded), (outer, straight) = misses[0], misses[-1]
    return acos(folded if inner + outer >= 0 else straight)


def _turn_pair(upper: Local, lower: Local, swing: float, bend: float, mix: float) -> None:
    """Turn the bones towards the solved angles, which assume no mirror and no offset knee."""
    hand = -1 if (upper.scale_x < 0) != (upper.scale_y < 0) else 1
    offset = heading(complex(lower.x, lower.y)) * hand
    for local, angle in ((upper, swing - offset), (lower, (bend + offset - lower.shear_x) * hand)):
        wanted = angle + (180 if local.scale_x < 0 else 0)
        local.rotation += short_way(wanted - local.rotation) * mix
