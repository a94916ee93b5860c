"""Local changes to found pixels, each masked by a handle's solved weight."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from ...geometry.arrays import Floats
from ...geometry.mesh import Mesh, interpolate
from ...puppet.model import Piece, Puppet
from ...puppet.sampling import piece_pixels
from ..score.model import Regrade

LUMA = np.array([0.2126, 0.7152, 0.0722])
SAMPLES = 48  # a side: weights are smooth


def regraded(puppet: Puppet, mesh: Mesh, weights: Floats, regrades: Sequence[Regrade]) -> Puppet:
    """`weights` has a row for each of the mesh's vertices and a column for each regrade."""

    def change(piece: Piece) -> Piece:
        seen = piece.image[..., 3] > 0
        masks = _masks(piece_pixels(puppet, piece), mesh, weights)[seen]
        colours = piece.image[seen, :3].astype(float)
        for regrade, mask in zip(regrades, masks.T, strict=True):
            grey = (colours @ LUMA)[:, None]
            graded = (grey + (colours - grey) * regrade.saturation) * regrade.gain
            colours += mask[:, None] * (graded * regrade.tint / 255 - colours)
        image = piece.image.copy()
        image[seen, :3] = colours.round().clip(0, 255)
        return replace(piece, image=image)

    return replace(puppet, pieces=tuple(map(change, puppet.pieces)))


def _masks(pixels: Floats, mesh: Mesh, weights: Floats) -> Floats:
    coarse = cv2.resize(pixels, (SAMPLES, SAMPLES)).reshape(-1, 2)
    columns = interpolate(mesh, weights, coarse).T.reshape(-1, SAMPLES, SAMPLES)
    return np.dstack([cv2.resize(np.ascontiguousarray(c), pixels.shape[1::-1]) for c in columns])
