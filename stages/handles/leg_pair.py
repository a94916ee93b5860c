"""The cost of a pair of legs, and the search for a leg that lowers it. A leg is its (j, 2) joints.

Twins have bones of the same lengths, and together cover what hangs from their end of the body.
"""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from ..geometry.arrays import Floats, Mask, Points
from ..geometry.mesh import cross, segment_distances
from ..model.chains import Chain
from .figure import Stencil, bone_lengths, distances, points_of, sample
from .proportion import shares_of
from .scene import Joints, Scene
from .seen import FLOOR

# In sizes.
BULK = 0.11  # what holds a disc of this radius is the body, and no leg
RADII = (0.02, 0.07)  # of a leg
SLACK = 0.04  # is added to bones that are compared: a short one's ends are no more exact than any
APART = 1.3  # radii between two legs' bones, at which the second shows
# The terms of the cost, in log odds.
MAPS = 0.45  # times the logarithm of each joint's support
AIR = 12.0  # for each bone that is wholly off the figure
OFF_CENTRE = 2.0  # for a joint on the outline
UNEQUAL = 10.0  # times the squared logarithm of the ratio of two bones that should be equal
OVERBENT = 6.0  # for each radian past a hinge's range
BARE = 450.0  # for each square size that no bone is near
LOOSE_TIP = 2.0  # for each tip of the outline that no toe is near
SHARED_FOOT = 6.0  # for a foot that crosses its twin's
# The search.
BEAM = 80
TRIED = 1500  # bones, of those whose ends are likeliest
STEPS = np.outer([0.7, 0.85, 1, 1.15], np.exp(2j * np.pi * np.arange(36) / 36)).ravel()
ALONG = np.linspace(0.1, 0.9, 5)


class LegPair:
    """Built from either twin's chain, the legs that were found, and every other chain's joints."""

    def __init__(self, scene: Scene, chain: Chain, legs: Sequence[Points], rest: Joints) -> None:
        self._scene, self._chain, figure = scene, chain, scene.figure
        self._shares, self._size = np.diff(shares_of(chain)), figure.size
        girth = min(np.median(sample(figure.depth, _between(*leg[-3:-1]))) for leg in legs)
        self._radius = float(np.clip(girth / self._size, *RADII)) * self._size
        self._flesh = _flesh_of(scene, legs, rest)
        self._pixels = points_of(self._flesh)
        tips = [b.tip for b in scene.axis.branches if b.reach > 2 * self._radius]
        self._tips = np.reshape([tip for tip in tips if sample(self._flesh, tip)], (-1, 2))
        longer = max(map(bone_lengths, legs), key=lambda lengths: lengths[:-1].sum())
        usual = self._shares * longer[:-1].sum() / self._shares[:-1].sum()
        self._expected = np.sqrt(usual * np.clip(longer, usual / 1.3, usual * 1.3))

    def cost(self, legs: Sequence[Points]) -> float:
        """Return the log odds against one or two legs. One stands for the twin behind it too."""
        cost = BARE * self._bareness(legs).sum() / self._size**2
        cost += self._loose_tips(np.array([leg[-1] for leg in legs])).min(axis=0).sum()
        for leg in legs:
            lengths = bone_lengths(leg)
            own = self._unequal(lengths, self._shares * lengths.sum(), 0.3).sum()
            own += self._air(leg[:-1], leg[1:]).sum()
            for bone in range(len(lengths)):
                own += self._end_costs(bone, leg[max(bone - 1, 0)], leg[bone], leg[bone + 1])
            cost += own * 2 / len(legs)
        if len(legs) == 2:  # the first bone starts at a guess, deep in the body
            one, other = legs
            cost += self._unequal(bone_lengths(one), bone_lengths(other), 0.15)[1:].sum()
            cost += max(self._on_foot(one[None], other)[0], self._on_foot(other[None], one)[0])
        return float(cost)

    def shown(self, leg: Points, twin: Points) -> float:
        """Return the length of a leg, in sizes, that is clear of the body and of its twin."""
        points = _between(leg[:-1], leg[1:])
        gaps = distances_from(points.reshape(-1, 2), [twin]).reshape(points.shape[:2])
        clear = (gaps > APART * self._radius) & (sample(self._flesh, points) > 0)
        return float(clear.mean(axis=1) @ bone_lengths(leg)) / self._size

    def trace(self, kept: Points, twin: Points, *, with_foot: bool = True) -> Points | None:
        """Return the leg that goes on from the `kept` joints to cover what its twin leaves bare.

        It is a beam search. The twin's foot may be astray, and claims nothing unless `with_foot`.
        """
        bare = np.zeros(self._flesh.shape, np.float32)
        bare[self._flesh] = self._bareness([twin if with_foot else twin[:-1]])
        gains = cv2.GaussianBlur(bare, (0, 0), 0.8 * self._radius)
        gains *= BARE * 2 * self._radius / self._size**2  # for each px of bone
        legs, costs = kept[None], np.zeros(1)
        for bone, length in enumerate(self._expected[len(kept) - 1 :], len(kept) - 1):
            ends = legs[:, -1, None] + length * np.column_stack([STEPS.real, STEPS.imag])
            rows, steps = np.nonzero(sample(self._scene.figure.inside, ends))
            if not len(rows):
                return None
            ends, reach = ends[rows, steps], length * np.abs(STEPS[steps])
            costs = costs[rows] + self._unequal(reach, length, 0)
            costs += self._end_costs(bone, legs[rows, max(bone - 1, 0)], legs[rows, -1], ends)
            tried = np.argsort(costs - reach * sample(gains, ends), kind="stable")[:TRIED]
            legs, costs = np.hstack([legs[rows[tried]], ends[tried, None]]), costs[tried]
            starts, ends = legs[:, -2], legs[:, -1]
            costs += self._air(starts, ends)
            costs -= reach[tried] * sample(gains, _between(starts, ends)).mean(axis=-1)
            if bone == len(self._expected) - 1:
                left = self._loose_tips(twin[-1:]) if with_foot else LOOSE_TIP
                costs += np.minimum(self._loose_tips(ends), left).sum(axis=1)
                costs += with_foot * self._on_foot(legs, twin)
            order = np.argsort(costs, kind="stable")
            firsts = np.unique(np.rint(ends[order] / 2) @ (1, 1j), return_index=True)[1]
            best = order[np.sort(firsts)[:BEAM]]  # only the best way to each place
            legs, costs = legs[best], costs[best]
        return legs[0]

    def _end_costs(self, bone: int, before: Floats, starts: Floats, ends: Floats) -> Floats:
        """A bone ends where the model sees its joint, and turns from the last as a hinge can."""
        scene, segment = self._scene, self._chain.segments[bone]
        costs = -MAPS * np.log(FLOOR + scene.maps.pair_support(self._chain.joints[bone + 1], ends))
        depths = sample(scene.figure.depth, ends) / self._radius
        if segment is self._chain.segments[-1]:  # a toe is at the outline
            costs += np.clip(depths - 0.7, 0, 2)
        else:
            costs += OFF_CENTRE * np.maximum(1 - depths, 0)
        if not bone:
            return costs
        above, own = starts - before, ends - starts
        turns = scene.forward * np.arctan2(cross(own, above), (own * above).sum(axis=-1))
        if segment.bend:
            bends = segment.bend * turns
            past = np.maximum(-0.3 - bends, bends - np.radians(segment.most - 25))
        else:
            past = np.abs(turns) - np.radians(max(segment.limits) - 40)
        return costs + OVERBENT * np.maximum(past, 0)

    def _air(self, starts: Points, ends: Points) -> Floats:
        air = sample(self._scene.figure.clearance, _between(starts, ends)) / (0.02 * self._size)
        return AIR * np.minimum(air, 1.5).mean(axis=-1)

    def _unequal(self, ones: Floats, others: Floats | float, leeway: float) -> Floats:
        misfit = np.abs(np.log((ones + SLACK * self._size) / (others + SLACK * self._size)))
        return UNEQUAL * np.maximum(misfit - leeway, 0) ** 2

    def _bareness(self, legs: Sequence[Points]) -> Floats:
        return np.clip(distances_from(self._pixels, legs) / self._radius - 0.6, 0, 1)

    def _loose_tips(self, toes: Points) -> Floats:
        """Return what each tip of the outline would cost with each toe alone: (toes, tips)."""
        gaps = np.linalg.norm(toes[:, None] - self._tips, axis=-1) / self._radius
        return LOOSE_TIP * np.clip(gaps / 2 - 0.5, 0, 1)

    def _on_foot(self, legs: Floats, twin: Points) -> Floats:
        gaps = segment_distances(_between(legs[:, -2], legs[:, -1]), *twin[-2:])[0].min(axis=1)
        return SHARED_FOOT * np.maximum(1 - gaps / (1.2 * self._radius), 0)


def _slender_part(figure: Stencil) -> Mask:
    """Return the figure less its bulk: a morphological top-hat."""
    bulk = min(BULK * figure.size, 0.7 * figure.radius)
    return figure.inside & (distances(figure.depth < bulk) > bulk + 1.5)


def _flesh_of(scene: Scene, legs: Sequence[Points], rest: Joints) -> Mask:
    """Return the slender pixels that are nearer to these legs than to any other limb."""
    flesh = _slender_part(scene.figure)
    others = [chain for chain in scene.plan.chains.values() if chain.role != "trunk"]
    lines = [np.array([rest[name] for name in chain.joints if name in rest]) for chain in others]
    if lines := [line for line in lines if len(line) > 1]:
        pixels = points_of(flesh)
        flesh[flesh.copy()] = distances_from(pixels, legs) < distances_from(pixels, lines)
    return flesh


def _between(starts: Floats, ends: Floats) -> Floats:
    return starts[..., None, :] + ALONG[:, None] * (ends - starts)[..., None, :]


def distances_from(points: Points, lines: Sequence[Points]) -> Floats:
    """Return each point's distance from the nearest of some lines."""
    starts, ends = np.array([bone for line in lines for bone in pairwise(line)]).swapaxes(0, 1)
    return segment_distances(points[:, None], starts, ends)[0].min(axis=1)
