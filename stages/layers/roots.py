"""Where legs leave the trunk and each other: what may change there, and the shapes made fair."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.spatial import KDTree

from ..geometry.arrays import Floats, Mask
from ..geometry.distance import distance_to
from ..geometry.easing import lerp
from ..geometry.rasters import crop
from .easel import Easel
from .fairing import Draft, fair
from .limbs import Limb
from .regions import (
    Field,
    Labels,
    blurred,
    box_round,
    closed,
    discs,
    grown,
    local_mean,
    nearest,
    opened,
    sample,
    shrunk,
    union,
)
from .ribbon import ALONG, length_of, tapered

# In a leg's radius there.
_SMOOTHING = 0.7
_LOOSE, _LOOSE_AT_AN_EDGE = 1.0, 0.1  # how far a boundary may move
# In the trunk's radius.
_TRUNK_SMOOTHING = 0.25
_PEELING = 0.4
_IN_LINE = 0.66  # of what is round a point of the outline is solid; more is a hollow
_HIDDEN_TAPER = 0.2  # px of radius to a px of length
_FOOT = 0.85  # of a leg's length
_ALIKE = 0.6  # the cosine between two feet
_COVERED = 0.4  # of a far foot
_PLAIN_CONTRAST = 2.0  # in the easel's tones


def fair_roots(
    easel: Easel,
    labels: Labels,
    wholes: Sequence[Mask],
    trunk: int,
    legs: Mapping[int, Limb],
    fixed: Mask,
) -> list[Mask]:
    """Return the layers' whole shapes, back to front, with the trunk's and these legs' smoothed.

    A `fixed` pixel goes on showing the layer that it does.
    """
    radii = {index: leg.ribbon.radius_field(easel.shape) for index, leg in legs.items()}
    ours = np.isin(labels, [trunk, *legs])
    loose = union(easel.shape, (_loose(easel, labels, i, ours, radii[i]) for i in legs))
    body = wholes[trunk]
    depth = distance_to(~body)
    radius = max(float(depth.max()), 1)
    # Deep over the trunk a near leg's edge fades out, so it stays where it was found.
    loose &= ours & ~fixed & (depth < _TRUNK_SMOOTHING * radius)

    def draft(index: int, scale: Field, core: Mask, bounds: Mask) -> Draft:
        seen = labels == index
        room = seen | (bounds & (loose | (labels > index)))
        kept = (seen & ~loose) | (core & room)
        return Draft((wholes[index] & room) | kept, kept, room, scale.clip(1.5))

    scale = np.full(easel.shape, _TRUNK_SMOOTHING * radius, np.float32)
    drafts = {trunk: draft(trunk, scale, fixed & body, body | (grown(body, 2) & (labels < trunk)))}
    for index, leg in legs.items():
        centres, fitted = leg.ribbon.centres, _fitted_radii(leg, wholes[index])
        # The flow would wear down a near thigh, and a far leg's round ends.
        rows = np.r_[: len(centres)] if leg.depth > 0 else np.r_[:6, -6:0]
        core = discs(easel.shape, centres[rows], fitted[rows] - 0.5) & wholes[index]
        bounds = easel.solid if leg.depth > 0 else _slim(easel, leg, fitted, labels == index, body)
        foot = _twins_foot(leg, legs, wholes) & (labels > index)
        bounds = bounds | grown(foot, leg.slender)
        drafts[index] = draft(index, _SMOOTHING * radii[index], core | foot, bounds)

    faired = list(wholes)
    for index, shape in zip(drafts, fair(list(drafts.values()), ours), strict=True):
        faired[index] = shape
    hidden = union(easel.shape, faired[trunk:])
    faired[trunk] = _peeled_off(easel, faired[trunk], hidden, _PEELING * radius)
    return faired


def _peeled_off(easel: Easel, trunk: Mask, room: Mask, radius: float) -> Mask:
    """Return the trunk curving away, unseen, where a leg carries its outline on, as at a rump."""
    centres = shrunk(room, radius)
    corners = trunk & grown(room & ~trunk, 1.5) & (easel.inside < 2) & grown(centres, radius + 2)
    corners &= blurred(easel.solid, radius / 2) < _IN_LINE
    if not corners.any():
        return trunk
    rows, columns = nearest(centres)
    places = np.column_stack([columns[corners], rows[corners]]).astype(float)
    rounds = discs(easel.shape, places, np.full(len(places), radius + 1))
    return trunk | (closed(trunk | rounds, 4 * radius) & room & grown(rounds, 2 * radius))


def _loose(easel: Easel, labels: Labels, index: int, ours: Mask, radii: Field) -> Mask:
    """Return the band along a leg's boundary with others, narrow where the picture has an edge."""
    own, others = labels == index, ours & (labels != index)
    boundary = own & grown(others, 1)
    if not boundary.any():
        return boundary
    box, band = box_round(boundary, int(_LOOSE * radii.max()) + 8), np.zeros_like(own)
    one, other = (local_mean(easel.tones[box], side[box], 2.5, 1e-4) for side in (own, others))
    contrast = np.square(one - other).sum(axis=-1)[nearest(boundary[box])]
    plain = contrast**2 / (contrast**2 + _PLAIN_CONTRAST**4)
    band[box] = distance_to(boundary[box]) < radii[box] * lerp(_LOOSE, _LOOSE_AT_AN_EDGE, plain) + 1
    return band


def _twins_foot(leg: Limb, legs: Mapping[int, Limb], wholes: Sequence[Mask]) -> Mask:
    """Return the shape of the nearer twin's foot, on the end of a leg whose own it hides."""
    found = np.zeros_like(wholes[0])
    for index, twin in legs.items():
        if twin.name == leg.chain.plan.twin and twin.depth > leg.depth:
            own, other = (each.ribbon.centres[ALONG > _FOOT] for each in (leg, twin))
            if (own[-1] - own[0]) @ (other[-1] - other[0]) < _ALIKE * length_of(own) * length_of(
                other
            ):
                continue
            reach = np.full(len(other), 1.5 * twin.slender)
            foot = wholes[index] & discs(found.shape, other, reach)
            x, y = np.rint(other.mean(axis=0) - own.mean(axis=0)).astype(int).tolist()
            moved = crop(foot, x, y, *found.shape[::-1])
            if (moved & wholes[index]).sum() > _COVERED * moved.sum():
                found = opened(moved & wholes[index], 0.4 * twin.slender)
    return found


def _fitted_radii(leg: Limb, whole: Mask) -> Floats:
    """Return the ribbon's radii, less where a notch in the outline cuts into it."""
    inside = sample(distance_to(~whole), leg.ribbon.centres)
    return np.minimum(1.1 * leg.ribbon.radii, inside).clip(0.8 * leg.slender)


def _slim(easel: Easel, leg: Limb, radii: Floats, seen: Mask, trunk: Mask) -> Mask:
    """Return the most that a leg behind the trunk may be: it widens slowly from what is seen."""
    centres = leg.ribbon.centres
    if (clear := (leg.region | seen) & ~trunk).any():
        thickest = float(distance_to(~clear).max())
        radii = np.minimum(radii, thickest + _HIDDEN_TAPER * sample(distance_to(clear), centres))
    core = discs(seen.shape, centres, tapered(radii, length_of(centres), _HIDDEN_TAPER))
    near = grown(closed(seen | core, 4 * leg.slender) & grown(seen | core, leg.slender / 2), 2)
    # It does not reach round a gap, such as that between two legs.
    points = np.argwhere(near)[:, ::-1].astype(float)
    middles = centres[KDTree(centres).query(points)[1]]
    rays = lerp(points[:, None], middles[:, None], np.linspace(0, 1, 12)[:, None])
    near[near] = sample(easel.inside, rays.swapaxes(0, 1)).min(axis=0) > 0
    return near
