"""Local changes to found pixels, each masked by a handle's weight."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from ...geometry.arrays import Floats
from ...geometry.mesh import Mesh, interpolate
from ...model.character import Character, Piece
from ..score.model import Regrade

LUMA = np.array([0.2126, 0.7152, 0.0722])
SAMPLES = 48  # a side: weights are smooth


def regraded(character: Character, regrades: Sequence[Regrade]) -> Character:
    """Return the character with its pictures changed. A handle that it lacks changes nothing."""
    names = character.skeleton.names
    regrades = [regrade for regrade in regrades if regrade.handle in names]
    if not regrades:
        return character
    bones = [names.index(regrade.handle) for regrade in regrades]

    def change(piece: Piece) -> Piece:
        seen = piece.image[..., 3] > 0
        masks = _masks(piece, bones)[seen]
        colours = piece.image[seen, :3].astype(float)
        for regrade, mask in zip(regrades, masks.T, strict=True):
            grey = (colours @ LUMA)[:, None]
            graded = (grey + (colours - grey) * regrade.saturation) * regrade.gain
            colours += mask[:, None] * (graded * regrade.tint / 255 - colours)
        image = piece.image.copy()
        image[seen, :3] = colours.round().clip(0, 255)
        return replace(piece, image=image)

    return replace(character, pieces=tuple(map(change, character.pieces)))


def _masks(piece: Piece, bones: list[int]) -> Floats:
    """Each bone's weight at each pixel of the piece's picture: (height, width, bones)."""
    coarse = (np.indices((SAMPLES, SAMPLES))[::-1].reshape(2, -1).T + 0.5) / SAMPLES
    weights = interpolate(Mesh(piece.uvs, piece.triangles), piece.weights[:, bones], coarse)
    columns = np.ascontiguousarray(weights.T).reshape(-1, SAMPLES, SAMPLES)
    return np.dstack([cv2.resize(column, piece.image.shape[1::-1]) for column in columns])
