"""One frame's rig, as the measures see it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Points
from ..handles.anatomy import Anatomy
from ..mesh.geometry import Mesh, vertex_areas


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
