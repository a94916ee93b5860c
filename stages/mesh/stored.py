"""The solve mesh, and the contents of mesh.npz."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..geometry.arrays import Indices
from ..geometry.mesh import Mesh
from ..plumbing.files import read_arrays, write_arrays


@dataclass(frozen=True)
class Sheets(Mesh):
    """Overlapping meshes in frame pixels, back to front. A limb shares its root with its parent."""

    layer: Indices  # (t,) each triangle's index into the frame's layers; a made limb has none

    @property
    def indices(self) -> list[int]:
        """The layers that have a sheet."""
        return np.unique(self.layer).tolist()

    def sheet(self, layer: int) -> tuple[Mesh, Indices]:
        """Return one layer's mesh, and the index among all the vertices of each of its own."""
        used, triangles = np.unique(self.triangles[self.layer == layer], return_inverse=True)
        return Mesh(self.vertices[used], triangles.reshape(-1, 3)), used


def write_sheets(path: Path, sheets: Sheets) -> None:
    write_arrays(path, vertices=sheets.vertices, triangles=sheets.triangles, layer=sheets.layer)


def read_sheets(path: Path) -> Sheets:
    """Raises the Refusal that the file holds instead of a mesh."""
    return Sheets(**read_arrays(path))
