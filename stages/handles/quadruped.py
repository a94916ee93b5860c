"""A quadruped's routes by name, and the joints along them."""

import numpy as np

from ..geometry.arrays import Floats
from .axis import Axis, Route
from .figure import Figure, nearest
from .head import find_head
from .parts import TRUNK, find_parts, find_rump
from .reading import Reading, limb_joints
from .sides import name_sides

KNEE = {"front": 0.6, "hind": 0.62}  # of the way from a leg's top to its foot


def read_side(axis: Axis, head: Route | None) -> Reading:
    head = head or find_head(axis)
    parts = find_parts(axis, head)
    limbs = name_sides(axis.figure, "front", parts.front)
    limbs |= name_sides(axis.figure, "hind", parts.hind)
    return Reading(axis, head, limbs | ({"tail": parts.tail} if parts.tail else {}))


def place_joints(reading: Reading, given: dict[str, Floats]) -> dict[str, Floats]:
    """Place each joint. Those that are `given` stand, and the rest are placed to suit them."""
    figure = reading.axis.figure
    joints = dict(given)
    hip, shoulder = _frontal_spine(reading) if reading.frontal else spine(reading)
    hip, shoulder = joints.setdefault("hip", hip), joints.setdefault("shoulder", shoulder)
    joints.setdefault("nose", reading.head.inset(1.5))
    joints.setdefault("head", _skull(reading, shoulder))
    if tail := reading.limbs.get("tail"):
        joints.setdefault("tail_base", _dock(reading, tail, hip))
        joints.setdefault("tail_tip", tail.inset(min(0.1 * figure.radius, 0.1 * tail.length)))
    for end, anchor in (("front", shoulder), ("hind", hip)):
        _place_pair(reading, end, anchor, joints)
    return joints


def _place_pair(reading: Reading, end: str, anchor: Floats, joints: dict[str, Floats]) -> None:
    figure, hung = reading.axis.figure, {}
    for name in (name for name in reading.limbs if name.startswith(end)):
        leg = reading.limbs[name]
        top = joints.setdefault(limb_joints(name)[0], _leg_top(reading, leg, anchor))
        hung[name] = leg.hung_from(top, _below(figure, leg, top))
    for name, leg in hung.items():
        _, knee, foot = limb_joints(name)
        # A leg that looks much shorter than its twin has its lower part hidden.
        whole = max(leg.length, 0.85 * max(each.length for each in hung.values()), 1)
        share = min(KNEE[end] * whole / max(leg.length, 1), 0.75)
        joints.setdefault(knee, leg.bend(share, 0.1, side=int(end == "hind")))
        joints.setdefault(foot, leg.inset(min(0.08 * figure.radius, 0.1 * leg.length)))


def legs_at(reading: Reading, end: str) -> list[Route]:
    return [route for name, route in reading.limbs.items() if name.startswith(end)]


def spine(reading: Reading) -> tuple[Floats, Floats]:
    """Return the hip and the shoulder: the points of the trunk's axis over each pair of legs."""
    axis, radius = reading.axis, reading.axis.figure.radius
    hip = find_rump(legs_at(reading, "hind") or axis.branches, radius)
    shoulder = reading.head.points[reading.head.narrows(0.8 * radius)]
    if front := legs_at(reading, "front"):
        shoulder = np.mean([_over(leg, radius) for leg in front], axis=0)
    if shoulder[0] - hip[0] < 0.5 * radius:
        hip, shoulder = axis.root + np.outer((-0.3, 0.3), (radius, 0))
    # The axis ends a whole radius short of the rump, and the hip joint is nearer than that.
    return hip - axis.figure.depth_at(hip) * np.array([0.22, 0.25]), shoulder


def _over(leg: Route, radius: float) -> Floats:
    """Return the point of the chest above a foreleg."""
    gate = leg.gate(TRUNK * radius)
    points, radii = leg.points[: gate + 1], np.minimum(leg.radii[: gate + 1], 0.85 * radius)
    corner = points[np.argmax(1.5 * radii + points[:, 0] - 0.5 * points[:, 1])]
    ahead = np.clip(points[-1, 0] + 0.1 * radius - corner[0], -radius, 0.35 * radius)
    return corner + np.array([ahead, -0.15 * radius])


def _frontal_spine(reading: Reading) -> tuple[Floats, Floats]:
    """The back is seen end on, so it is drawn short and upright, in the part that is not head."""
    figure, radius = reading.axis.figure, reading.axis.figure.radius
    middle, nose = reading.axis.root.copy(), reading.head.tip
    if nose[1] > middle[1] + radius:  # seen from above, with its nose to the ground
        return middle - np.array([0, 0.7 * radius]), middle
    middle[1] = max(middle[1], nose[1] + 0.85 * radius)
    step = np.array([0, 0.3 * radius])
    return figure.pull_inside(middle + step, 0.3 * radius), figure.pull_inside(
        middle - step, 0.3 * radius
    )


def _skull(reading: Reading, shoulder: Floats) -> Floats:
    """Return where the head turns on the neck."""
    figure, head, radius = reading.axis.figure, reading.head, reading.axis.figure.radius
    if reading.frontal:
        return figure.pull_inside(head.tip - np.array([0, 0.55 * radius]), 0.3 * radius)
    neck = head.hung_from(shoulder, nearest(head.points, shoulder))
    # A trunk or a long thin muzzle is no measure of the skull.
    neck = neck.part(0, neck.index(neck.along[neck.gate(0.25 * radius)] + 0.6 * radius) + 1)
    share = float(np.clip(1 - 1.15 * radius / max(neck.length, 1), 0.5, 0.85))
    return neck.bend(share, 0.06)


def _dock(reading: Reading, tail: Route, hip: Floats) -> Floats:
    """Return where the tail leaves the rump."""
    figure = reading.axis.figure
    if reading.frontal:  # it shows only where it is clear of the head and the body
        return tail.at(
            min(tail.along[tail.gate(0.35 * figure.radius)], tail.length - 0.4 * figure.radius)
        )
    start = nearest(tail.points, hip)
    rest = tail.part(start)
    narrow = rest.along[rest.narrows(0.45 * rest.radii[0])]
    return rest.at(min(narrow, 1.1 * figure.depth_at(hip), 0.7 * rest.length))


def _leg_top(reading: Reading, leg: Route, anchor: Floats) -> Floats:
    """Return the shoulder or hip joint: inside the trunk, and a little towards its own leg."""
    figure = reading.axis.figure
    depth = figure.depth_at(anchor)
    gate = leg.points[leg.gate(TRUNK * figure.radius)]
    lean = (0.8 if reading.frontal else 0.35) * (gate[0] - anchor[0])
    return figure.pull_inside(anchor + np.array([lean, 0.35 * depth]), 0.4 * depth)


def _below(figure: Figure, leg: Route, top: Floats) -> int:
    """Return the index at which a leg's route is clear of the trunk."""
    start = nearest(leg.points, top)
    clear = max(leg.gate(0.4 * figure.radius), start)
    return min(clear, (start + len(leg.points) - 1) // 2)
