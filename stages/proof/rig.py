"""One frame's rig, as the measures see it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry.arrays import Floats, Points
from ..geometry.mesh import Mesh, vertex_areas
from ..handles.anatomy import Anatomy


@dataclass(frozen=True, eq=False)
class Rig:
    mesh: Mesh
    anatomy: Anatomy
    weights: Floats  # (n, h)

    @cached_property
    def names(self) -> list[str]:
        return [handle.name for handle in self.anatomy.handles]

    @cached_property
    def areas(self) -> Floats:
        return vertex_areas(self.mesh)

    def joints_of(self, column: int) -> Points:
        return np.array(self.anatomy.joints_of(self.anatomy.handles[column]))
