"""Which branch of a right-facing quadruped carries the head, and where on it the nose is.

Lengths are in trunk radii, and y runs down.
"""

from functools import lru_cache

import cv2
import numpy as np

from ..geometry.arrays import Floats, Points
from .axis import Axis, Branch, Route, unit
from .cues import Cues, weigh
from .figure import Figure, nearest, points_of

SKULL = 0.22  # a route thinner than this has passed the skull
HEAD_SPAN = 1.5  # the nose is looked for this far around the skull


def find_head(axis: Axis) -> Route:
    merits = weigh("head", head_cues(axis))
    places, cues = nose_cues(axis, axis.branches[int(np.argmax(merits))])
    odds = weigh("nose", cues)
    likely = np.argsort(-odds, kind="stable")[:80]
    places, chances = places[likely], np.exp(odds[likely] - odds.max())
    # Prefer a place with likely neighbours to one that is a little likelier, but alone.
    gaps = np.linalg.norm(places[:, None] - places, axis=2) / axis.figure.radius
    nose = places[np.argmax(np.maximum(1 - gaps / 0.7, 0) @ chances * chances**0.3)]
    return _with_trunk(axis, _to_tip(axis, axis.route_to(nose)))


def _to_tip(axis: Axis, head: Route) -> Route:
    """Carry a nose that is just short of the end of the muzzle on to it."""
    figure, radius = axis.figure, axis.figure.radius
    offsets = figure.pixels - head.tip
    onward = offsets @ unit(head.tip - head.inset(0.7 * radius))
    gaps = np.linalg.norm(offsets, axis=1)
    best = np.argmax(np.where(gaps < 0.45 * radius, onward - 0.3 * gaps, -np.inf))
    return axis.route_to(figure.pixels[best]) if gaps[best] < 0.38 * radius else head


def _with_trunk(axis: Axis, head: Route) -> Route:
    """Follow a muzzle that goes on down, long and of even thickness, to its tip."""
    radius = axis.figure.radius
    for branch in axis.branches:
        rest = branch.part(nearest(branch.points, head.tip))
        joined = head.length - head.along[head.fork(branch)] < 0.8 * radius
        if (
            joined
            and rest.tip[1] - head.tip[1] > 0.6 * radius
            and 0.08 < np.median(rest.radii) / radius < 0.2
        ):
            return branch
    return head


@lru_cache(maxsize=2)  # facing asks again, for a figure and its mirror image
def head_cues(axis: Axis) -> Cues:
    spots = dark_spots(axis.figure)[axis.figure.inside]
    rows = [_branch_cues(axis, branch, spots) for branch in axis.branches]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def _branch_cues(axis: Axis, branch: Branch, spots: Floats) -> dict[str, float]:
    """Judge a branch by its thick part: one that ends in a horn carries the head as well."""
    figure, radius = axis.figure, axis.figure.radius
    ground, front = figure.pixels[-1, 1], figure.pixels[:, 0].max()
    stature = max(ground - axis.root[1], radius)
    last = branch.gate(SKULL * radius)
    skull, neck = branch.points[last], branch.points[branch.gate(0.45 * radius)]
    rise = (axis.root[1] - skull[1]) / radius
    others = [other for other in axis.branches if other is not branch]
    standing = [
        other.at((other.along[other.gate(0.5 * radius)] + other.length) / 2)[0]
        for other in others
        if ground - other.tip[1] < 0.35 * stature and other.fork(branch) < last - 0.3 * radius
    ]
    foremost = max(standing, default=axis.root[0])
    thick = branch.part(0, last + 1)
    end = thick.part(thick.index(thick.length - 0.7 * radius))
    outer = thick.part(thick.narrows(0.6 * radius))
    # An ear's route leaves the head early, while the muzzle's stays thick for longer.
    outreach = [
        other.along[other.gate(SKULL * radius)] - thick.length
        for other in others
        if thick.length - branch.along[branch.fork(other)] < 0.5 * radius
    ]
    above = figure.pixels[np.abs(figure.pixels[:, 0] - skull[0]) < 1, 1].min()
    return {
        "skull_is_foremost": max((skull[0] - front) / radius, -2.5),
        "neck_is_foremost": max((neck[0] - front) / radius, -3.0),
        "skull_is_ahead": np.clip((skull[0] - axis.root[0]) / radius, -1, 1),
        "skull_overhangs_legs": np.clip((skull[0] - foremost) / radius, -0.5, 1.5),
        "neck_overhangs_legs": np.clip((neck[0] - foremost) / radius, -0.5, 1.2),
        "raised": np.clip(rise, 0, 2),
        "lowered": np.clip(-rise * radius / stature, 0, 1),
        "under_the_body": np.clip((skull[1] - above) / radius - 1, 0, 1),
        "neck_raised": np.clip((axis.root[1] - neck[1]) / radius, -1, 1.5),
        "blunt": min(end.radii.mean() / radius, 0.42) / 0.15,
        "long_neck": min(outer.length / radius, 1.5),
        "knob": min((outer.radii - np.minimum.accumulate(outer.radii)).max() / radius, 0.1) / 0.1,
        "nods": np.clip((skull[1] - thick.points[:, 1].min()) / radius, 0, 0.5) * 2 * (rise > 0),
        "dark_nose": 2 * spots[np.linalg.norm(figure.pixels - skull, axis=1) < 0.45 * radius].max(),
        "outreached": np.clip(max(outreach, default=0) / radius, 0, 0.8) / 0.8,
        "runs_on_down": np.clip((branch.tip[1] - skull[1]) / radius - 0.4, 0, 0.8) / 0.8,
    }


def nose_cues(axis: Axis, carrier: Route) -> tuple[Points, Cues]:
    """Return the places that the nose may be: on the head's outline, and inside it."""
    figure, radius = axis.figure, axis.figure.radius
    last = carrier.index(carrier.along[carrier.gate(SKULL * radius)] - 0.4 * radius)
    skull = carrier.points[last]
    spots = dark_spots(figure)
    peaks = (spots == cv2.dilate(spots, np.ones((5, 5)))) & (spots > 0.1)
    peaks[::4, ::4] = True
    places = points_of(figure.inside & ((figure.depth < 1.1) | peaks))
    places = places[np.linalg.norm(places - skull, axis=1) < HEAD_SPAN * radius]
    tips = [b.tip for b in axis.branches if b.fork(carrier) >= last - 0.3 * radius]
    places = np.vstack([places, *tips, carrier.tip])
    columns, rows = places.astype(int).T
    forward, down = np.clip((places - skull) / radius, -1.5, 1.5).T
    heading = skull - carrier.at(carrier.along[last] - 1.2 * radius)
    heading /= max(float(np.hypot(*heading)), 1)
    around, wide = (_fullness(figure, size)[rows, columns] for size in (0.2, 0.45))
    interior = figure.depth[rows, columns] > 0.12 * radius
    turned, brow = _turned(figure, skull)
    aside, under = ((places - brow) / radius).T
    # An ear sticks out level with the brow, so it has a whole face below it.
    face = points_of(figure.depth > 0.15 * radius)[::7]
    face = face[np.linalg.norm(face - skull, axis=1) < 2 * radius]
    across, lower = np.moveaxis(face - places[:, None], -1, 0) / radius
    face_below = np.where((np.abs(across) < 0.85) & (lower < 0.8), lower, 0).max(axis=1, initial=0)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(0.27 * radius) + 1,) * 2)
    girth = cv2.dilate(figure.depth, disc)[rows, columns] / radius
    return places, {
        "face_below": face_below * 2 * ~interior,
        "ear": face_below * 2 * np.clip((0.26 - girth) / 0.1, 0, 1),
        "forward": forward * (1 - turned),
        "up": np.maximum(-down, 0),
        "down": np.maximum(down, 0),
        "onward": forward * heading[0] + down * heading[1],
        "nodding": down * heading[0] - forward * heading[1],
        "distance": np.hypot(forward, down),
        "slender": np.maximum(0.2 - around, 0) * 10,
        "full": np.clip(around, 0.2, 0.55) * 10,
        "bulky": np.minimum(wide, 0.55) * 10,
        "interior": interior,
        "off_centre": turned * np.minimum(np.abs(aside), 0.8) * 2,
        "off_chin": turned * np.minimum(np.abs(under - 0.8), 0.8) * 2,
        "dark_spot": cv2.dilate(spots, np.ones((5, 5)))[rows, columns] * (around > 0.3),
        "interior_dark_spot": interior * spots[rows, columns],
    }


def _turned(figure: Figure, skull: Floats) -> tuple[float, Floats]:
    """Return how surely the head looks at the camera, from 0 to 1, and the top of its middle.

    Such a head has an ear on each side, so its upper part is wide and is its own mirror image.
    """
    radius = figure.radius
    above, brow, chin, core, half = (round(each * radius) for each in (0.3, 0.4, 0.85, 0.2, 1.1))
    margin = round(3 * radius) + 2
    padded = np.pad(figure.inside, margin)
    x, y = np.rint(skull).astype(int) + margin
    best, where = 0.0, skull
    for middle in range(x - round(0.7 * radius), x + round(0.4 * radius) + 1):
        top = np.flatnonzero(~padded[: y + 1, middle])[-1]
        if not 0 < y - top < radius:
            continue
        rows = padded[top - above : top + chin + 1]
        ahead, behind = (
            rows[:, middle + core : middle + half],
            rows[:, middle - core : middle - half : -1],
        )
        wide_at_top = ahead[: above + brow].any(axis=0).sum() > 0.7 * ahead.any(axis=0).sum()
        overlap = (ahead & behind).sum() / max((ahead | behind).sum(), 1)
        # A straight back is its own mirror image too, and fills the window.
        if wide_at_top and behind.mean() < 0.6 and overlap > best:
            best, where = overlap, np.array([middle, top]) - margin
    return float(np.clip((best - 0.55) / 0.2, 0, 1)), where


def dark_spots(figure: Figure, zoom: float = 1) -> Floats:
    """Return how much darker than its surroundings each nose-sized spot is, from 0 to 1."""
    wide, close = (
        figure.blurred(figure.colours[..., 0], max(zoom * size * figure.radius, 0.5))
        for size in (0.22, 0.06)
    )
    return np.clip((wide - close) / (wide + 10) * 2, 0, 1) * figure.inside


def _fullness(figure: Figure, size: float) -> Floats:
    """Return the share of each pixel's surroundings that is inside: half at a straight edge."""
    sigma = max(size * figure.radius, 0.5)
    inside = figure.inside.astype(np.float32)
    return cv2.GaussianBlur(inside, (0, 0), sigma, borderType=cv2.BORDER_CONSTANT)
