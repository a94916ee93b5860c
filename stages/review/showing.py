"""Follow points of the setup pose through a clip, to the frame that shows them best."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..geometry.arrays import Points
from ..geometry.mesh import Mesh, locate
from ..geometry.rasters import pixels_at
from .exposure import Exposure
from .findings import Finding
from .playback import Instant

_MOST_POINTS = 200


def carried(
    points: Points, slot: str, setup: Instant, shots: Sequence[Exposure]
) -> Iterator[tuple[int, Points]]:
    """Yield the index of each shot that draws a slot, and where these points of the slot are."""
    for rest in (mesh for mesh in setup.draws if mesh.slot == slot):
        corners, shares = locate(Mesh(rest.vertices, rest.triangles), points)
        for index, shot in enumerate(shots):
            for mesh in (each for each in shot.moment.draws if each.attachment == rest.attachment):
                yield index, np.einsum("kc,kcd->kd", shares, mesh.vertices[corners])


def at_its_plainest(finding: Finding, shots: Sequence[Exposure]) -> Finding:
    """Return a finding of the setup pose, moved to the shot where fewest other slots overlap it."""
    points = finding.points[:: len(finding.points) // _MOST_POINTS + 1]
    options = []
    for index, moved in carried(points, finding.part, finding.moment, shots):
        shot = shots[index]
        others = (opaque for slot, opaque in shot.slots.items() if slot != finding.part)
        overlap = sum(pixels_at(opaque, shot.in_pixels(moved)).sum() for opaque in others)
        options.append((overlap, replace(finding, moment=shot.moment, points=moved)))
    return min(options, key=lambda option: option[0], default=(0, finding))[1]
