"""A limb's two edges, traced along its bones by dynamic programming.

The picture is sampled in rows across the limb. A state is a pair of edges in one row. Pairs are
drawn to the outline and to the picture's edges, and their width changes slowly.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import KDTree

from ..geometry.arrays import Floats, Indices, Mask, Points
from ..geometry.easing import smoothstep
from .easel import Easel
from .regions import Field, discs, nearest, sample

ROWS = 64
ALONG = np.linspace(0, 1, ROWS)  # each row's share of the way from the top to the tip
_ACROSS = np.linspace(-3, 3, 49)  # in expected radii
_SIDE = 33  # of those offsets, from its own end, are open to each edge
_STEP = _ACROSS[1] - _ACROSS[0]
# Costs in a row. An edge on the outline earns 1.
_PICTURE_EDGE = 0.7
_TOO_WIDE, _TOO_NARROW = 2.4, 1.6  # of the squared log ratio to the expected width
_OFF_CENTRE = 0.45  # of the squared offset in radii
_WANTED = 2.0  # earned by an expected width of wanted pixels
_GAP = 2.5  # for each sample of background between the edges
_BENDING = 3.0  # of an edge's squared slope
_STEEPEST = 0.36  # px of radius to a px of length


@dataclass(frozen=True, eq=False)
class Ribbon:
    """A limb as a union of discs, one for each row. `k` is ROWS."""

    centres: Points  # (k, 2)
    radii: Floats  # (k,)
    normals: Points  # (k, 2)
    strengths: Floats  # (k, 2) how plainly the picture shows each edge, from 0 to 1

    @property
    def edges(self) -> Floats:
        """(k, 2, 2): each row's two edge points."""
        across = self.radii[:, None] * self.normals
        return np.stack([self.centres - across, self.centres + across], axis=1)

    def region(self, shape: tuple[int, ...], start: float = 0, spare: float = 0) -> Mask:
        """Return what it covers from a share of its length on, with radii greater by a share."""
        rows = np.linspace(start, 1, 4 * ROWS)
        centres = np.column_stack([np.interp(rows, ALONG, axis) for axis in self.centres.T])
        return discs(shape, centres, (1 + spare) * np.interp(rows, ALONG, self.radii))

    def radius_field(self, shape: tuple[int, ...]) -> Field:
        """Return the radius of the nearest row at each pixel."""
        columns, rows = np.rint(self.centres).astype(int).clip(0, np.subtract(shape[1::-1], 1)).T
        radii = np.zeros(shape[:2], np.float32)
        radii[rows, columns] = self.radii
        return radii[nearest(radii > 0)]


def midline(joints: Points) -> tuple[Points, Points]:
    """Return evenly spaced points along the bones with rounded corners, and their normals."""
    lengths = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(joints, axis=0).T))])
    points = np.column_stack([np.interp(ALONG * lengths[-1], lengths, axis) for axis in joints.T])
    tangents = gaussian_filter1d(np.gradient(points, axis=0), ROWS / 16, axis=0, mode="nearest")
    tangents /= np.maximum(np.hypot(*tangents.T), 1e-9)[:, None]
    return points, tangents[:, ::-1] * (-1, 1)


def length_of(joints: Points) -> float:
    return max(float(np.hypot(*np.diff(joints, axis=0).T).sum()), 1.0)


def tapered(radii: Floats, length: float, slope: float) -> Floats:
    """Return radii that grow no faster than a slope on the way from mid-limb up to the top."""
    rise = slope * length * ALONG
    upper = np.where(ALONG < 0.7, radii + rise, np.inf)
    return np.minimum(np.minimum.accumulate(upper[::-1])[::-1] - rise, radii)


def girths(easel: Easel, joints: Points, body: Field, twin: Points | None) -> Floats:
    """Return the radius of the greatest disc inside the outline that holds each row's middle.

    It is infinite where that disc is the body's. `body` is the distance to the body's bones.
    A disc that also holds the `twin`'s bones is shared with it.
    """
    points, normals = midline(joints)
    offsets = np.linspace(-0.4, 0.4, 101) * length_of(joints)
    places = points[:, None] + offsets[:, None] * normals[:, None]
    inside = sample(easel.inside, places)
    radii = np.where(inside + 0.02 * length_of(joints) >= np.abs(offsets), inside, 0)
    best = np.arange(ROWS), radii.argmax(axis=1)
    own = (radii[best] > 0) & (sample(body, places[best]) > 1.3 * radii[best])
    girth = radii[best]
    if twin is not None:
        bones = KDTree(midline(twin)[0])
        shared = bones.query(places[best])[0] < girth
        girth = girth - shared * np.minimum(bones.query(points)[0] / 2, girth / 2)
    return np.where(own, girth, np.inf)


def trace_ribbon(
    easel: Easel,
    joints: Points,
    expected: Floats,
    *,
    snug: bool = False,
    rivals: Sequence[Points] = (),
    wanted: Mask | None = None,
) -> Ribbon:
    """Return the cheapest ribbon round the bones. `expected` is each row's radius: (k,), px.

    A `snug` ribbon will not widen much to reach the outline, where a second limb may lie.
    `rivals` are other limbs' joints: the outline that is nearer to their bones is theirs.
    It earns by covering `wanted` pixels.
    """
    points, normals = midline(joints)
    places = points[:, None] + (expected[:, None] * _ACROSS)[..., None] * normals[:, None]
    step = np.maximum(_STEP * expected, 0.6)[:, None]
    inside = sample(easel.inside, places) / step
    reach = np.maximum(step, 1)[..., None] * normals[:, None]
    change = sample(easel.tones, places + reach) - sample(easel.tones, places - reach)
    contrast = np.square(change).sum(axis=-1)
    strengths = contrast / (contrast + 2.5)
    outline = np.exp(-np.square(inside))
    if rivals:
        others = KDTree(np.vstack([midline(each)[0] for each in rivals])).query(places)[0]
        lead = KDTree(points).query(places)[0] - others
        outline *= 1 - 0.85 * smoothstep(lead / expected[:, None], 0.1, 0.6)
    earned = np.maximum(outline, _PICTURE_EDGE * strengths)
    earned *= inside > -1.5
    gaps = np.cumsum((0.6 - inside).clip(0, 1), axis=1)

    lefts, rights = np.s_[:_SIDE], np.s_[-_SIDE:]
    left, right = _ACROSS[lefts, None], _ACROSS[None, rights]
    ratio = np.log(np.maximum(right - left, 1e-3) / 2)
    rooted = 1 + 8 * (1 - ALONG / 0.15).clip(0)  # the top is round, and centred on its joint
    shape = np.where(ratio > 0, _TOO_WIDE * (2.5 if snug else 1), _TOO_NARROW) * ratio**2
    shape = shape + _OFF_CENTRE * ((left + right) / 2) ** 2
    between = (np.roll(gaps, 1, axis=1)[:, None, rights] - gaps[:, lefts, None]).clip(0, 3)
    costs = rooted[:, None, None] * shape + _GAP * between
    costs -= earned[:, lefts, None] + earned[:, None, rights]
    if wanted is not None:
        covered = _WANTED * _STEP / 2 * np.cumsum(sample(wanted.astype(np.float32), places), axis=1)
        costs -= covered[:, None, rights] - covered[:, lefts, None]
    slopes = expected / (length_of(joints) / ROWS)
    pairs = _cheapest_pairs(costs, _BENDING * slopes.clip(1, 6) ** 2 / 4)
    pairs[:, 1] += len(_ACROSS) - _SIDE

    sides = gaussian_filter1d(_ACROSS[pairs], 1.2, axis=0, mode="nearest") * expected[:, None]
    centres = points + sides.mean(axis=1)[:, None] * normals
    radii = np.diff(sides, axis=1)[:, 0] / 2
    # A row that crosses the limb aslant is wider than the limb.
    radii = np.minimum(radii, np.maximum(sample(easel.inside, centres) + 1, 0.6 * radii))
    radii = tapered(radii, length_of(joints), _STEEPEST)
    return Ribbon(centres, np.maximum(radii, 1), normals, np.take_along_axis(strengths, pairs, 1))


def _cheapest_pairs(costs: Floats, stiffness: Floats) -> Indices:
    """Return the Viterbi path through (k, m, m) costs: (k, 2). Each edge pays for its own moves."""
    moves = np.square(_ACROSS[:_SIDE, None] - _ACROSS[:_SIDE]).astype(np.float32)
    totals = [costs[0].astype(np.float32)]
    for cost, stiff in zip(costs[1:], stiffness[1:].tolist(), strict=True):
        move = stiff * moves
        best = (totals[-1][:, None, :] + move[:, :, None]).min(axis=0)
        best = (best.T[:, :, None] + move[:, None, :]).min(axis=0)
        totals.append(best + cost.astype(np.float32))
    path = [np.unravel_index(totals[-1].argmin(), moves.shape)]
    for total, stiff in zip(totals[-2::-1], stiffness[:0:-1], strict=True):
        left, right = path[-1]
        arriving = total + stiff * (moves[left][:, None] + moves[right])
        path.append(np.unravel_index(arriving.argmin(), moves.shape))
    return np.array(path[::-1])
