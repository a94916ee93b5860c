"""Which branches of a right-facing quadruped are its legs and tail.

Lengths are in trunk radii, and y runs down.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ..geometry.arrays import Floats
from .axis import Axis, Branch, Route, unit
from .figure import nearest

TRUNK = 0.55  # a limb starts where its route gets thinner than this for good
LEGGY = 0.75  # a branch this low, or nearly this low and long, is a leg
MAX_CANDIDATES = 8


@dataclass(frozen=True)
class Parts:
    front: list[Route]
    hind: list[Route]
    tail: Route | None


@dataclass(frozen=True)
class _Limb:
    route: Branch
    place: float  # how far forward of the root it leaves the trunk
    low: float  # its tip's share of the way from the spine to the ground
    merit: float  # as a leg


def find_parts(axis: Axis, head: Route) -> Parts:
    radius, rump = axis.figure.radius, find_rump(axis.branches, axis.figure.radius)
    others = [branch for branch in axis.branches if not _on_head(branch, head, radius)]
    limbs = [_measure(axis, branch, head) for branch in others]
    tails = {limb.route: _tailness(limb, rump, radius) for limb in limbs}
    tail = max((route for route in tails if tails[route] > 0), key=tails.__getitem__, default=None)
    # What else looks like a tail is a part of it, past a place where it touches a leg.
    limbs = [
        replace(limb, merit=0)
        if limb.route is not tail and tails[limb.route] > 0.5 and limb.low < 0.6
        else limb
        for limb in limbs
    ]
    parts = _around_tail(axis, limbs, tail, rump)
    if not parts.hind and any(limb.route is tail and limb.low > 0.5 for limb in limbs):
        return _around_tail(axis, limbs, None, rump)  # an animal may lack a tail, but not hind legs
    return parts


def _around_tail(axis: Axis, limbs: list[_Limb], tail: Route | None, rump: Floats) -> Parts:
    radius = axis.figure.radius
    twigs = [limb.route for limb in limbs if limb.low < 0.85]
    tuft = _tuft(tail, twigs, axis) if tail else None
    legs = [
        limb
        for limb in limbs
        if limb.merit > LEGGY
        and not any(_shares_stem(limb.route, each, radius) for each in (tail, tuft) if each)
    ]
    apart = distinct([leg.route for leg in legs], radius)
    hind, front = _pair_up([leg for leg in legs if leg.route in apart], rump, radius)
    loops = [limb.route for limb in limbs if not limb.route.free and limb.route is not tail]
    if tail and tuft:
        tail = tail.then(tuft, tuft.index(tuft.length - tuft.reach))
    return Parts(uncross(front, loops, radius), uncross(hind, loops, radius), tail)


def find_rump(routes: Sequence[Route], radius: float) -> Floats:
    """Return the centre of the hindmost large disc along any of the routes."""
    thick = [route.part(0, route.gate(0.5 * radius) + 1) for route in routes]
    points = np.vstack([route.points for route in thick])
    radii = np.minimum(np.concatenate([route.radii for route in thick]), 0.72 * radius)
    return points[np.argmax(2.6 * radii - points[:, 0] - 0.25 * points[:, 1])]


def distinct(branches: Sequence[Branch], radius: float) -> list[Branch]:
    """Keep the limbs, and drop their toes, hocks and tufts. The longest must come first."""
    kept: list[Branch] = []
    for branch in branches:
        if len(kept) < MAX_CANDIDATES and all(_is_apart(branch, each, radius) for each in kept):
            kept.append(branch)
    return kept


def uncross(pair: list[Route], loops: Sequence[Branch], radius: float) -> list[Route]:
    """Give two legs that cross a thigh each. The cheapest routes take both through the thicker."""
    if len(pair) < 2:
        return pair
    first, second = pair
    fork = first.fork(second)
    crossing = first.points[fork]
    for loop in loops:
        parting = loop.fork(first)
        meets = np.linalg.norm(loop.points - crossing, axis=1).min() < 0.6 * radius
        if loop in pair or not meets or first.along[fork] - first.along[parting] < 0.9 * radius:
            continue
        arrival = loop.along[nearest(loop.points, crossing)]
        thigh = loop.part(0, loop.index(arrival - 0.2 * radius) + 1)
        heading = crossing - thigh.inset(0.5 * radius)
        shanks = [unit(leg.at(leg.along[fork] + 0.6 * radius) - crossing) for leg in pair]
        moved = pair[int(np.argmax(np.dot(shanks, heading)))]
        joined = thigh.then(moved, fork)
        return [joined if leg is moved else leg for leg in pair]
    return pair


def _on_head(branch: Route, head: Route, radius: float) -> bool:
    """Say whether a branch leaves the head's route beyond the shoulders, as an ear does."""
    fork = branch.fork(head)
    beside = branch.beyond(head.part(head.index(head.length - radius))) < 0.45 * radius
    near_nose = head.length - head.along[fork] < 1.1 * radius
    return bool((near_nose and beside) or (head.radii[fork] < 0.5 * radius and fork > 0))


def _measure(axis: Axis, branch: Branch, head: Route) -> _Limb:
    figure, radius = axis.figure, axis.figure.radius
    gate, fork = branch.gate(TRUNK * radius), branch.fork(head)
    low = max(
        (branch.tip - axis.root) @ down / ((figure.pixels - axis.root) @ down).max(initial=1)
        for down in _downs(axis)
    )
    clearance = max(figure.pixels[-1, 1] - axis.root[1] - radius, radius)
    length = min((branch.length - branch.along[gate] - branch.radii[gate]) / clearance, 1.3)
    merit = low + 0.45 * length
    # A raised foreleg is not low at all, but it is long and it hangs from the chest.
    if branch.radii[fork] > 0.62 * radius and branch.tip[1] > branch.points[fork, 1] + 0.2 * radius:
        merit = max(merit, 0.3 + 0.8 * min(length, branch.reach / clearance + 0.1))
    if branch.reach < (0.12 if low > 0.85 else 0.3) * radius or low < 0.05:
        merit = 0
    place = (branch.points[gate, 0] - axis.root[0]) / radius
    return _Limb(branch, float(place), float(low), float(merit))


def _downs(axis: Axis) -> list[Floats]:
    """Return straight down, and down from the back: from above, back and ground slope alike."""
    figure = axis.figure
    deep = figure.pixels[figure.depth[figure.inside] > 0.6 * figure.radius]
    offsets = deep - deep.mean(axis=0)
    (xx, xy), (_, yy) = offsets.T @ offsets
    slope = float(np.clip(np.arctan2(2 * xy, xx - yy) / 2, 0, 0.7))
    return [np.array([0.0, 1.0]), np.array([-np.sin(slope), np.cos(slope)])]


def _shares_stem(branch: Route, other: Route, radius: float) -> bool:
    """Say whether two routes are still one for a way after they have left the trunk."""
    fork = branch.fork(other)
    own = branch.length - branch.along[fork]
    return branch is other or bool(other.radii[fork] < 0.4 * radius and own < 0.9 * radius)


def _is_apart(branch: Branch, other: Route, radius: float) -> bool:
    fork = branch.fork(other)
    own = branch.part(fork)
    gap = np.linalg.norm(own.points[:, None] - other.points[fork:], axis=2).min(axis=1).max()
    if not branch.free:
        return bool(gap > 0.45 * radius and own.length > 1.2 * radius)
    if other.radii[fork] > 0.5 * radius:
        return bool(gap > 0.25 * radius)
    drop = min(branch.tip[1], other.tip[1]) - own.points[0, 1]
    long = drop > 0.45 * radius or own.length > 0.85 * radius
    return bool(long and branch.reach > 0.25 * radius and gap > 0.25 * radius)


def _tailness(limb: _Limb, rump: Floats, radius: float) -> float:
    """A tail leaves the rump behind or above, thins quickly, and ends short of the ground."""
    branch = limb.route
    start = nearest(branch.points, rump)
    outer = branch.part(start)
    away = np.linalg.norm(outer.points - rump, axis=1)
    clear = away > min(outer.radii[0] + 0.35 * radius, away.max() - 1)
    behind, up = rump - outer.points[np.argmax(clear)]
    bearing = float(np.degrees(np.arctan2(-up, behind)))  # 0 is straight behind, 90 straight down
    base = branch.radii[branch.index(branch.length - branch.reach)]
    # A hump stands over the rump too, so a tail that rises must be the longer.
    least = np.interp(bearing, (-85, -45), (min(3.2 * base, radius), 0))
    stands_out = branch.reach > max(1.6 * base, least, 0.22 * radius)
    if away[0] > 0.55 * radius or not -110 < bearing < 75 or not stands_out:
        return 0
    dock = outer.part(outer.index(outer.radii[0] + 0.1 * radius))
    girth = dock.radii[: dock.index(0.7 * radius) + 1].mean() / radius
    return float(
        min(45 - bearing, 60) / 35
        + 7 * (0.2 - np.clip(girth, 0.05, 0.32))
        + 5.5 * min(0.8 - limb.low, 0.3)
        + 0.3 * (min(branch.reach / radius, 2) - 1)
    )


def _tuft(tail: Route, branches: Sequence[Branch], axis: Axis) -> Branch | None:
    """A tail that touches a leg goes on beyond it, as a twig of that leg. Return the twig."""
    radius = axis.figure.radius
    heading = unit(tail.tip - tail.inset(0.7 * radius))
    for branch in branches:
        offset, bridge = branch.tip - tail.tip, np.linspace(tail.tip, branch.tip, 20)
        length = np.hypot(*offset)
        goes_on = offset @ heading > max(0.15 * radius, 0.6 * length) and length < 1.6 * radius
        if goes_on and np.mean([axis.figure.depth_at(point) > 0 for point in bridge]) > 0.8:
            return branch
    return None


def _pair_up(legs: list[_Limb], rump: Floats, radius: float) -> tuple[list[Route], list[Route]]:
    """Return the hind and the front legs: at most two of each, on either side of the belly."""
    legs = sorted(legs, key=lambda leg: leg.place)

    def worth(chosen: Sequence[_Limb]) -> float:
        sizes = sum(leg.merit + 0.1 * min(leg.route.reach / radius, 2) for leg in chosen)
        first, last = chosen[0], chosen[-1]
        # In a three-quarter view, the feet of a pair stand at much the same level.
        uneven = min(abs(last.route.tip[1] - first.route.tip[1]) / radius, 0.5)
        return sizes - 0.6 * (last.place - first.place) - 0.4 * uneven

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
