"""Bones' translations, rotations and scales, at times close enough to interpolate between."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rigc.runtime import Skeleton

from ...geometry.arrays import Floats
from ..matrices import chained, relative
from .views import ViewMesh

_FIRST_RATE = 30  # samples a second
_HALVINGS = 7
_TOLERANCE = 0.15  # units that a vertex may stray by, half way between two samples


@dataclass(frozen=True, eq=False)
class Armature:
    """The bones that move some meshes. Their values are x, y, radians, x scale and y scale."""

    skeleton: Skeleton
    meshes: list[ViewMesh]
    setup: Floats  # (all bones, 2, 3) in the world

    @cached_property
    def bones(self) -> list[int]:
        """The skeleton's indices, parents first."""
        found = {0, *(bone for mesh in self.meshes for bone in mesh.bones.ravel().tolist())}
        for bone in range(max(found), 0, -1):
            if bone in found:
                found.add(self.skeleton.parents[bone])
        return sorted(found)

    def values(self, worlds: Floats) -> Floats:
        """Return (..., bones, 5) for matrices (..., bones, 2, 3). Shear is lost."""
        parents = worlds[..., self._parents, :, :]
        parents[..., 0, :, :] = np.eye(2, 3)
        local = relative(parents, worlds)
        across, up, origin = np.moveaxis(local[..., 0, :] + 1j * local[..., 1, :], -1, 0)
        mirror = np.where((across.conj() * up).imag < 0, -1, 1)
        angle = np.angle(np.where(across == 0, up * -1j, across * mirror))
        height = (up * np.exp(-1j * angle)).imag
        return np.stack([origin.real, origin.imag, angle, mirror * np.abs(across), height], axis=-1)

    def sample(self, animation: str) -> tuple[Floats, Floats, float]:
        """Return rising times (k,), values (k, bones, 5), and how far lost shear moves a vertex."""
        duration = self.skeleton.durations[animation]
        times = np.linspace(0, duration, math.ceil(duration * _FIRST_RATE) + 1)
        worlds = self._worlds(animation, times)
        values = self.values(worlds)
        sheared = float(self._gaps(self._placed(values), worlds).max())
        unsure = np.arange(len(times) - 1)
        for _ in range(_HALVINGS):
            if not len(unsure):
                break
            middles = (times[unsure] + times[unsure + 1]) / 2
            true = self.values(self._worlds(animation, middles))
            ends = np.stack([values[unsure], values[unsure + 1]])
            ends[..., 2] = np.unwrap(ends[..., 2], axis=0)
            off = self._gaps(self._placed(ends.mean(axis=0)), self._placed(true)) > _TOLERANCE
            times = np.insert(times, unsure[off] + 1, middles[off])
            values = np.insert(values, unsure[off] + 1, true[off], axis=0)
            unsure = ((unsure[off] + np.arange(off.sum()))[:, None] + (0, 1)).ravel()
        values[..., 2] = np.unwrap(values[..., 2], axis=0)
        return times, values, sheared

    @cached_property
    def _parents(self) -> list[int]:
        return np.searchsorted(self.bones, [self.skeleton.parents[b] for b in self.bones]).tolist()

    @cached_property
    def _boxes(self) -> Floats:
        """Round what each bone carries, in its own space: (bones, 3, 4), homogeneous columns."""
        boxes = np.zeros((len(self.bones), 3, 4))
        for index, bone in enumerate(self.bones):
            carried = [m.points[((m.bones == bone) & (m.weights > 0)).any(1)] for m in self.meshes]
            if any(map(len, carried)):
                offsets = np.concatenate(carried) - self.setup[bone, :, 2]
                x, y = np.linalg.solve(self.setup[bone, :, :2], offsets.T)
                boxes[index] = [[x.min(), x.max()] * 2, [y.min()] * 2 + [y.max()] * 2, [1] * 4]
        return boxes

    def _worlds(self, animation: str, times: Floats) -> Floats:
        return np.array([self.skeleton.pose(animation, time).world(self.bones) for time in times])

    def _placed(self, values: Floats) -> Floats:
        x, y, angle, wide, tall = np.moveaxis(values, -1, 0)
        cos, sin = np.cos(angle), np.sin(angle)
        worlds = np.stack([wide * cos, -tall * sin, x, wide * sin, tall * cos, y], axis=-1)
        worlds = worlds.reshape(*x.shape, 2, 3)
        for bone, parent in list(enumerate(self._parents))[1:]:
            worlds[:, bone] = chained(worlds[:, parent], worlds[:, bone])
        return worlds

    def _gaps(self, first: Floats, second: Floats) -> Floats:
        """Return, for each pair of poses, a bound on how far apart any vertex is: (k,)."""
        return np.linalg.norm((first - second) @ self._boxes, axis=-2).max(axis=(1, 2))
