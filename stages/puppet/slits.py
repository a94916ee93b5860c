"""Lead a piece's outline in along the user's cuts and out again, so that the sides come apart.

A mesh has one outline, so a cut right across a piece leaves a bridge in its transparent margin.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ..geometry.arrays import Floats, Indices, Points
from ..geometry.complex_points import as_points
from ..geometry.mesh import crossing_chords, enclosed, segment_distances
from ..geometry.rasters import pixels_at
from ..model.data import Point
from ..model.layer import Layer
from .chart import Chart

# In cells.
_STEP = 0.25
_HALF_WIDTH = 0.02
_BRIDGE = 0.3
_ASIDE = 2  # where the picture is looked at, on each side of a cut


def with_slits(
    outline: Points, cuts: Sequence[Sequence[Point]], chart: Chart, layer: Layer
) -> Points:
    """Return an outline, in cells, slit by each cut that has this layer showing on both sides."""
    for cut in cuts:
        points, knots = _sampled(chart.to_cells(np.array(cut, float)), chart)
        for run in _runs_inside(points, outline):
            aside = _ASIDE * _normals(points[run])
            sides = [chart.to_frame(points[run] + way * aside) - layer.corner for way in (1, -1)]
            if pixels_at(layer.seen, np.array(sides)).all(axis=0).mean() > 0.25:
                path = points[np.union1d(run[[0, -1]], np.intersect1d(run, knots))]
                outline = _slit(outline, path, chart)
    return outline


def _sampled(line: Points, chart: Chart) -> tuple[Points, Indices]:
    """Return close points along a polyline where it nears the chart, and which are its corners."""
    size = np.array(chart.visible.shape[::-1])
    reach, pieces = np.hypot(*size), []
    for start, end in pairwise(line):
        if length := np.hypot(*(end - start)):
            nearest = segment_distances(size / 2, start, end)[1] * length
            along = np.arange(max(nearest - reach, 0), min(nearest + reach, length), _STEP)
            pieces.append(start + (end - start) * along[:, None] / length)
    return np.vstack([*pieces, line[-1]]), np.cumsum([0, *map(len, pieces)])


def _runs_inside(points: Points, outline: Points) -> Iterator[Indices]:
    gaps = segment_distances(points[:, None], outline, np.roll(outline, -1, axis=0))[0].min(axis=1)
    inside = np.flatnonzero(enclosed(points, outline) & (gaps > _BRIDGE))
    runs = np.split(inside, np.flatnonzero(np.diff(inside) > 1) + 1)
    return (run for run in runs if len(run) > _ASIDE / _STEP)


def _slit(outline: Points, path: Points, chart: Chart) -> Points:
    """Open the slit from the edge that either end of the path reaches over the fewest pixels."""
    following, mouths = np.roll(outline, -1, axis=0), []
    for way in (1, -1):
        end = path[::way][0]
        along = segment_distances(end, outline, following)[1].clip(0.02, 0.98)
        places = outline + (following - outline) * along[:, None]
        between = np.linspace(places, end, 32)
        costs = np.hypot(*(places - end).T) * (0.1 + pixels_at(chart.visible, between).mean(axis=0))
        mouths += [(cost, way, edge, places[edge]) for edge, cost in enumerate(costs)]
    for _, way, edge, mouth in sorted(mouths, key=lambda offer: offer[:3])[:8]:
        near = np.hypot(*(mouth - path[::way][0])) < 4 * _BRIDGE
        line = np.vstack([mouth, path[::way][int(near) :]])
        aside = _HALF_WIDTH * _normals(line)
        ring = np.insert(outline, edge + 1, [*(line + aside), *(line - aside)[::-1]], axis=0)
        if not len(crossing_chords(np.stack([ring, np.roll(ring, -1, axis=0)], axis=1))):
            return ring
    return outline


def _normals(line: Points) -> Floats:
    """Return unit vectors across a polyline, at each of its points."""
    steps = np.diff(line, axis=0) @ np.array([1, 1j])
    steps = np.exp(1j * np.angle(steps))
    across = 1j * np.exp(1j * np.angle(np.append(steps, 0) + np.insert(steps, 0, 0)))
    return as_points(across)
