"""A mask as the mesher sees it: cropped, enlarged, cleaned and cut, with a map of its thickness."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Floats, Mask, Points
from ..plumbing.errors import Refusal
from ..settings.model import Point

Raster = NDArray[np.uint8]

TRACED_SIDE = 22  # times √vertices: a small mask is enlarged to this, so its edge is no staircase
DOUBLED_UP_TO = 2500  # and all but huge ones are doubled, so a line of pixels has a width
MIN_AREA = 25  # px²
FAR = 1e8  # OpenCV draws with 32-bit coordinates
SPECK = 3e-4  # of the subject's area: smaller islands are dropped and smaller holes filled
MAP_AREA = 24  # pixels of the thickness map for each vertex,
LEAST_MAP_AREA = 8000  # and at the least
THICKNESS_LEVELS = 7
THINNEST = 1 / 12  # of the thickest part
GRADING = 0.45  # edge length goes as thickness to this power


@dataclass(frozen=True)
class Silhouette:
    pixels: Raster  # 0 or 1, with an empty border
    zoom: int
    corner: Floats  # (2,) the frame pixel where the crop starts

    def to_frame(self, points: Points) -> Points:
        return (points + 0.5) / self.zoom - 0.5 + self.corner

    def from_frame(self, points: Points) -> Points:
        return (points - self.corner + 0.5) * self.zoom - 0.5


@dataclass(frozen=True)
class Sizing:
    """The wanted edge length across a silhouette, on a grid of `step` of its pixels."""

    lengths: Floats  # (rows, columns)
    depths: Floats  # (rows, columns) distance inside the outline
    step: float

    def at(self, points: Points) -> Floats:
        limit = np.array(self.lengths.shape[::-1]) - 1
        columns, rows = np.clip(((points + 0.5) / self.step).astype(np.intp), 0, limit).T
        return self.lengths[rows, columns]


def prepare_silhouette(mask: Mask, cuts: Sequence[Sequence[Point]], vertices: int) -> Silhouette:
    area = np.count_nonzero(mask)
    if area < MIN_AREA:
        raise Refusal(
            "mesh",
            f"The mask covers {area} px; a mesh needs at least {MIN_AREA}. "
            "Correct this frame's mask, or leave the frame out.",
        )
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    crop = np.pad(mask[top : top + height, left : left + width], 2).astype(np.uint8)
    speck = max(SPECK * area, 2)
    crop = _without_specks(1 - _without_specks(1 - crop, speck, 4), speck, 8)
    side = max(width, height)
    zoom = max(
        math.ceil(TRACED_SIDE * math.sqrt(vertices) / side), 2 if side <= DOUBLED_UP_TO else 1
    )
    enlarged = cv2.resize(crop * 255, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_LINEAR)
    silhouette = Silhouette((enlarged > 120).astype(np.uint8), zoom, np.array([left, top]) - 2.0)
    for cut in cuts:
        line = np.rint(silhouette.from_frame(np.array(cut))).clip(-FAR, FAR).astype(np.int32)
        cv2.polylines(silhouette.pixels, [line], False, 0, lineType=cv2.LINE_4)
    return silhouette


def _without_specks(pixels: Raster, area: float, connectivity: int) -> Raster:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(pixels, connectivity=connectivity)
    large = stats[:, cv2.CC_STAT_AREA] >= area
    return pixels & large[labels]


def size_edges(silhouette: Silhouette, vertices: int) -> Sizing:
    """Choose edge lengths that are shorter in thin limbs and add up to about `vertices`."""
    wanted = max(LEAST_MAP_AREA, MAP_AREA * vertices)
    step = max(1.0, math.sqrt(np.count_nonzero(silhouette.pixels) / wanted))
    small = cv2.resize(
        silhouette.pixels * 255, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA
    )
    inside = np.pad(small > 127, 1)
    depths = _distances(inside)[1:-1, 1:-1]
    lengths = cv2.GaussianBlur(_thickness(depths) ** GRADING, (0, 0), 2).astype(float)
    # A vertex of an equilateral mesh stands for √3/2 of its edge squared.
    count = (1 / lengths[depths > 0] ** 2).sum() / (math.sqrt(3) / 2)
    return Sizing(lengths * math.sqrt(max(count, 1) / vertices) * step, depths * step, step)


def _thickness(depths: Floats) -> Floats:
    """Return the radius of the largest inner disc that comes close to each pixel."""
    radii = np.geomspace(THINNEST, 0.8, THICKNESS_LEVELS) * max(depths.max(), 1)
    thickness = np.full(depths.shape, radii[0])
    for radius in radii[1:]:
        thickness[_distances(depths < radius) <= 1.15 * radius + 2] = radius
    return thickness


def _distances(inside: Mask) -> Floats:
    return cv2.distanceTransform(inside.astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
