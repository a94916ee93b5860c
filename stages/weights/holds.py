"""Regions of the picture that the user holds to one bone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Indices, Mask
from ..geometry.rasters import crop, pixels_at
from ..mask.pictures import read_mask_picture
from ..mask.rings import fill_rings
from ..mask.stored import SOLID
from ..mesh.stored import Sheets
from ..model.layer import Layer
from ..model.skeleton import Skeleton
from ..plumbing.errors import Refusal
from ..settings.wording import suggest
from .settings import WeightSettings

FAR = 1e6  # px; OpenCV draws with 32-bit coordinates


@dataclass(frozen=True, eq=False)
class Hold:
    bone: int
    region: Mask  # over the frame


def read_holds(settings: WeightSettings, skeleton: Skeleton, layers: Sequence[Layer]) -> list[Hold]:
    """Return one hold for each bone that is named. Where regions overlap, the later one wins."""
    if not settings.hold:
        return []
    shape = settings.size[::-1]
    bones = np.full(shape, -1, np.int16)
    for number, each in enumerate(settings.hold, 1):
        name = each.bone if each.bone in skeleton.names else each.bone.lower()
        if name not in skeleton.names:
            problem = f'this frame has no bone "{each.bone}". {suggest(name, skeleton.names)}'
            raise Refusal("weights", f"{settings.place}, region {number}: {problem}")
        if each.file:
            region = read_mask_picture(each.file, shape, None) >= SOLID
        else:
            region = fill_rings([np.clip(each.polygon or (), -FAR, FAR).tolist()], shape)
        if not any(_shown(region, layers)):
            problem = "it covers none of the subject. Draw it over the subject, in frame pixels."
            raise Refusal("weights", f"{settings.place}, region {number}: {problem}")
        bones[region] = skeleton.names.index(name)
    return [Hold(bone, bones == bone) for bone in np.unique(bones[bones >= 0]).tolist()]


def _shown(region: Mask, layers: Sequence[Layer]) -> list[int]:
    """Return how many pixels of a region the picture shows of each layer."""
    return [
        int(np.sum(layer.seen & crop(region, *layer.corner, *layer.seen.shape[::-1])))
        for layer in layers
    ]


def held_vertices(hold: Hold, sheets: Sheets, layers: Sequence[Layer], home: int) -> Indices:
    """Return the corners of the triangles that a region touches, so that all of it is rigid.

    It acts on the bone's own layer, `home`, and on any layer that shows more of it than that.
    """
    shown = _shown(hold.region, layers)
    acted_on = [home, *np.flatnonzero(np.greater(shown, shown[home]))]
    triangles = sheets.triangles[np.isin(sheets.layer, acted_on)]
    # Each triangle's middle, and three places towards its corners.
    probes = np.vstack([np.full(3, 1 / 3), 0.1 + 0.7 * np.eye(3)]) @ sheets.vertices[triangles]
    return np.unique(triangles[pixels_at(hold.region, probes).any(axis=1)])
