"""A character as a cloud of skinned points, and how each parameter of a pose moves them.

Points are complex numbers, x + iy with y up, in working pixels: a subject is about SIZE of them
across, whatever the footage's resolution. A pose is a vector: the origin's x and y, the log of
the scale, each bone's turn in its parent (radians), the logs of the length and the width of each
bone outside the limbs, and how far each limb's top has slid over the trunk, as a shoulder blade
does. So a trunk or a neck can be foreshortened, and a limb keeps its length.
"""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Floats, Indices, Mask
from ..geometry.complex_points import Complex, as_complex, as_points
from ..model.character import Character
from ..model.kinematics import Posture, articulate, posed_tails, skin, skin_matrices
from .samples import sample_character

SIZE = 128  # the square root of the subject's area, in working pixels
SCALE = 2  # where a pose holds the scale; the origin comes before it
LIMBS = ("leg", "arm", "wing", "fin")
_SUBPIXEL_BITS = 4
_NUDGE = 1e-6


class Body:
    """Poses may have leading axes, except in `points` and `linearise`."""

    def __init__(self, character: Character) -> None:
        self.character = character
        self.skeleton = skeleton = character.skeleton
        self.zoom = SIZE / np.sqrt(character.area)
        self.samples = sample_character(character, self.zoom)
        chains = skeleton.chains
        self.elastic = np.array([b for c in chains if c.role not in LIMBS for b in c.bones])
        self.sliding = np.array([chain.bones[0] for chain in skeleton.with_role(*LIMBS)], np.intp)
        self.turns = SCALE + 1 + np.arange(len(skeleton))
        self.stretches = self.turns[-1] + 1 + np.arange(2 * len(self.elastic)).reshape(-1, 2)
        self.slides = self.stretches.max() + 1 + np.arange(2 * len(self.sliding)).reshape(-1, 2)
        self.size = self.stretches.max() + 1 + self.slides.size

        self._rest = as_points(self.samples.points) / self.zoom
        self.carried = self.samples.weights @ skeleton.lineage  # (n, b): what moves with each joint
        # Skinning is linear in the bones' matrices, with these coefficients: (n, 3b).
        lifted = np.column_stack([self._rest, np.ones(len(self._rest))])
        self._linear = np.hstack(
            [own[:, None] * lifted for own in self.samples.weights.T], dtype=np.float32
        )
        self._nudges = _NUDGE * np.eye(self.size + 1, self.size, -1)
        # What the picture hid was painted in, so its colours are no evidence.
        corner = as_complex(as_points(self.samples.points).min(axis=0))
        pictured = self.samples.points - corner
        self.pictured = self.visible(
            pictured, tuple(as_points(pictured).max(axis=0).astype(int)[::-1])
        )

    def posture(self, pose: Floats) -> Posture:
        """Return the pose in view space, without its origin and scale."""
        turns = pose[..., self.turns]
        stretch, shifts = np.ones((*turns.shape, 2)), np.zeros((*turns.shape, 2))
        stretch[..., self.elastic, :] = np.exp(pose[..., self.stretches])
        shifts[..., self.sliding, :] = pose[..., self.slides] / self.zoom
        return articulate(self.skeleton, turns, shifts, stretch)

    def starts(self, pose: Floats) -> Complex:
        """Return where each bone starts, before placement."""
        return self.zoom * as_complex(self.posture(pose).origins)

    def ends(self, pose: Floats) -> Complex:
        """Return where each bone ends, before placement."""
        return self.zoom * as_complex(posed_tails(self.skeleton, self.posture(pose)))

    def shape(self, pose: Floats, chosen: NDArray | slice = np.s_[:]) -> Complex:
        """Return where the `chosen` samples are, before placement."""
        matrices = self.zoom * skin_matrices(self.skeleton, self.posture(pose))
        return as_complex(skin(self._rest[chosen], self.samples.weights[chosen], matrices))

    def points(self, pose: Floats) -> Complex:
        return place(pose, self.shape(pose))

    def linearise(self, pose: Floats) -> tuple[Complex, Callable[[Indices], NDArray[np.float32]]]:
        """Return the placed samples (n,), and what gives `m` of their derivatives: (2, m, size).

        Only the bones' matrices are differentiated, by finite differences.
        """
        poses = pose + self._nudges
        matrices = skin_matrices(self.skeleton, self.posture(poses))
        matrices *= self.zoom * np.exp(poses[:, SCALE, None, None, None])
        matrices[..., 2] += poses[:, None, :SCALE]
        columns = matrices.transpose(2, 1, 3, 0).reshape(2, -1, len(poses))
        slopes = ((columns[..., 1:] - columns[..., :1]) / _NUDGE).astype(np.float32)
        points = as_complex(skin(self._rest, self.samples.weights, matrices[0]))
        return points, lambda chosen: self._linear[chosen] @ slopes

    def layers(self, points: Complex, shape: tuple[int, ...]) -> NDArray[np.uint8]:
        """Draw the number of the front piece at each pixel, counted from 1; 0 is background."""
        canvas = np.zeros(shape[:2], np.uint8)
        corners = np.rint(as_points(points) * 2**_SUBPIXEL_BITS).astype(np.int32)
        for piece, ring in self.samples.rings:
            cv2.fillPoly(canvas, [corners[ring]], piece + 1, shift=_SUBPIXEL_BITS)
        return canvas

    def visible(self, points: Complex, shape: tuple[int, ...]) -> Mask:
        """Return which samples lie inside their piece, with no other in front of them."""
        front = nearest_pixels(self.layers(points, shape), points)
        return (front == self.samples.pieces + 1) & self.samples.inner


def place(pose: Floats, shape: Complex) -> Complex:
    """Return points of a posed body, scaled and moved into its window."""
    return complex(pose[0], pose[1]) + np.exp(pose[SCALE]) * shape


def nearest_pixels(image: NDArray, points: Complex) -> NDArray:
    rows = np.clip(np.rint(points.imag).astype(np.intp), 0, image.shape[0] - 1)
    return image[rows, np.clip(np.rint(points.real).astype(np.intp), 0, image.shape[1] - 1)]
