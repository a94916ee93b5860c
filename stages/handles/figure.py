"""The subject at one working size, so that no rule depends on the footage's resolution."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Floats, Mask, Points
from ..geometry.distance import distance_to
from ..settings.model import Point

AREA = 18_000  # px² that the subject is scaled to
LONGEST_SIDE = 700  # px: a wiry subject gets less area instead
SLIT = 0.1  # of the long side: a thin gap that runs so far parts two limbs
BORDER = 3  # empty px on each side
SPECK = 0.002  # of the area: smaller islands are dropped
PINHOLE = 0.0008  # of the area: smaller holes are filled wherever they are
SCRATCH = 0.008  # and these, if they reach deep into the body
FLAW = 0.02  # and these, if they lie wholly deep in it


@dataclass(frozen=True)
class Stencil:
    """One connected silhouette. Points are in its own pixels."""

    inside: Mask
    scale: Floats  # (2,) frame px per own px; x is negative if the figure is mirrored
    origin: Floats  # (2,) the frame position of its pixel (0, 0)

    @cached_property
    def depth(self) -> Floats:
        """Each pixel's distance from the outline."""
        return distances(self.inside)

    @cached_property
    def radius(self) -> float:
        """The radius of the largest disc inside: half the trunk's depth."""
        return float(self.depth.max())

    @cached_property
    def pixels(self) -> Points:
        return points_of(self.inside)

    @property
    def size(self) -> float:
        """The square root of the area: the unit of most lengths."""
        return math.sqrt(len(self.pixels))

    @cached_property
    def clearance(self) -> Floats:
        """Each pixel's distance from the figure."""
        return distances(~self.inside)

    def to_frame(self, points: Floats) -> Floats:
        return self.origin + points * self.scale

    def from_frame(self, point: Point | Floats) -> Floats:
        return (np.array(point) - self.origin) / self.scale

    def depth_at(self, point: Floats) -> float:
        return float(sample(self.depth, point))

    def pull_inside(self, point: Floats, margin: float = 1.0) -> Floats:
        """Return the nearest point that is at least `margin` deep."""
        margin = min(margin, self.radius)
        if self.depth_at(point) >= margin:
            return point
        deep = points_of(self.depth >= margin)
        return deep[nearest(deep, point)]


def make_figure(mask: Mask, cuts: Sequence[Sequence[Point]] = ()) -> Stencil:
    """Crop, mirror and only then resample, so that a mirrored frame gives the very same pixels."""
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    crop = np.s_[top : top + height, left : left + width]
    mirrored = _leans_left(mask[crop])
    way = -1 if mirrored else 1
    zoom = min(math.sqrt(AREA / np.count_nonzero(mask)), LONGEST_SIDE / max(width, height))
    size = max(round(width * zoom), 1), max(round(height * zoom), 1)
    method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
    cover = cv2.resize(mask[crop][:, ::way] * np.uint8(255), size, interpolation=method)
    if zoom < 1:
        slits = cv2.resize(_slits(mask[crop][:, ::way], 1 / zoom), size, interpolation=method)
        cover[slits >= 0.45 * zoom] = 0  # a slit of one pixel may be shared by two
    cover = np.pad(cover, BORDER)
    scale = np.array([way * width / size[0], height / size[1]])
    corner = np.array([left + (width if mirrored else 0), top]) - 0.5
    origin = corner + (0.5 - BORDER) * scale
    solid = _without_flaws((cover > cover.max() // 2).astype(np.uint8))
    for cut in cuts:
        line = np.clip((np.array(cut) - origin) / scale, -1e6, 1e6)
        cv2.polylines(solid, [np.rint(line).astype(np.int32)], False, 0, lineType=cv2.LINE_4)
    return Stencil(_in_one_piece(solid if solid.any() else cover), scale, origin)


def distances(inside: Mask) -> Floats:
    return distance_to(~inside).astype(float)


def points_of(mask: Mask) -> Points:
    return np.argwhere(mask)[:, ::-1].astype(float)


def nearest(points: Points, target: Floats) -> int:
    return int(np.argmin(((points - target) ** 2).sum(axis=1)))


def sample(values: NDArray[Any], points: Floats) -> Floats:
    """Return a grid's values at the pixels nearest to (..., 2) points."""
    columns, rows = np.moveaxis(np.rint(points).astype(int), -1, 0)
    height, width = values.shape
    return values[np.clip(rows, 0, height - 1), np.clip(columns, 0, width - 1)]


def bone_lengths(joints: Points) -> Floats:
    return np.linalg.norm(np.diff(joints, axis=0), axis=1)


def unit(vector: Floats) -> Floats:
    return vector / max(float(np.hypot(*vector)), 1e-9)


def _leans_left(mask: Mask) -> bool:
    """Choose between a shape and its mirror image by a measure that mirroring negates."""
    width = mask.shape[1]
    if moment := mask.sum(axis=0) @ (2 * np.arange(width) - (width - 1)):
        return bool(moment < 0)
    # A balanced shape, such as a slanted bar, may still differ from its mirror image.
    return mask.tobytes() < mask[:, ::-1].tobytes()


def _slits(mask: Mask, width: float) -> NDArray[np.float32]:
    """Return 1 in the long gaps up to `width` across, which shrinking by that much could close."""
    square = np.ones((int(width) + 1,) * 2, np.uint8)
    # An even square has no centre, so the erosion takes the mirror image of the dilation's.
    grown = cv2.dilate(mask.astype(np.uint8), square, anchor=(0, 0))
    closed = cv2.erode(grown, square, anchor=(int(width),) * 2, borderValue=0)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(closed & ~mask)
    long = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) >= SLIT * max(mask.shape)
    return (long[labels] & (labels > 0)).astype(np.float32)


def _without_flaws(solid: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Fill the holes that are errors of the mask, and keep the gaps that limbs enclose."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(1 - solid, connectivity=4)
    holes = (labels > 0) & (labels != labels[0, 0])
    depth = distances(holes | (solid > 0))
    shallowest, deepest = np.full(count, np.inf), np.zeros(count)
    np.minimum.at(shallowest, labels[holes], depth[holes] / depth.max())
    np.maximum.at(deepest, labels[holes], depth[holes] / depth.max())
    shares = stats[:, cv2.CC_STAT_AREA] / max(np.count_nonzero(solid), 1)
    scratches = (shares < SCRATCH) & (deepest > 0.62)
    flaws = (shares < PINHOLE) | scratches | ((shares < FLAW) & (shallowest > 0.55))
    return solid | (holes & flaws[labels])


def _in_one_piece(solid: NDArray[np.uint8]) -> Mask:
    """Drop specks, and tie each other island to the largest where they come closest."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(solid, connectivity=8)
    areas = stats[1:, cv2.CC_STAT_AREA]
    largest, *others = np.argsort(-areas, kind="stable") + 1
    whole = (labels == largest).astype(np.uint8)
    for label in others:
        if areas[label - 1] < SPECK * areas.sum():
            break
        island = labels == label
        start = points_of(island)[np.argmin(distances(whole == 0)[island])]
        body = points_of(whole > 0)
        end = body[nearest(body, start)]
        cv2.line(whole, start.astype(int).tolist(), end.astype(int).tolist(), 1)
        whole |= island
    return whole > 0
