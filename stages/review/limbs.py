"""Checks of each slot's shape, for limbs that are doubled, broken, missing or left on the trunk.

The setup pose hides all of these, and any clip shows them.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from ..geometry.arrays import Floats, Mask
from ..geometry.distance import distance_to
from ..geometry.rasters import pixels_at
from ..model.chains import Chain
from ..model.plan import TRUNK_LAYER
from .findings import Finding, largest_patch, points_of
from .rest import Rest

_LIMBLIKE = 0.45  # of the trunk's greatest thickness: what is thinner could be a limb
_NEAR = 0.02  # of the height: a straight bone cuts the corner of a curved limb by this much
_ABOVE_FOOT = 0.8  # of a leg's reach from the body
_SMOOTHING = 4  # px along a leg
_SHANK = (0.55, 0.95)  # the part of a leg's reach from the body over which its width is taken


def limb_faults(rest: Rest) -> Iterator[Finding]:
    """Yield a size for each check of each limb, whether or not it is past its limit."""
    legs = rest.limbs("leg")
    reaches = {leg: _reach(rest, leg) for leg in legs}
    for leg, reach in reaches.items():
        yield from _branch(rest, leg, reach)
        yield from _hole(rest, leg)
        if len(legs) > 2:  # on two legs, the feet are too long and wide for this check
            yield from _knob(rest, leg, reach)
    for limb in rest.limbs("leg", "arm"):
        yield from _gap(rest, limb)
    yield from _mismatches(rest, {leg: each for leg, each in reaches.items() if each.max() > 0})
    yield from _lumps(rest, legs)
    if rest.plan.with_role("leg"):
        yield from _stumps(rest)


def _finding(rest: Rest, kind: str, px: float, part: str, pixels: Mask) -> Finding:
    return Finding(kind, px / rest.tall, part, rest.setup, points_of(rest.shot, pixels))


def _reach(rest: Rest, leg: Chain) -> Floats:
    """Return the geodesic distance of each of a leg's pixels from the trunk, and 0 elsewhere."""
    own = rest.shot.slots[leg.name]
    x, y, width, height = cv2.boundingRect(own.view(np.uint8))
    box = np.s_[y : y + height, x : x + width]
    away = distance_to(rest.trunk)[box]
    reach = np.zeros(own.shape)
    left = own[box] & (away > away[own[box]].min() + 2)
    front, steps = own[box] & ~left, 0
    # Steps to 4 and to 8 neighbours in turn make the front an octagon, which is round enough.
    kernels = [
        cv2.getStructuringElement(kind, (3, 3)) for kind in (cv2.MORPH_CROSS, cv2.MORPH_RECT)
    ]
    done = front.astype(np.uint8)
    while front.any() or (left & (cv2.dilate(done, kernels[1]) > 0)).any():
        steps += 1
        front = left & (cv2.dilate(done, kernels[steps % 2]) > 0)
        reach[box][front], done[front], left[front] = steps, 1, False
    return reach


def _branch(rest: Rest, leg: Chain, reach: Floats) -> Iterator[Finding]:
    """Find the longest side branch: a second foot, a tail's tip, a shard of another leg.

    Its length is the persistence of the second highest maximum of the distance from the trunk.
    """
    longest, pixels = 0.0, None
    for level in range(1, int(reach.max()), 2):
        beyond = reach > level
        count, labels = cv2.connectedComponents(beyond.view(np.uint8))
        if count > 2:
            ends = np.zeros(count)
            np.maximum.at(ends, labels[beyond], reach[beyond])
            second = np.argsort(ends, kind="stable")[-2]
            # A fork at the very top is the trunk's outline crossing the thigh.
            length = ends[second] - level if ends[second] > 0.25 * reach.max() else 0
            if length > longest:
                longest, pixels = length, labels == second
    if pixels is not None:
        yield _finding(rest, "branch", longest, leg.name, pixels)


def _hole(rest: Rest, leg: Chain) -> Iterator[Finding]:
    """Find the longest hole, as between two legs that meet at both ends."""
    own = rest.shot.slots[leg.name]
    _, labels = cv2.connectedComponents((~own).view(np.uint8), connectivity=4)
    holes = ~own & (labels != labels[0, 0]) & ~rest.trunk
    if holes.any():
        length = np.hypot(*np.ptp(np.argwhere(largest_patch(holes)), axis=0))
        yield _finding(rest, "hole", length, leg.name, holes)


def _knob(rest: Rest, leg: Chain, reach: Floats) -> Iterator[Finding]:
    """Find where a leg widens again on its way down, above the foot: a scrap of another part."""
    if reach.max() >= 2 * _SMOOTHING:
        counts = np.bincount(reach[reach > 0].astype(int))[1:]
        widths = np.convolve(counts, np.ones(_SMOOTHING), "valid")
        widths = widths[: int(_ABOVE_FOOT * len(widths))]
        swelling = widths / np.maximum(np.minimum.accumulate(widths), _SMOOTHING)
        level = swelling.argmax()
        points = points_of(rest.shot, (reach > level) & (reach <= level + _SMOOTHING))
        yield Finding("knob", float(swelling[level]), leg.name, rest.setup, points)


def _gap(rest: Rest, limb: Chain) -> Iterator[Finding]:
    """Find how much of a limb's bones has nothing drawn on it, by the limb or by the trunk."""
    line = rest.along(limb)
    away = distance_to(rest.shot.slots[limb.name] | rest.trunk)
    bare = ~pixels_at(away <= _NEAR * rest.tall, line).astype(bool)
    if bare.any():
        length = np.hypot(*np.gradient(line, axis=0).T)[bare].sum()
        points = rest.shot.in_view(np.roll(line[bare], -(bare.sum() // 2), axis=0))
        yield Finding("gap", length / rest.tall, limb.name, rest.setup, points)


def _mismatches(rest: Rest, reaches: dict[Chain, Floats]) -> Iterator[Finding]:
    """Compare each leg's width with the thinnest leg's, and its length with its twin's."""
    shanks, widths = {}, {}
    for leg, reach in reaches.items():
        first, last = np.multiply(_SHANK, reach.max())
        shanks[leg] = (reach >= first) & (reach <= np.ceil(last))
        widths[leg] = 2 * np.percentile(_ridge(rest.shot.slots[leg.name], reach, shanks[leg]), 50)
    lengths = {leg.name: np.hypot(*np.diff(rest.along(leg), axis=0).T).sum() for leg in reaches}
    for leg, shank in shanks.items():
        points, thinnest = points_of(rest.shot, shank), min(widths, key=widths.__getitem__)
        ratio = widths[leg] / widths[thinnest]
        yield Finding("thick", ratio, leg.name, rest.setup, points, thinnest.name)
        if leg.twin in lengths:
            ratio = lengths[leg.twin] / lengths[leg.name]
            yield Finding("short", ratio, leg.name, rest.setup, points, leg.twin)


def _ridge(own: Mask, reach: Floats, shank: Mask) -> Floats:
    """Return the radius of the widest inscribed disc at each distance along a shank."""
    radii = np.zeros(int(reach.max()) + 1)
    np.maximum.at(radii, reach[shank].astype(int), distance_to(~own)[shank])
    return radii[radii > 0]


def _lumps(rest: Rest, legs: list[Chain]) -> Iterator[Finding]:
    """Compare how far each leg's lower half strays from its bones with the median leg's."""
    strays = {}
    for leg in legs:
        line, spots = rest.along(leg), np.argwhere(rest.shot.slots[leg.name])[:, ::-1]
        gaps = np.hypot(*(spots.T[:, :, None] - line.T[:, None]))
        lower = gaps.argmin(axis=1) >= _SHANK[0] * len(line)
        if lower.any():
            away = gaps.min(axis=1)[lower]
            stray = max(float(np.percentile(away, 98)), 1)
            strays[leg.name] = stray, spots[lower][np.argsort(-away, kind="stable")[:20]]
    for name, (stray, furthest) in strays.items():
        ratio = stray / float(np.median([each for each, _ in strays.values()]))
        yield Finding("lump", ratio, name, rest.setup, rest.shot.in_view(furthest))


def _stumps(rest: Rest) -> Iterator[Finding]:
    """Find thin parts that hang from the trunk's slot with no bone of that slot in them."""
    trunk, depth = rest.trunk, distance_to(~rest.trunk)
    radius = _LIMBLIKE * depth.max()
    beyond = distance_to(depth >= radius) - radius
    spine = rest.along(rest.plan.trunk)
    others = [c for c in rest.bones if c != rest.plan.trunk and c.role != "leg"]
    count, labels = cv2.connectedComponents((trunk & (beyond > 2)).view(np.uint8))
    for label in range(1, count):
        pixels = labels == label
        spots, lengths = np.argwhere(pixels)[:, ::-1], beyond[pixels]
        root, tip = spots[lengths.argmin()], spots[lengths.argmax()]
        hangs = tip[1] > max(spine[:, 1].max(), root[1])
        # A beard, a tusk or a trunk belongs to the head, and a tail may have no slot.
        owned = _nearest(rest, tip) in others or _nearest(rest, root).role == "head"
        if hangs and not owned:
            yield _finding(rest, "stump", float(lengths.max()), TRUNK_LAYER, pixels)


def _nearest(rest: Rest, pixel: np.ndarray) -> Chain:
    return min(rest.bones, key=lambda chain: np.hypot(*(rest.along(chain) - pixel).T).min())
