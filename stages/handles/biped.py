"""An upright person's routes by name, and the joints along them."""

import numpy as np

from ..geometry.arrays import Floats
from .axis import Axis, Branch, Route
from .figure import Figure, nearest
from .reading import Reading, limb_joints
from .sides import name_sides

ARMS, BIPED_LEGS = ("arm_near", "arm_far"), ("leg_near", "leg_far")
HEAD = 0.14  # of the height, where no neck shows
PELVIS = 0.43  # of the way from the neck to the ground
TRUNK_HEADS = 2.7  # from the neck to the pelvis, in head lengths


def read_person(axis: Axis, head: Route | None) -> Reading:
    figure = axis.figure
    head = head or _head(axis)
    height = float(np.ptp(figure.pixels[:, 1]))
    others = [branch for branch in axis.branches if branch.beyond(head) > 0.1 * figure.radius]
    legs = [] if _is_cropped(figure) else _legs(axis, others, height)
    arms = _arms(axis, [branch for branch in others if branch not in legs], head, legs)
    limbs = name_sides(figure, "leg", legs) | name_sides(figure, "arm", arms)
    return Reading(axis, head, limbs, merged=frozenset(ARMS))


def place_joints(reading: Reading, given: dict[str, Floats]) -> dict[str, Floats]:
    """Place each joint. Those that are `given` stand, and the rest are placed to suit them."""
    figure, radius = reading.axis.figure, reading.axis.figure.radius
    joints = dict(given)
    crown = joints.setdefault("crown", reading.head.inset(0.1 * radius))
    neck = joints.setdefault("neck", reading.head.points[_neck(figure, reading.head)])
    pelvis = joints.setdefault("pelvis", _pelvis(reading, neck, crown))
    joints.setdefault("waist", figure.pull_inside(0.62 * pelvis + 0.38 * neck, 0.3 * radius))
    for name, limb in reading.limbs.items():
        top, middle, end = limb_joints(name)
        leg = name in BIPED_LEGS
        anchor = pelvis if leg else 0.8 * neck + 0.2 * pelvis
        start = _clear_of_trunk(figure, limb, anchor, leg)
        half_width = (0.5 if leg else 0.85) * figure.depth_at(anchor)
        aside = np.clip(limb.points[start, 0] - anchor[0], -half_width, half_width)
        aside *= 1 if reading.frontal else 0.3
        joints.setdefault(
            top, figure.pull_inside(anchor + np.array([aside, 0.1 * radius * leg]), 2)
        )
        hung = limb.hung_from(joints[top], start)
        joints.setdefault(end, hung.inset(0.09 * hung.length))
        shank = hung.part(0, hung.index(0.85 * hung.length) + 1)  # without the foot or hand
        joints.setdefault(middle, figure.pull_inside(shank.bend(0.52, 0.07), 2))
    return joints


def rightward_odds(reading: Reading) -> float:
    """Return the log odds of facing right: the toes point that way, and the head leans so."""
    figure = reading.axis.figure
    height = float(np.ptp(figure.pixels[:, 1]))
    toes = [_toe(figure, leg, height) for name, leg in reading.limbs.items() if name in BIPED_LEGS]
    skull = reading.head.points[_neck(figure, reading.head) :].mean(axis=0)
    lean = (skull[0] - reading.axis.root[0]) / figure.radius
    return 110 * float(np.mean(toes or [0])) + 3 * float(lean)


def frontal_odds(reading: Reading) -> float:
    """Return the log odds of being seen from the front or from behind."""
    return 25 * (_symmetry(reading.axis.figure) - 0.8)


def neck_pinch(reading: Reading) -> float:
    """Return how much thinner the neck is than the skull, in trunk radii."""
    figure = reading.axis.figure
    radii = reading.head.radii[_neck(figure, reading.head) :]
    return float(radii.max() - radii[0]) / figure.radius


def _head(axis: Axis) -> Route:
    """Return the route to the top of the highest bulk over the trunk. A raised hand is thinner."""
    figure = axis.figure
    depth = np.minimum(figure.depth[figure.inside], 0.35 * figure.radius)
    aside, down = (figure.pixels - axis.root).T
    skull = figure.pixels[np.argmax(6 * depth - down - 0.6 * np.abs(aside))]
    column = figure.inside[: int(skull[1]), int(skull[0])]
    return axis.route_to(np.array([skull[0], np.flatnonzero(~column)[-1] + 1]))


def _neck(figure: Figure, head: Route) -> int:
    """Return the index where the route is most pinched below the skull."""
    widest_above = np.maximum.accumulate(head.radii[::-1])[::-1]
    below_crown = (head.points[:, 1] - head.tip[1]) / max(np.ptp(figure.pixels[:, 1]), 1)
    expected = 2.3 * HEAD if _is_cropped(figure) else HEAD
    pinch = np.minimum((widest_above - head.radii) / figure.radius, 0.12)  # a waist is pinched too
    return int(np.argmax(pinch - 0.03 * (below_crown / expected - 1) ** 2))


def _is_cropped(figure: Figure) -> bool:
    """Say whether the figure ends in a straight cut as wide as a body, where feet would be."""
    bottom = int(figure.pixels[-1, 1])
    ends = np.flatnonzero(np.diff(figure.inside[bottom - 1]))
    cut = np.max(ends[1::2] - ends[::2], initial=0) > 1.15 * figure.radius
    return bool(cut and np.ptp(figure.pixels[:, 1]) < 6.4 * figure.radius)


def _legs(axis: Axis, branches: list[Branch], height: float) -> list[Branch]:
    bottom = axis.figure.pixels[-1, 1]
    legs: list[Branch] = []
    for branch in sorted(branches, key=lambda branch: -branch.length):
        low = bottom - branch.tip[1] < 0.28 * height and branch.tip[1] > axis.root[1]
        own = min((branch.length - branch.along[branch.fork(leg)] for leg in legs), default=height)
        if low and own > 0.13 * height and branch.reach > 0.06 * height:
            legs.append(branch)
    return sorted(legs, key=lambda leg: -leg.tip[1] - 0.5 * leg.reach)[:2]


def _arms(axis: Axis, branches: list[Branch], head: Route, legs: list[Branch]) -> list[Branch]:
    figure, radius = axis.figure, axis.figure.radius
    neck = _neck(figure, head)

    def is_arm(branch: Branch) -> bool:
        outer = branch.part(branch.index(branch.length - branch.reach))
        slender = 0.08 * radius < np.median(outer.radii) < 0.35 * branch.reach
        on_leg = any(leg.radii[branch.fork(leg)] < 0.5 * radius for leg in legs)
        from_chest = outer.points[0, 1] < figure.pixels[-1, 1] - (2 if legs else 0.8) * radius
        long = np.hypot(*(branch.tip - head.points[neck])) > 1.2 * np.hypot(
            *(head.tip - head.points[neck])
        )
        return bool(branch.reach > 0.6 * radius and slender and long and from_chest and not on_leg)

    arms: list[Branch] = []
    for branch in filter(is_arm, branches):
        if branch.fork(head) < neck and all(
            arm.radii[branch.fork(arm)] > 0.4 * radius for arm in arms
        ):
            arms.append(branch)
    return arms[:2]


def _pelvis(reading: Reading, neck: Floats, crown: Floats) -> Floats:
    figure = reading.axis.figure
    bottom = figure.pixels[-1, 1]
    legs = [route for name, route in reading.limbs.items() if name in BIPED_LEGS]
    if legs:
        level = neck[1] + PELVIS * (bottom - neck[1])
        if len(legs) == 2 and figure.cut_below > 0.5 * figure.radius:  # the ground may be far below
            fork = legs[0].fork(legs[1])
            crotch = legs[0].points[fork, 1] + 0.6 * legs[0].radii[fork]
            level = max(level, min(crotch, neck[1] + TRUNK_HEADS * (neck[1] - crown[1])))
        middle = np.mean(
            [leg.points[np.argmin(np.abs(leg.points[:, 1] - level))] for leg in legs], 0
        )
        return figure.pull_inside(np.array([middle[0], level]), 0.45 * figure.radius)
    level = min(bottom - 0.25 * figure.radius, neck[1] + 1.15 * TRUNK_HEADS * (neck[1] - crown[1]))
    level = max(level, (neck[1] + bottom) / 2)
    return figure.pull_inside(np.array([reading.axis.root[0], level]), 0.2 * figure.radius)


def _clear_of_trunk(figure: Figure, limb: Route, anchor: Floats, leg: bool) -> int:
    start = nearest(limb.points, anchor + np.array([0, 0.8 * figure.radius * leg]))
    return start if leg else max(start, limb.gate(0.4 * figure.radius))


def _toe(figure: Figure, leg: Route, height: float) -> float:
    """Return how far the foot stands out ahead of the shin's line, as a share of the height."""
    knee, ankle = leg.inset(0.3 * height), leg.inset(0.13 * height)
    down = (ankle - knee) / max(float(np.hypot(*(ankle - knee))), 1)
    offsets = figure.pixels - leg.inset(0.05 * height)
    foot = figure.pixels[np.linalg.norm(offsets, axis=1) < 0.09 * height]
    return float(((foot - ankle) @ (down[1], -down[0])).mean() / height)


def _symmetry(figure: Figure) -> float:
    """Return the overlap of the figure with its mirror image about its own upright axis."""
    x, y = figure.pixels.T
    middle = np.polyval(np.polyfit(y, x, 1), y) if np.ptp(y) else x.mean()
    mirrored = np.clip(np.rint(2 * middle - x).astype(int), 0, figure.inside.shape[1] - 1)
    return float(figure.inside[y.astype(int), mirrored].mean())
