"""The outline of each foot, which says how high its ankle stands. In `Figure`'s terms."""

import cmath
from dataclasses import dataclass

import cv2
import numpy as np

from ..geometry.complex_points import Complex, as_complex
from ..geometry.mesh import segment_distances
from ..model.character import Character
from ..model.skeleton import BoneChain
from .figure import Figure

_MIDPOINTS = (np.arange(6) + 0.5) / 6
_TOE = cmath.rect(1, -1.1)  # the toe is the foot's furthest point this way: down and ahead


@dataclass(frozen=True, eq=False)
class Sole:
    hull: Complex  # the foot's convex hull in the picture, from its ankle

    def depth(self, turn: float) -> float:
        """Return how far the foot hangs below its ankle once it has turned."""
        return -float((self.hull * cmath.rect(1, turn)).imag.min())

    def rolled(self, start: float, end: float) -> float:
        """Return how far the ankle advances as the foot rolls between two turns without slip."""
        turns = start + (end - start) * _MIDPOINTS
        return float(
            (np.exp(1j * turns)[:, None] * self.hull).imag.min(axis=1).mean() * (end - start)
        )

    def toe(self, turn: float) -> complex:
        """Return the point that a foot planted at this turn tips over, as it is in the picture."""
        return complex(self.hull[(self.hull * cmath.rect(1, turn) / _TOE).real.argmax()])


def sole_of(character: Character, leg: BoneChain) -> Sole:
    """Return the hull of the opaque pixels beyond a leg's ankle; with no pieces, of the bone."""
    skeleton, foot = character.skeleton, leg.bones[-1]
    bare = Sole(Figure(character).vectors[[foot]])
    pieces = [piece for piece in character.pieces if piece.weights[:, foot].any()]
    if not pieces:
        return bare
    piece = max(pieces, key=lambda each: each.weights[:, foot].sum())
    opaque = (piece.image[..., 3] > piece.image[..., 3].max() // 2).astype(np.uint8)
    rims = cv2.findContours(opaque, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    if not rims:
        return bare
    uvs = (np.concatenate(rims)[:, 0] + 0.5) / opaque.shape[::-1]
    lifted, rim = (np.column_stack([each, np.ones(len(each))]) for each in (piece.uvs, uvs))
    points = rim @ np.linalg.lstsq(lifted, piece.vertices, rcond=None)[0]
    bones = [bone for bone in range(len(skeleton)) if piece.weights[:, bone].any()]
    gaps, _ = segment_distances(points[:, None], skeleton.heads[bones], skeleton.tails[bones])
    own = points[gaps[:, bones.index(foot)] <= gaps.min(axis=1) + 1e-6] - skeleton.heads[foot]
    if not len(own):
        return bare
    hull = cv2.convexHull((own * (character.forward, 1)).astype(np.float32))[:, 0]
    return Sole(as_complex(hull.astype(float)))
