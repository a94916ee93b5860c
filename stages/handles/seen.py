"""Placements of a chain that the joint model knows: a pictorial structure over its peaks."""

from itertools import product

import numpy as np

from ..geometry.arrays import Floats, Points
from ..geometry.mesh import cross
from ..landmarks.names import twin
from ..model.chains import Chain
from .axis import Branch
from .figure import sample
from .proportion import along_route, shares_of
from .scene import Joints, Placement, Scene

PEAKS = 4  # of each joint
FLOOR = 0.01  # the support that any point has
STRAY = 0.1  # of the support for its twin, which a joint has too
# The terms of a placement's merit, in log odds.
PRESENT = 4.0
VISIBLE = 1.0  # times the model's own log odds that the chain shows
JOINTS = 2.5  # times the mean logarithm of the joints' support
SWAPPED = 1.0
AIR = 40.0  # for each size by which a bone leaves the figure
ON_PART = 1.0
PROPORTION = 0.8
WRONG_BEND = 1.0
TIP = 1.5  # for ending where the outline has a tip


def seen_placements(scene: Scene, chain: Chain, fixed: Joints) -> list[Placement]:
    """Return the best of all combinations of peaks and of the outline's branches, best first."""
    maps = scene.maps
    names = tuple(name for name in chain.joints if name in fixed or maps.knows(name))
    most = min(PEAKS, int(4000 ** (1 / len(names))))
    choices = [fixed[n][None] if n in fixed else maps.peaks(n, most) for n in names]
    pool = [np.array(list(product(*choices)))]
    if chain.role != "trunk":
        routes = [scene.axis.route_to(fixed[chain.tip])] if chain.tip in fixed else _tips(scene)
        anchors = {names[0]: choices[0][0]} | fixed
        drawn = [along_route(chain, anchors, route, scene.figure) for route in routes]
        pool += [np.array([[joints[name] for name in names]]) for joints in drawn]
    points = np.concatenate(pool)
    merits = _merits(scene, chain, names, points, fixed)
    # Only the best through each outer peak: the rest would dodge another chain by contortion.
    order = np.argsort(-merits, kind="stable")
    outer = range(len(names) // 2, len(names))
    firsts = {k for j in outer for k in np.unique(points[order, j], axis=0, return_index=True)[1]}
    return [Placement(chain, names, points[k], float(merits[k])) for k in order[sorted(firsts)]]


def side_odds(scene: Scene, names: tuple[str, ...], points: Floats) -> Floats:
    """Return the log odds that (..., j, 2) points are these joints, and not their twins."""
    odds = np.zeros(points.shape[:-2])
    for index, name in enumerate(names[1:], 1):
        if scene.maps.knows(name):
            own, other = (
                scene.maps.support(n, points[..., index, :]) for n in (name, twin(name))
            )
            odds += np.log((own + FLOOR) / (other + FLOOR))
    return odds / (len(names) - 1)


def _tips(scene: Scene) -> list[Branch]:
    return [b for b in scene.axis.branches[:10] if b.reach > 0.05 * scene.figure.size]


def _merits(
    scene: Scene, chain: Chain, names: tuple[str, ...], points: Floats, fixed: Joints
) -> Floats:
    maps = scene.maps
    free = [(k, name) for k, name in enumerate(names) if name not in fixed]
    own, other = (
        np.reshape([maps.support(name(n), points[:, k]) for k, n in free], (-1, len(points)))
        for name in (str, twin)
    )
    # The model may have a whole limb on the wrong side, but seldom one joint of it.
    kept, swapped = (
        np.log(FLOOR + a + STRAY * b).sum(axis=0) for a, b in ((own, other), (other, own))
    )
    weight = JOINTS / len(names)
    merits = PRESENT + np.maximum(weight * kept, weight * swapped - SWAPPED)
    merits += _tip_merit(scene, points[:, -1])
    shown = np.mean([maps.visible(n) for n in names[len(names) // 2 :] if maps.knows(n)])
    merits += VISIBLE * np.clip(np.log((shown + 1e-3) / (1.001 - shown)), -5, 2)
    if chain.role == "trunk" and not scene.plan.upright:
        merits += 2 * np.tanh(scene.forward * (points[:, -1, 0] - points[:, 0, 0]) / 10)
    if chain.side:
        merits += _limb_merits(scene, chain, names, points)
    return merits


def _tip_merit(scene: Scene, ends: Points) -> Floats:
    size, merits = scene.figure.size, np.zeros(len(ends))
    for branch in _tips(scene):
        gaps = np.linalg.norm(ends - branch.tip, axis=1) / (0.1 * size)
        merits = np.maximum(merits, min(branch.reach / (0.2 * size), 1) * np.exp(-(gaps**2) / 2))
    return TIP * merits


def _limb_merits(scene: Scene, chain: Chain, names: tuple[str, ...], points: Floats) -> Floats:
    """Bones stay on the figure and on their own part, in proportion, and bend the right way."""
    figure = scene.figure
    bones = np.diff(points, axis=1)  # (m, b, 2)
    along = points[:, :-1, None] + np.linspace(0.15, 0.85, 5)[:, None] * bones[:, :, None]
    merits = -AIR * sample(figure.clearance, along).mean(axis=2).sum(axis=1) / figure.size
    if (part := scene.maps.part(chain)) is not None:
        merits += ON_PART * (sample(part, along[:, len(names) // 3 :]).mean(axis=(1, 2)) - 1)
    lengths = np.linalg.norm(bones, axis=2) + 0.02 * figure.size
    shares = np.diff(shares_of(chain)[[chain.joints.index(name) for name in names]])
    misfit = np.log(lengths / lengths.sum(axis=1, keepdims=True) / shares)
    merits -= PROPORTION * (np.maximum(np.abs(misfit) - 0.3, 0) ** 2).sum(axis=1)
    ways = np.array([chain.segments[chain.joints.index(name)].bend for name in names[1:-1]])
    turns = cross(bones[:, 1:], bones[:, :-1]) / (lengths[:, 1:] * lengths[:, :-1])
    return merits - WRONG_BEND * np.maximum(-scene.forward * ways * turns - 0.3, 0).sum(axis=1)
