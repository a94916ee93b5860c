"""Local changes to found pixels, each masked by a handle's solved weight."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...mesh.geometry import Mesh, interpolate
from ...puppet.model import Piece, Puppet
from ...puppet.sampling import piece_pixels
from ..score.model import Regrade

LUMA = np.array([0.2126, 0.7152, 0.0722])


def regraded(puppet: Puppet, mesh: Mesh, weights: Floats, regrades: Sequence[Regrade]) -> Puppet:
    """`weights` has a row for each of the mesh's vertices and a column for each regrade."""

    def change(piece: Piece) -> Piece:
        seen = piece.image[..., 3] > 0
        masks = interpolate(mesh, weights, piece_pixels(puppet, piece)[seen])
        colours = piece.image[seen, :3].astype(float)
        for regrade, mask in zip(regrades, masks.T, strict=True):
            grey = (colours @ LUMA)[:, None]
            graded = (grey + (colours - grey) * regrade.saturation) * regrade.gain
            colours += mask[:, None] * (graded * regrade.tint / 255 - colours)
        image = piece.image.copy()
        image[seen, :3] = colours.round().clip(0, 255)
        return replace(piece, image=image)

    return replace(puppet, pieces=tuple(map(change, puppet.pieces)))
