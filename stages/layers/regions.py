"""Morphology with exact discs, and other small operations on masks."""

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Floats, Mask, Points
from ..geometry.distance import distance_to

Field = NDArray[np.float32]  # (height, width), or (height, width, channels)
Labels = NDArray[np.int8]  # (height, width): an index into the limbs, or NOBODY
Box = tuple[slice, slice]  # rows, columns

NOBODY = -1
_SUBPIXEL_BITS = 4
_SMALL_DISC = 9  # px: below this a kernel is quicker than a distance transform


def union(shape: tuple[int, ...], regions: Iterable[Mask]) -> Mask:
    return reduce(np.logical_or, regions, np.zeros(shape, bool))


def grown(region: Mask, radius: float) -> Mask:
    """Return the dilation by a disc."""
    if 0 <= radius < _SMALL_DISC:
        rows, columns = np.ogrid[-int(radius) : int(radius) + 1, -int(radius) : int(radius) + 1]
        disc = (np.hypot(rows, columns) <= radius).view(np.uint8)
        return cv2.dilate(region.view(np.uint8), disc).view(bool)
    result, box = np.zeros_like(region), box_round(region, int(radius) + 1)
    if region.any():
        result[box] = distance_to(region[box]) <= radius
    return result


def shrunk(region: Mask, radius: float) -> Mask:
    """Return the erosion by a disc."""
    return ~grown(~region, radius)


def opened(region: Mask, radius: float) -> Mask:
    return grown(shrunk(region, radius), radius + 0.5) & region


def closed(region: Mask, radius: float) -> Mask:
    pad, result, box = int(radius) + 2, region.copy(), box_round(region)
    if region.any():
        result[box] |= shrunk(grown(np.pad(region[box], pad), radius), radius)[pad:-pad, pad:-pad]
    return result


def blurred(field: Field | Mask, sigma: float) -> Field:
    return cv2.GaussianBlur(field.astype(np.float32), (0, 0), sigma)


def local_mean(values: NDArray[Any], known: Mask, sigma: float, least: float = 1e-6) -> Field:
    """Return the Gaussian mean over known pixels alone. Below `least` of them, it fades to 0."""
    over_channels = (...,) + (None,) * (values.ndim - 2)
    weight = blurred(known, sigma)[over_channels].clip(least)
    return blurred(values * known[over_channels], sigma) / weight


def signed_distance(region: Mask) -> Field:
    """Return the distance to the region's outline in px, positive inside."""
    return np.where(region, distance_to(~region) - 0.5, 0.5 - distance_to(region))


def islands(region: Mask) -> Iterator[Mask]:
    """Yield the 4-connected components."""
    count, labels = cv2.connectedComponents(region.astype(np.uint8), connectivity=4)
    return (labels == index for index in range(1, count))


def joined_to(region: Mask, anchor: Mask) -> Mask:
    """Return the 4-connected components that meet the anchor."""
    count, labels = cv2.connectedComponents(region.astype(np.uint8), connectivity=4)
    return (np.bincount(labels[anchor & region], minlength=count) > 0)[labels]


def main_island(region: Mask) -> Mask:
    _, labels = cv2.connectedComponents(region.astype(np.uint8), connectivity=4)
    return region & (labels == np.bincount(labels[region], minlength=1).argmax())


def box_round(region: Mask, margin: int = 0) -> Box:
    x, y, width, height = cv2.boundingRect(region.astype(np.uint8))
    return (
        slice(max(y - margin, 0), min(y + height + margin, region.shape[0])),
        slice(max(x - margin, 0), min(x + width + margin, region.shape[1])),
    )


def discs(shape: tuple[int, ...], centres: Points, radii: Floats) -> Mask:
    """Return the union of discs."""
    sheet, unit = np.zeros(shape[:2], np.uint8), 1 << _SUBPIXEL_BITS
    for x, y, radius in np.rint(np.column_stack([centres, radii]) * unit).astype(int).tolist():
        cv2.circle(sheet, (x, y), max(radius, 0), 1, -1, shift=_SUBPIXEL_BITS)
    return sheet > 0


def hull(shape: tuple[int, ...], points: Points) -> Mask:
    """Return the convex hull."""
    corners = cv2.convexHull(np.rint(points).astype(np.int32))
    return cv2.fillConvexPoly(np.zeros(shape[:2], np.uint8), corners, 1) > 0


def strokes(shape: tuple[int, ...], lines: list[Points]) -> Mask:
    """Return polylines drawn 4-connected, so that no region joins across them diagonally."""
    sheet = np.zeros(shape[:2], np.uint8)
    corners = [np.rint(line.clip(-1e6, 1e6)).astype(np.int32) for line in lines]
    return cv2.polylines(sheet, corners, False, 1, 1, cv2.LINE_4) > 0


def sample(field: Field, points: Floats) -> Field:
    """Return bilinear samples at (rows, columns, 2) or (k, 2) points x, y."""
    places = points.reshape(-1, points.shape[-2], 2).astype(np.float32)
    found = cv2.remap(field, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return found.reshape(points.shape[:-1] + field.shape[2:])


def pixel_centres(shape: tuple[int, ...]) -> Floats:
    """Return each pixel's x, y: (height, width, 2)."""
    return np.dstack(np.meshgrid(np.arange(float(shape[1])), np.arange(float(shape[0]))))


def nearest(known: Mask) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the row and column of the known pixel that is nearest to each pixel."""
    _, labels = cv2.distanceTransformWithLabels(
        (~known).astype(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    rows, columns = np.nonzero(known)
    return rows[labels - 1], columns[labels - 1]
