"""The shadow that a flat cut-out would cast on the floor if it were as thick as it looks."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from rigc.raster import Layer

from ...geometry.arrays import Floats, Mask, Picture
from ...geometry.distance import distance_to
from ...geometry.easing import smoothstep
from ...layers.regions import Field, blurred
from ..camera import UP, Pinhole
from .settings import CastShadows

CELLS = 110  # to an actor's height, in the drawing of it that casts the shadow
SHEET = (16 * CELLS, 6 * CELLS)  # that drawing's size, with the ground contact at its middle
GIRTH = 0.7  # a body's thickness, over its depth in profile
PENUMBRA = 0.12  # of a part's height above the floor: its shadow's blur at `softness: 1`
# In actor heights: a sole up to the first is on the floor, and from the second is clear of it.
PLANTED, RAISED = 0.04, 0.11
SOLE = 0.012  # actor heights in the picture: the rim of shade round a planted foot
FLATTEST = 8  # the floor's foreshortening, at most, by which feet are placed on it
NEAREST = 0.05  # metres from the camera


@dataclass(frozen=True)
class FloorShadow:
    darkness: Field  # from 0 to 1
    to_space: Floats  # (3, 3) from its pixels to x, y, z


def floor_shadow(
    figure: Layer, spot: Floats, axis: Floats, height: float, shadows: CastShadows, behind: Floats
) -> FloorShadow | None:
    """Return the shadow of an actor drawn on SHEET, who stands along `axis`; None if it is blank.

    Each pixel is a rod through the body, as long as the body is thick there. Without that, light
    from the side would leave only a line. A planted foot that is drawn above the ground contact is
    further off, and its shadow starts there: `behind` is from `floor_behind`.
    """
    alpha = np.pad(figure.pixels[..., 3], 1)
    rows, columns = np.nonzero(alpha > 0.02)
    if not len(rows):
        return None
    angle, normal = math.radians(shadows.towards), np.cross(axis, UP)
    fall = shadows.length * np.array([math.cos(angle), 0, math.sin(angle)])
    along = columns + figure.x - 0.5 - SHEET[0] / 2
    levels = SHEET[1] / 2 - (np.arange(len(alpha)) + figure.y - 0.5)
    lifted = spot[1] / height * CELLS
    ground = _ground_line(alpha > 0.5, levels, lifted)[columns]
    ground *= (1 - 2 * levels[rows] / CELLS).clip(0, 1)  # the legs meet in one body
    up = (levels[rows] - ground).clip(0)
    cell = max(shadows.length, 1)  # a long shadow has larger cells, or its rods would leave gaps
    u = (along + ground * behind[0] + up * (fall @ axis)) / cell
    v = (ground * behind[1] + up * (fall @ normal)) / cell
    rim = SOLE * CELLS * abs(behind[1]) * (1 - smoothstep(up + lifted, 0, RAISED * CELLS))
    half = (np.hypot(GIRTH * _half_thickness(alpha > 0.5)[rows, columns], rim) + 0.5) / cell
    widest = min(0.6 + PENUMBRA * shadows.softness * (CELLS + lifted) / cell, CELLS / 4)
    corner = np.floor([u.min(), (v - half).min()]) - math.ceil(3 * widest) - 2
    u, v = u - corner[0], v - corner[1]
    shape = (int((v + half).max() + 3 * widest) + 4, int(u.max() + 3 * widest) + 4)
    weights = alpha[rows, columns] / cell
    cover, heights = (_rods(shape, u, v, half, weights * each) for each in (1, up + lifted))
    solid = cover.clip(0, 1)
    # The penumbra widens with the height of whatever casts it.
    far = (blurred(heights, widest) / blurred(cover, widest).clip(1e-3) / (CELLS + lifted)).clip(
        0, 1
    )
    share = np.sqrt(far)
    darkness = (1 - share) * blurred(solid, 0.6) + share * blurred(solid, widest)
    metres, origin = cell * height / CELLS, spot * [1, 0, 1] + spot[1] * fall
    steps = np.column_stack([axis, normal]) * metres
    return FloorShadow(darkness, np.column_stack([steps, origin + steps @ corner]))


def floor_behind(camera: Pinhole, spot: Floats, axis: Floats, lean: float) -> Floats:
    """Return the step on the floor, along `axis` and across it, that looks like one up an actor."""
    floor = camera.affine(spot, axis, np.cross(axis, UP))[:, :2]
    step = np.linalg.pinv(floor) @ camera.affine(spot, axis, camera.upright(lean))[:, 1]
    return step / max(float(np.hypot(*step)) / FLATTEST, 1)


def seen_from(
    shadow: FloorShadow, camera: Pinhole, cover: Field
) -> tuple[tuple[slice, slice], Field] | None:
    """Return a box of the picture, and the shadow in it less what the set hides, or None.

    `cover` is one over the depth of what hides actors, at each pixel.
    """
    to_pixels = camera.matrix @ (shadow.to_space - np.outer(camera.position, [0, 0, 1]))
    to_pixels[:2] -= 0.5 * to_pixels[2]
    rows, columns = shadow.darkness.shape
    corners = to_pixels @ [[0, columns, columns, 0], [0, 0, rows, rows], [1, 1, 1, 1]]
    if corners[2].max() < NEAREST or camera.position[1] <= NEAREST**2:
        return None
    size = np.array(cover.shape[::-1])
    start, end = np.zeros(2, int), size
    if corners[2].min() > NEAREST:
        seen = corners[:2] / corners[2]
        start, end = (each.clip(0, size).astype(int) for each in (seen.min(1), seen.max(1) + 2))
    if (end <= start).any():
        return None
    box = np.s_[start[1] : end[1], start[0] : end[0]]
    from_box = np.linalg.inv(to_pixels) @ [[1, 0, start[0]], [0, 1, start[1]], [0, 0, 1]]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    source = _prefiltered(shadow.darkness, camera, shadow.to_space)
    darkness = cv2.warpPerspective(source, from_box, (end - start).tolist(), None, flags)
    xs, ys = (np.arange(side, dtype=np.float32) for side in end - start)
    per_x, per_y, rest = from_box[2].astype(np.float32)
    darkness *= per_x * xs + (per_y * ys + rest)[:, None] > cover[box]
    return box, darkness


def darken(pixels: Picture, darkness: Field, already: Field, shade: Floats) -> None:
    """Multiply RGBA pixels towards `shade`. Shadows that overlap are no darker than the darker."""
    deeper = np.maximum(darkness, already)
    loss = np.append(1 - shade, 0).astype(np.float32)
    before, after = (1 - cv2.merge([each * part for part in loss]) for each in (already, deeper))
    pixels[:] = cv2.multiply(pixels, after / np.maximum(before, 1e-3), dtype=cv2.CV_8U)
    already[:] = deeper


def _ground_line(solid: Mask, levels: Floats, lifted: float) -> Floats:
    """Return the floor's level under each column: that of the planted soles near it, or else 0."""
    soles = np.where(solid, levels[:, None], CELLS).min(axis=0)
    planted = 1 - smoothstep(soles + lifted, PLANTED * CELLS, RAISED * CELLS)
    sums = np.array([planted**2 * soles, planted])
    near, wide = (cv2.GaussianBlur(sums, (6 * sigma + 1, 1), sigma) for sigma in (2, CELLS // 10))
    total, weight = near + 0.1 * wide
    return total / (weight + 1e-3)


def _half_thickness(solid: Mask) -> Field:
    """Return half the chord through a round body, from the distance to its outline."""
    inside = distance_to(~solid)
    radius = inside
    for reach in (2, 4, 8, 16):  # a pixel belongs to the largest disc that holds it
        square = np.ones((reach + 1, reach + 1), np.uint8)
        radius = np.maximum(
            radius, cv2.dilate(inside * (inside >= reach), square).clip(0, 2 * reach)
        )
    return np.sqrt(inside * (2 * radius - inside))


def _rods(shape: tuple[int, int], u: Floats, v: Floats, half: Floats, weights: Floats) -> Field:
    """Return the sum of upright segments, antialiased: their ends are splatted, then integrated."""
    ends = np.zeros(shape[0] * shape[1])
    for y, sign in ((v - half + 0.5, 1), (v + half + 0.5, -1)):
        row, column = y.astype(np.intp), u.astype(np.intp)
        for down, across in ((0, 0), (0, 1), (1, 0), (1, 1)):
            share = np.abs(1 - down - (y - row)) * np.abs(1 - across - (u - column))
            cells = (row + down) * shape[1] + column + across
            ends += np.bincount(cells, sign * weights * share, len(ends))
    return ends.reshape(shape).cumsum(axis=0).clip(0).astype(np.float32)


def _prefiltered(darkness: Field, camera: Pinhole, to_space: Floats) -> Field:
    """Blur away what the floor's foreshortening would turn into stair steps."""
    middle = to_space @ [darkness.shape[1] / 2, darkness.shape[0] / 2, 1]
    steps = camera.affine(middle, to_space[:, 0], to_space[:, 1])[:, :2]
    across, down = (0.5 / np.linalg.norm(steps, axis=0).clip(0.05)).tolist()
    return cv2.GaussianBlur(darkness, (0, 0), across, sigmaY=down)
