"""Look up a character's pieces at places in its frame."""

import numpy as np

from ..geometry.arrays import Floats, Points
from ..geometry.mesh import Mesh, interpolate
from ..model.character import Character, Piece


def weights_at(character: Character, piece: Piece, frame_points: Points) -> Floats:
    """Return a piece's weights at frame pixels: (k, b). Outside it, they are its outline's."""
    mesh = Mesh(piece.vertices, piece.triangles)
    return interpolate(mesh, piece.weights, character.to_view(frame_points))


def piece_pixels(character: Character, piece: Piece) -> Floats:
    """Return the frame pixel under each texel of a piece's image: (height, width, 2)."""
    height, width = piece.image.shape[:2]
    frame = _homogeneous(piece.vertices) @ character.to_frame.T
    to_frame = np.linalg.lstsq(_homogeneous(piece.uvs), frame, rcond=None)[0]
    u, v = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    return np.stack([u, v, np.ones_like(u)], axis=-1) @ to_frame


def _homogeneous(points: Points) -> Floats:
    return np.column_stack([points, np.ones(len(points))])
