"""Which branches of a quadruped are its head, legs and tail, supposing that it faces right.

Lengths are in trunk radii, and y runs down.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..arrays import Floats
from .axis import Axis, Branch, Route
from .figure import nearest

NECK_RADII = (0.2, 0.3, 0.4, 0.5)  # a neck stays this thick for longer than a leg or a tail does
TRUNK = 0.55  # a limb starts where its route gets thinner than this for good
LOW = 0.7  # of the way from the spine to the ground: a tip below this is a foot
LONG = 0.6  # of the belly's height: a raised leg is still this long


@dataclass(frozen=True)
class Parts:
    head: Route
    front: list[Route]
    hind: list[Route]
    tail: Route | None


@dataclass(frozen=True)
class _Limb:
    """A branch that may be a leg."""

    route: Branch
    place: float  # how far forward it leaves the trunk
    merit: float  # above 1, it is low or long enough for a leg


def find_parts(axis: Axis, head: Route | None = None) -> Parts:
    """Sort the branches. Give `head` where the route to the nose is known."""
    radius = axis.figure.radius
    head = head or _muzzle(axis)
    rump = find_rump(axis)
    others = [branch for branch in axis.branches if not _on_head(branch, head, radius)]
    limbs = [_measure(axis, branch, head) for branch in others]
    legs = _distinct([limb for limb in limbs if limb.merit > 1], radius)
    legs = [leg for leg in legs if not _is_tail(leg, legs, rump, radius)]
    hind, front = _pair_up(legs, rump, radius)
    spare = [b for b in others if all(is_apart(b, leg, radius) for leg in hind + front)]
    return Parts(head, front, hind, _tail(spare, rump, radius))


def head_reach(route: Route, radius: float) -> float:
    """Return how far forward and up a route runs while it is as thick as a neck."""
    ends = route.points[[route.narrows(share * radius) for share in NECK_RADII]]
    forward, down = (ends - route.points[0]).mean(axis=0) / radius
    return float(forward - 0.3 * max(down, -1.0))


def find_rump(axis: Axis) -> Floats:
    """Return the centre of the hindmost large disc."""
    thick = [
        branch.part(0, branch.gate(TRUNK * axis.figure.radius) + 1) for branch in axis.branches
    ]
    points = np.vstack([route.points for route in thick])
    radii = np.concatenate([route.radii for route in thick])
    return points[np.argmax(2.2 * radii - points[:, 0])]


def trunk_direction(axis: Axis) -> Floats:
    """Return the unit vector, pointing right, along which the trunk is longest."""
    figure = axis.figure
    deep = figure.pixels[figure.depth[figure.inside] > 0.6 * figure.radius]
    offsets = deep - deep.mean(axis=0)
    (xx, xy), (_, yy) = offsets.T @ offsets
    tilt = float(np.clip(np.arctan2(2 * xy, xx - yy) / 2, -0.7, 0.7))
    return np.array([np.cos(tilt), np.sin(tilt)])


def _measure(axis: Axis, branch: Branch, head: Route) -> _Limb:
    figure, radius = axis.figure, axis.figure.radius
    gate = branch.gate(TRUNK * radius)
    fork = branch.fork(head)
    forward = trunk_direction(axis)
    # Seen from above, a back slopes down to the head, and the ground with it.
    downs = [np.array([0.0, 1.0]), np.array([-max(forward[1], 0), forward[0]])]
    low = max(
        (branch.tip - axis.root) @ down / ((figure.pixels - axis.root) @ down).max(initial=1)
        for down in downs
    )
    clearance = max(figure.pixels[-1, 1] - axis.root[1] - radius, radius)
    length = branch.length - branch.along[gate] - branch.radii[gate]
    hangs = branch.tip[1] > branch.points[fork, 1] and branch.radii[: fork + 1].min() > 0.5 * radius
    from_trunk = branch.radii[fork] > 0.62 * radius and hangs
    merit = max(low / LOW, length / clearance / LONG if from_trunk else 0)
    if branch.reach < (0.12 if low > 0.85 else 0.25) * radius:
        merit = 0
    place = (branch.points[gate] - axis.root)[0] / radius
    return _Limb(branch, float(place), float(min(merit, 1.2) + 0.1 * low if merit > 1 else merit))


def is_apart(branch: Branch, other: Route, radius: float) -> bool:
    """Say whether a branch is a limb of its own, and no toe, hock or tuft of another."""
    fork = branch.fork(other)
    if other.radii[fork] > TRUNK * radius and branch.free:
        return branch.beyond(other) > 0.1 * radius
    own = branch.part(fork)
    gap = np.linalg.norm(own.points[:, None] - other.points[fork:], axis=2).min(axis=1).max()
    if not branch.free:
        return bool(gap > 0.42 * radius)
    return bool(branch.reach > 0.3 * radius and gap > 0.25 * radius)


def _distinct(limbs: Sequence[_Limb], radius: float) -> list[_Limb]:
    kept: list[_Limb] = []
    for limb in limbs:
        if all(is_apart(limb.route, other.route, radius) for other in kept):
            kept.append(limb)
    return kept[:8]


def _is_tail(limb: _Limb, limbs: Sequence[_Limb], rump: Floats, radius: float) -> bool:
    """A hanging tail parts from the rump high up and behind; a leg does so underneath."""
    route = limb.route
    ground = max(other.route.tip[1] for other in limbs)
    raised = (ground - route.tip[1]) / max(ground - rump[1], 1)
    return bool(-110 < _bearing(route, rump, radius) < 20 + 110 * min(raised, 0.25))


def _pair_up(legs: list[_Limb], rump: Floats, radius: float) -> tuple[list[Route], list[Route]]:
    """Return the hind and the front legs: at most two of each, on either side of the belly."""
    legs = sorted(legs, key=lambda leg: leg.place)

    def worth(chosen: Sequence[_Limb]) -> float:
        spread = chosen[-1].place - chosen[0].place if chosen else 0
        sizes = sum(leg.merit + 0.1 * min(leg.route.reach / radius, 2) for leg in chosen)
        return sizes - 0.5 * spread + 0.5 * bool(chosen)

    def best(group: Sequence[_Limb]) -> Sequence[_Limb]:
        return max(combinations(group, min(len(group), 2)), key=worth)

    if not legs:
        return [], []
    if legs[-1].place - legs[0].place < 0.6:
        alone: list[Route] = [leg.route for leg in best(legs)]
        at_rump = legs[0].place < (rump[0] - legs[0].route.points[0, 0]) / radius + 0.7
        return (alone, []) if at_rump else ([], alone)
    splits = [(best(legs[:cut]), best(legs[cut:])) for cut in range(1, len(legs))]
    hind, front = max(splits, key=lambda split: worth(split[0]) + worth(split[1]))
    return [leg.route for leg in hind], [leg.route for leg in front]


def _on_head(branch: Route, head: Route, radius: float) -> bool:
    """Say whether a branch leaves the head's route beyond the shoulders, as an ear does."""
    fork = branch.fork(head)
    near_the_end = head.length - head.along[fork] < radius and branch.beyond(head) < 0.6 * radius
    return bool(head.radii[fork] < 0.5 * radius or near_the_end)


def _muzzle(axis: Axis) -> Route:
    """Choose among the head's branches: a muzzle points forward or down, and is no thin horn."""
    radius = axis.figure.radius
    carrier = max(axis.branches, key=lambda branch: head_reach(branch, radius))

    def merit(route: Route) -> float:
        solid = route.narrows(0.1 * radius)
        forward, down = route.points[solid]
        return float(forward + 0.45 * down + 0.35 * route.along[solid])

    best = head_reach(carrier, radius)
    return max((b for b in axis.branches if head_reach(b, radius) > best - 0.45), key=merit)


def _bearing(route: Route, rump: Floats, radius: float) -> float:
    """Return where a route leaves the rump, in degrees down from straight behind."""
    start = nearest(route.points, rump)
    clear = np.linalg.norm(route.points[start:] - rump, axis=1) > route.radii[start] + 0.35 * radius
    behind, up = rump - (route.points[start + np.argmax(clear)] if clear.any() else route.tip)
    return float(np.degrees(np.arctan2(-up, behind)))


def _tail(spare: list[Branch], rump: Floats, radius: float) -> Route | None:
    def from_rump(branch: Branch) -> bool:
        slender = (
            branch.radii[branch.index(branch.length - 0.5 * branch.reach)] < 0.6 * branch.reach
        )
        at_rump = np.linalg.norm(branch.points - rump, axis=1).min() < 0.4 * radius
        behind = -100 < _bearing(branch, rump, radius) < 65
        return bool(at_rump and behind and slender and branch.reach > 0.25 * radius)

    return max(filter(from_rump, spare), key=lambda branch: branch.reach, default=None)
