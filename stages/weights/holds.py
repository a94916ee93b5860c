"""Regions of the picture that the user holds to one bone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Indices, Mask
from ..geometry.rasters import crop, pixels_at
from ..mesh.stored import Sheets
from ..model.layer import Layer


@dataclass(frozen=True, eq=False)
class Hold:
    bone: int
    region: Mask  # over the frame


def held_vertices(hold: Hold, sheets: Sheets, layers: Sequence[Layer], home: int) -> Indices:
    """Return the corners of the triangles that a region touches, so that all of it is rigid.

    It acts on the bone's own layer, `home`, and on any layer that shows more of it than that.
    """
    shown = [
        (layer.seen & crop(hold.region, *layer.corner, *layer.seen.shape[::-1])).sum()
        for layer in layers
    ]
    acted_on = [home, *np.flatnonzero(np.greater(shown, shown[home]))]
    triangles = sheets.triangles[np.isin(sheets.layer, acted_on)]
    # Each triangle's middle, and three places towards its corners.
    probes = np.vstack([np.full(3, 1 / 3), 0.1 + 0.7 * np.eye(3)]) @ sheets.vertices[triangles]
    return np.unique(triangles[pixels_at(hold.region, probes).any(axis=1)])
