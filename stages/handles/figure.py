"""The subject at one working size, so that no rule depends on the footage's resolution."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Floats, Mask, Picture, Points
from ..geometry.distance import distance_to
from ..settings.model import Point

AREA = 18_000  # px² that the subject is scaled to
LONGEST_SIDE = 700  # px: a wiry subject gets less area instead
BORDER = 3  # empty px on each side
SHADE = 8.0  # added to lightness before dividing by it, so that noise in black counts for little
SPECK = 0.002  # of the area: smaller islands are dropped
PINHOLE = 0.0008  # of the area: smaller holes are filled wherever they are
SCRATCH = 0.008  # and these, if they reach deep into the body
FLAW = 0.02  # and these, if they lie wholly deep in it


@dataclass(frozen=True)
class Figure:
    """One connected silhouette and its colours. Points are in its own pixels."""

    inside: Mask
    colours: NDArray[np.float32]  # (height, width, 3) lightness and two opponent colours
    scale: Floats  # (2,) frame px per own px; x is negative if the figure is mirrored
    origin: Floats  # (2,) the frame position of its pixel (0, 0)
    # How much of it lies along the frame's edges, which may have cut it there.
    cut_sides: float
    cut_below: float

    @cached_property
    def depth(self) -> Floats:
        """Each pixel's distance from the outline."""
        return distances(self.inside)

    @cached_property
    def radius(self) -> float:
        """The radius of the largest disc inside: half the trunk's depth, and the rules' unit."""
        return float(self.depth.max())

    @cached_property
    def pixels(self) -> Points:
        return points_of(self.inside)

    @cached_property
    def tone(self) -> Floats:
        """The logarithm of lightness, so that an edge is as strong in shade as in sun."""
        return np.log(self.blurred(self.colours[..., 0], 0.8) + SHADE)

    @cached_property
    def hue(self) -> Floats:
        """(height, width, 2) colour, whatever the light."""
        smooth = np.dstack([self.blurred(self.colours[..., k], 1.5) for k in range(3)])
        return smooth[..., 1:] / (smooth[..., :1] + SHADE)

    def mirrored(self) -> "Figure":
        far_side = self.origin + self.scale * (self.inside.shape[1] - 1, 0)
        return Figure(
            np.ascontiguousarray(self.inside[:, ::-1]),
            np.ascontiguousarray(self.colours[:, ::-1]),
            self.scale * (-1, 1),
            far_side,
            self.cut_sides,
            self.cut_below,
        )

    def to_frame(self, point: Floats) -> Point:
        x, y = self.origin + point * self.scale
        return float(x), float(y)

    def from_frame(self, point: Point) -> Floats:
        return (np.array(point) - self.origin) / self.scale

    def depth_at(self, point: Floats) -> float:
        x, y = np.clip(np.rint(point).astype(int), 0, np.array(self.inside.shape[::-1]) - 1)
        return float(self.depth[y, x])

    def blurred(self, values: NDArray[np.float32], sigma: float) -> Floats:
        """Blur without letting the background, or the rim that is mixed with it, leak in."""
        trust = np.clip(self.depth - 1, 0.02 * self.inside, 1).astype(np.float32)
        total, share = (cv2.GaussianBlur(each, (0, 0), sigma) for each in (values * trust, trust))
        wide = cv2.GaussianBlur(values * trust, (0, 0), 3), cv2.GaussianBlur(trust, (0, 0), 3)
        return (total + 0.01 * wide[0]) / (share + 0.01 * wide[1] + 1e-9)

    def pull_inside(self, point: Floats, margin: float = 1.0) -> Floats:
        """Return the nearest point that is at least `margin` deep."""
        margin = min(margin, self.radius)
        if self.depth_at(point) >= margin:
            return point
        deep = points_of(self.depth >= margin)
        return deep[nearest(deep, point)]


def make_figure(
    mask: Mask, picture: Picture, cuts: Sequence[Sequence[Point]], *, mirrored: bool
) -> Figure:
    """Crop, mirror and only then resample, so that a mirrored frame gives the very same pixels."""
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    crop = np.s_[top : top + height, left : left + width]
    way = -1 if mirrored else 1
    zoom = min(math.sqrt(AREA / np.count_nonzero(mask)), LONGEST_SIDE / max(width, height))
    size = max(round(width * zoom), 1), max(round(height * zoom), 1)

    def resample(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
        method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
        small = cv2.resize(np.ascontiguousarray(pixels[:, ::way]), size, interpolation=method)
        return cv2.copyMakeBorder(small, *[BORDER] * 4, cv2.BORDER_CONSTANT, value=0)

    cover = resample(mask[crop].astype(np.uint8) * 255)
    colours = _opponent_colours(resample(picture[crop][..., :3]))
    scale = np.array([way * width / size[0], height / size[1]])
    corner = np.array([left + (width if mirrored else 0), top]) - 0.5
    origin = corner + (0.5 - BORDER) * scale
    solid = _without_flaws((cover > cover.max() // 2).astype(np.uint8))
    for cut in cuts:
        line = np.clip((np.array(cut) - origin) / scale, -1e6, 1e6)
        cv2.polylines(solid, [np.rint(line).astype(np.int32)], False, 0, lineType=cv2.LINE_4)
    left_edge, right_edge, bottom = (
        zoom * edge.sum() for edge in (mask[:, 0], mask[:, -1], mask[-1])
    )
    inside = _in_one_piece(solid if solid.any() else cover)
    return Figure(inside, colours, scale, origin, max(left_edge, right_edge), bottom)


def distances(inside: Mask) -> Floats:
    return distance_to(~inside).astype(float)


def points_of(mask: Mask) -> Points:
    return np.argwhere(mask)[:, ::-1].astype(float)


def nearest(points: Points, target: Floats) -> int:
    return int(np.argmin(((points - target) ** 2).sum(axis=1)))


def _opponent_colours(rgb: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Return lightness from 0 to 100, red against green, and yellow against blue."""
    red, green, blue = np.moveaxis(rgb.astype(np.float32) * np.float32(100 / 255), -1, 0)
    return np.dstack([0.3 * red + 0.6 * green + 0.1 * blue, red - green, (red + green) / 2 - blue])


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
