"""Placements of a chain that the joint model knows: a pictorial structure over its peaks."""

from itertools import product

import numpy as np

from ..geometry.arrays import Floats, Indices
from ..geometry.mesh import cross
from ..landmarks.names import twin
from ..model.chains import Chain
from .axis import Branch, Route
from .figure import sample
from .guessed import station_of, trunk_ends
from .proportion import hung_route, shares_of
from .scene import Joints, Placement, Scene

PEAKS = 4  # of each joint
KEPT = 16  # placements of each chain
FLOOR = 0.004  # the support that any point has
STRAY = 0.1  # of the support for its namesakes on other limbs, which a joint has too
SLIDE = 0.08  # of a branch's length: how far from its share a joint on it is looked for
# The terms of a placement's merit, in log odds. Lengths are in sizes.
PRESENT = {"leg": 5.5, "tail": 5.5, "arm": 4.5}
JOINTS = 2.0  # times the mean logarithm of the joints' support
SWAPPED = 1.0  # against the model having the whole limb on the wrong side
TIP = {
    "leg": 5.0,
    "tail": 1.5,
    "wing": 2.0,
    "arm": 1.0,
}  # for ending where the outline has a long branch
AIR = 8.0  # against each bone that is wholly off the figure
ON_PART = 3.0
PROPORTION = 2.0
WRONG_BEND = 1.0
ASTRAY = 15.0  # for each size by which a limb starts too far from its station


def seen_placements(scene: Scene, chain: Chain, fixed: Joints) -> list[Placement]:
    """Return the best of all combinations of peaks and of the outline's branches, best first."""
    names = tuple(name for name in chain.joints if name in fixed or scene.maps.knows(name))
    most = min(PEAKS, int(4000 ** (1 / len(names))))
    choices = [fixed[n][None] if n in fixed else scene.maps.peaks(n, most) for n in names]
    ends = trunk_ends(scene) if chain.role == "trunk" else [station_of(scene, chain, fixed)]
    for index, end in zip((0, -1), ends, strict=False):
        if names[index] not in fixed and chain.role != "tail":
            choices[index] = np.vstack([choices[index], end])
    points = np.array(list(product(*choices)))
    if chain.role != "trunk":
        gaps = np.linalg.norm(choices[0] - ends[0], axis=1) / scene.figure.size
        anchors = {names[0]: choices[0][np.argmax(gaps < 0.35)]} | fixed
        routes = [scene.axis.route_to(fixed[chain.tip])] if chain.tip in fixed else _tips(scene)
        points = np.concatenate(
            [points, *(_on_route(scene, chain, names, anchors, r) for r in routes)]
        )
    merits = _model_merits(scene, chain, names, points, fixed)
    merits += _body_merits(scene, chain, points, fixed)
    tips, nearness = _at_tips(scene, chain, points)
    earned = nearness * TIP.get(chain.role, 0.5) * (not scene.is_axial(chain))
    merits += earned
    if chain.side:
        merits += _limb_merits(scene, chain, names, points)
    # Only the best through each outer peak: the rest would dodge another chain by contortion.
    order = np.argsort(-merits, kind="stable")
    places = points[order, len(names) // 2 :] @ (1, 1j)
    firsts = {k for column in places.T for k in np.unique(column, return_index=True)[1]}
    return [
        Placement(chain, names, points[k], float(merits[k]), int(tips[k]), float(earned[k]))
        for k in order[sorted(firsts)][:KEPT]
    ]


def side_odds(scene: Scene, names: tuple[str, ...], points: Floats) -> Floats:
    """Return the log odds that (..., j, 2) points are these joints, and not their twins."""
    odds = np.zeros(points.shape[:-2])
    for index, name in enumerate(names[1:], 1):
        if scene.maps.knows(name):
            own, other = (scene.maps.support(n, points[..., index, :]) for n in (name, twin(name)))
            odds += np.log((own + FLOOR) / (other + FLOOR))
    return odds / (len(names) - 1)


def _tips(scene: Scene) -> list[Branch]:
    return [b for b in scene.axis.branches[:9] if b.reach > 0.05 * scene.figure.size]


def _on_route(
    scene: Scene, chain: Chain, names: tuple[str, ...], anchors: Joints, route: Route
) -> Floats:
    """Return (1, j, 2) joints on a branch, each where the model likes it best near its share."""
    steps = np.linspace(0, 1, 41)
    line = hung_route(anchors[names[0]], route, scene.figure).stops(steps)
    shares, points = dict(zip(chain.joints, shares_of(chain), strict=True)), []
    for name in names:
        if name in anchors:
            points.append(anchors[name])
        else:
            strays = (steps - shares[name]) / (SLIDE if name != chain.tip else SLIDE / 2)
            odds = np.log(0.05 + scene.maps.pair_support(name, line)) - strays**2 / 2
            points.append(line[np.argmax(odds)])
    return np.array([points])


def _model_merits(
    scene: Scene, chain: Chain, names: tuple[str, ...], points: Floats, fixed: Joints
) -> Floats:
    maps, sums = scene.maps, np.zeros((2, len(points)))
    # The model may take a hind foot for a front one, but which it is follows from the shape.
    others = [
        c for c in scene.plan.with_role(chain.role) if c.pair != chain.pair and c.side == "near"
    ]
    for index, name in enumerate(names):
        if name not in fixed:
            at = points[:, index]
            sides = np.array([maps.support(each, at) for each in (name, twin(name))])
            namesakes = [c.name + name.removeprefix(chain.name) for c in others if index > 1]
            strays = sides[::-1] + sum(
                3 * maps.pair_support(n, at) for n in namesakes if maps.knows(n)
            )
            sums += np.log(FLOOR + sides + STRAY * strays) * JOINTS / len(names)
    shown = np.mean([maps.visible(n) for n in names[len(names) // 2 :] if maps.knows(n)])
    shows = np.clip(np.log((shown + 1e-3) / (1.001 - shown)), -5, 2)
    merits = PRESENT.get(chain.role, 4.0) + shows + np.maximum(sums[0], sums[1] - SWAPPED)
    if chain.name in scene.plan.limbs and (part := maps.part(chain)) is not None:
        outer = points[:, len(names) // 2 :]
        outer = np.hstack([outer, (outer[:, 1:] + outer[:, :-1]) / 2])
        merits += ON_PART * (sample(part, outer).mean(axis=1) - 1)
    return merits


def _body_merits(scene: Scene, chain: Chain, points: Floats, fixed: Joints) -> Floats:
    """The trunk lies the way it faces. A limb starts at its station."""
    size, first, last = scene.figure.size, points[:, 0], points[:, -1]
    if chain.role == "trunk":
        lead = (first - last)[:, 1] if scene.plan.upright else scene.forward * (last - first)[:, 0]
        return (1 if scene.plan.upright else 4) * np.tanh(lead / (0.3 * size))
    station = station_of(scene, chain, fixed)
    leeway = 0.2 if chain.role == "leg" else 0.35
    merits = -ASTRAY * np.maximum(np.linalg.norm(first - station, axis=1) / size - leeway, 0)
    rear, fore = fixed[scene.plan.trunk.joints[0]], fixed[scene.plan.trunk.tip]
    if chain.role in ("leg", "tail", "neck") and not scene.plan.upright:
        # How far towards the trunk's other end it leaves the body.
        other = max((rear, fore), key=lambda end: float(np.hypot(*(end - station))))
        span = float(np.hypot(*(other - station))) + 1e-9
        inwards = (points[:, 1] - station) @ (other - station) / span
        merits -= ASTRAY * np.maximum((inwards - 0.3 * span) / size - 0.08, 0)
    if chain.name not in scene.plan.limbs:  # the nose belongs to this head, and not to the tail
        merits -= ASTRAY * np.maximum(np.linalg.norm(last - points[:, -2], axis=1) / size - 1.1, 0)
    if chain.role == "leg":  # a foot is seldom raised over its own hip
        merits -= ASTRAY * np.maximum((first - last)[:, 1] / size - 0.1, 0)
    if chain.side and not scene.forward:
        # From the front, near is the picture's left, and the forefeet stand lowest.
        leftwards = (station - points[:, :2])[..., 0] * np.sign(scene.figure.scale[0]) / size
        merits += (1 if chain.side == "near" else -1) * np.tanh(leftwards / 0.1).sum(axis=1)
        if chain.role == "leg" and chain.girdle == "front":
            merits -= 2 * np.tanh((scene.figure.pixels[-1, 1] - last[:, 1]) / (0.2 * size)) - 2
    return merits


def _at_tips(scene: Scene, chain: Chain, points: Floats) -> tuple[Indices, Floats]:
    """Return the branch that each placement ends, or -1, and how surely it is such a limb.

    A limb's last bone must lie along the branch, and an ear or a horn is no leg, however long.
    """
    size, found = scene.figure.size, [np.full(len(points), 0.05)]
    kin = [c for c in scene.plan.with_role(chain.role) if c.side != "far"]
    parts = [part for each in kin if (part := scene.maps.part(each)) is not None]
    for branch in _tips(scene):
        gaps = np.linalg.norm(points[:, -1] - branch.tip, axis=1) / (0.1 * size)
        if chain.side:
            starts, which = np.unique(points[:, -2] @ (1, 1j), return_inverse=True)
            aside = (np.abs(starts[:, None] - branch.points @ (1, 1j)) - branch.radii).min(axis=1)
            gaps += np.maximum(aside[which], 0) / (0.03 * size)
        shown = sum(sample(part, branch.points[-10:]).mean() for part in parts) if parts else 1
        worth = min(branch.reach / size / 0.2 - 0.25, 1) * min(0.2 + 2 * shown, 1)
        found.append(worth * np.exp(-(gaps**2) / 2))
    return np.argmax(found, axis=0) - 1, np.max(found, axis=0)


def _limb_merits(scene: Scene, chain: Chain, names: tuple[str, ...], points: Floats) -> Floats:
    """Bones stay on the figure, keep their proportions, and bend the right way."""
    figure = scene.figure
    bones = np.diff(points, axis=1)  # (m, b, 2)
    along = points[:, :-1, None] + np.linspace(0.15, 0.85, 5)[:, None] * bones[:, :, None]
    air = np.minimum(sample(figure.clearance, along) / (0.025 * figure.size), 1.5)
    merits = -AIR * air.mean(axis=2).sum(axis=1)
    lengths = np.linalg.norm(bones, axis=2) + 0.02 * figure.size
    shares = np.diff(shares_of(chain)[[chain.joints.index(name) for name in names]])
    misfit = np.log(lengths / lengths.sum(axis=1, keepdims=True) / shares)
    # A bone seen end on looks short, but none looks long.
    excess = np.maximum(misfit - 0.25, 0) * 2 + np.maximum(-misfit - 0.5, 0)
    merits -= PROPORTION * (excess**2).sum(axis=1)
    ways = np.array([chain.segments[chain.joints.index(name)].bend for name in names[1:-1]])
    turns = cross(bones[:, 1:], bones[:, :-1]) / (lengths[:, 1:] * lengths[:, :-1])
    return merits - WRONG_BEND * np.maximum(-scene.forward * ways * turns - 0.3, 0).sum(axis=1)
