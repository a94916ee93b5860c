"""Find the frame of a gait that shows a fault of shape best, since the setup pose hides it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..geometry.mesh import Mesh, locate
from ..geometry.rasters import pixels_at
from .exposure import Exposure
from .findings import Finding

_MOST_POINTS = 200


def at_its_plainest(finding: Finding, shots: Sequence[Exposure]) -> Finding:
    """Return a finding of the setup pose, moved to the shot where fewest other slots overlap it."""
    meshes = [mesh for mesh in finding.moment.draws if mesh.slot == finding.part]
    shots = [shot for shot in shots if finding.part in shot.slots]
    if not meshes or not shots:
        return finding
    points = finding.points[:: len(finding.points) // _MOST_POINTS + 1]
    corners, shares = locate(Mesh(meshes[0].vertices, meshes[0].triangles), points)
    options = []
    for shot in shots:
        posed = next(mesh for mesh in shot.moment.draws if mesh.slot == finding.part)
        carried = np.einsum("kc,kcd->kd", shares, posed.vertices[corners])
        others = (opaque for slot, opaque in shot.slots.items() if slot != finding.part)
        overlap = sum(pixels_at(opaque, shot.in_pixels(carried)).sum() for opaque in others)
        options.append((overlap, replace(finding, moment=shot.moment, points=carried)))
    return min(options, key=lambda option: option[0])[1]
