"""A puppet as a cloud of skinned points, and how each parameter of a pose moves them.

Points are complex numbers, x + iy with y up, in working pixels: a subject is about SIZE of them
across, whatever the footage's resolution. A pose is a vector: the origin's x and y, the log of
the scale, each bone's turn in its parent (radians), the log of each bone's length, and how far
each leg's top has slid over the trunk, as a shoulder blade does.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Floats, Mask
from ..poses.posture import Posture
from ..puppet.model import Puppet
from .samples import Complex, sample_puppet

SIZE = 128  # the square root of the subject's area, in working pixels
SCALE = 2  # where a pose holds the scale; the origin comes before it
_SUBPIXEL_BITS = 4


@dataclass(frozen=True)
class Bones:
    """A posed skeleton, before it is scaled and moved into the picture."""

    starts: Complex
    directions: Complex
    stretch: Floats


class Body:
    def __init__(self, puppet: Puppet) -> None:
        self.puppet = puppet
        self.zoom = SIZE / np.sqrt(puppet.area)
        self.samples = sample_puppet(puppet, self.zoom)
        count = len(puppet.bones)
        self.parents = [bone.parent for bone in puppet.bones]
        self.starts = self.zoom * np.array([complex(*bone.start) for bone in puppet.bones])
        self.lengths = self.zoom * np.array([bone.length for bone in puppet.bones])
        self.angles = np.radians([bone.angle for bone in puppet.bones])
        self.sliding = np.array([leg.upper for leg in puppet.legs], np.intp)
        self.turns = SCALE + 1 + np.arange(count)
        self.stretches = self.turns + count
        self.slides = self.stretches[-1] + 1 + np.arange(2 * len(self.sliding)).reshape(-1, 2)
        self.size = SCALE + 1 + 2 * count + self.slides.size

        # carries[i, j] is 1 where bone i is bone j or hangs from it.
        self.carries = np.eye(count)
        for bone in range(1, count):
            self.carries[bone] += self.carries[self.parents[bone]]
        unturn = np.exp(-1j * self.angles)
        self._sockets = (self.starts - self.starts[self.parents]) * unturn[self.parents]
        self._sockets[0] = 0
        weights = self.samples.weights
        local = weights * (self.samples.points[:, None] - self.starts) * unturn
        self._along, self._across = local.real.copy(), local.imag.copy()
        self.carried = weights @ self.carries  # (n, b): the share that moves with each joint
        self._reach = self._along.copy()
        for bone in range(1, count):
            self._reach[:, self.parents[bone]] += self.carried[:, bone] * self._sockets[bone].real

    def bones(self, pose: Floats) -> Bones:
        turns = self.carries @ pose[self.turns]
        directions = np.exp(1j * (self.angles + turns))
        stretch = np.exp(pose[self.stretches])
        sockets = self._sockets.real * stretch[self.parents] + 1j * self._sockets.imag
        sockets[self.sliding] += pose[self.slides] @ (1, 1j)
        offsets = sockets * directions[self.parents]
        return Bones(self.starts[0] + self.carries @ offsets, directions, stretch)

    def ends(self, pose: Floats) -> Complex:
        """Where each bone ends, before placement."""
        bones = self.bones(pose)
        return bones.starts + bones.directions * bones.stretch * self.lengths

    def shape(self, pose: Floats) -> Complex:
        """Where the samples are, before placement."""
        return self._shares(self.bones(pose)).sum(axis=1)

    def points(self, pose: Floats) -> Complex:
        return place(pose, self.shape(pose))

    def linearise(self, pose: Floats) -> tuple[Complex, Complex]:
        """Return the placed samples (n,) and their derivatives by the pose (n, size)."""
        bones = self.bones(pose)
        shares = self._shares(bones)
        shape = shares.sum(axis=1)
        scale = np.exp(pose[SCALE])
        slide_axes = np.outer(bones.directions[self.parents][self.sliding], (1, 1j))
        columns = [
            np.broadcast_to(np.array([1, 1j]) / scale, (len(shape), 2)),
            shape[:, None],
            1j * (shares @ self.carries - self.carried * bones.starts),
            self._reach * (bones.directions * bones.stretch),
            (self.carried[:, self.sliding, None] * slide_axes).reshape(len(shape), -1),
        ]
        return place(pose, shape), scale * np.concatenate(columns, axis=1)

    def posture(self, pose: Floats, shift: complex = 0) -> Posture:
        """The pose in the puppet's view space, moved by `shift` working pixels."""
        bones = self.bones(pose)
        origins = (bones.starts + shift) / self.zoom
        return Posture(
            np.degrees(self.carries @ pose[self.turns]),
            np.column_stack([origins.real, origins.imag]),
            np.column_stack([bones.stretch, np.ones_like(bones.stretch)]),
        )

    def layers(self, points: Complex, shape: tuple[int, ...]) -> NDArray[np.uint8]:
        """Draw the number of the front piece at each pixel, counted from 1; 0 is background."""
        canvas = np.zeros(shape[:2], np.uint8)
        corners = np.rint(as_xy(points) * 2**_SUBPIXEL_BITS).astype(np.int32)
        for piece, ring in self.samples.rings:
            cv2.fillPoly(canvas, [corners[ring]], piece + 1, shift=_SUBPIXEL_BITS)
        return canvas

    def visible(self, points: Complex, shape: tuple[int, ...]) -> Mask:
        """Which samples lie inside their piece, with no other in front of them."""
        front = nearest_pixels(self.layers(points, shape), points)
        return (front == self.samples.pieces + 1) & self.samples.inner

    def _shares(self, bones: Bones) -> Complex:
        local = self._along * bones.stretch + 1j * self._across
        return self.samples.weights * bones.starts + local * bones.directions


def place(pose: Floats, shape: Complex) -> Complex:
    return complex(pose[0], pose[1]) + np.exp(pose[SCALE]) * shape


def as_xy(points: Complex) -> Floats:
    return np.stack([points.real, points.imag], axis=-1)


def nearest_pixels(image: NDArray, points: Complex) -> NDArray:
    rows = np.clip(np.rint(points.imag).astype(np.intp), 0, image.shape[0] - 1)
    return image[rows, np.clip(np.rint(points.real).astype(np.intp), 0, image.shape[1] - 1)]
