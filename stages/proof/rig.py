"""One frame's rig, as the measures see it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry.arrays import Floats, Indices, Points
from ..geometry.mesh import Mesh, vertex_areas
from ..mesh.stored import Sheets
from ..model.anatomy import Anatomy
from ..model.layer import Layer


@dataclass(frozen=True, eq=False)
class Rig:
    mesh: Sheets
    layers: Sequence[Layer]
    anatomy: Anatomy
    weights: Floats  # (n, h)

    @property
    def names(self) -> tuple[str, ...]:
        return self.anatomy.skeleton.names

    @cached_property
    def sheets(self) -> dict[str, tuple[Mesh, Indices]]:
        """Each sheet by its layer's name, as `Sheets.sheet` returns it."""
        return {self.layers[index].name: self.mesh.sheet(index) for index in self.mesh.indices}

    @cached_property
    def areas(self) -> Floats:
        return vertex_areas(self.mesh)

    def joints_of(self, column: int) -> Points:
        return np.array(self.anatomy.joints_of(self.anatomy.handles[column]))
