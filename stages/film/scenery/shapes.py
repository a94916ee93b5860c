"""Pieces as faces to draw and as blocks that stop light."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...geometry.arrays import Floats
from ..score.scene import SetPiece, plane_edges

THIN = 0.002  # metres: a plane's thickness to light


@dataclass(frozen=True)
class Face:
    """A parallelogram, seen and lit from the side of its normal."""

    piece: str
    origin: Floats
    across: Floats
    down: Floats
    normal: Floats

    @property
    def size(self) -> tuple[float, float]:
        return float(np.linalg.norm(self.across)), float(np.linalg.norm(self.down))


def faces_of(name: str, piece: SetPiece) -> Iterator[Face]:
    if piece.plane:
        origin, across, down, normal = _plane(piece)
        faces = [Face(name, origin, across, down, side * normal) for side in (1, -1)]
    else:
        low, high = np.sort(np.array(piece.box, float), axis=0)
        x, y, z = np.diag(high - low)
        faces = []
        for origin, across, down, through in ((y, x, -y, z), (y, z, -y, x), (z, x, -z, y)):
            outwards = through / np.linalg.norm(through)
            faces.append(Face(name, low + origin, across, down, -outwards))
            faces.append(Face(name, low + origin + through, across, down, outwards))
    for offset in _offsets(piece):
        yield from (replace(face, origin=face.origin + offset) for face in faces)


def blocks_of(piece: SetPiece) -> list[Floats]:
    """Each block is the (4, 4) map from the unit cube into space."""
    clear = piece.glow or piece.surface.kind in ("sky", "trees")
    if not (not clear if piece.shadows is None else piece.shadows):
        return []
    if piece.plane:
        origin, across, down, normal = _plane(piece)
        corner, thickness = origin - normal * THIN / 2, normal * THIN
        shapes = [
            (across * (a1 - a0), down * (b1 - b0), thickness, corner + a0 * across + b0 * down)
            for a0, a1, b0, b1 in _around(hole_bounds(piece))
        ]
    else:
        low, high = np.sort(np.array(piece.box, float), axis=0)
        x, y, z = np.diag(high - low)
        shapes = [(x, y, z, low)]
    return [
        np.vstack([np.column_stack([*edges, corner + offset]), [0, 0, 0, 1]])
        for *edges, corner in shapes
        for offset in _offsets(piece)
    ]


def hole_bounds(piece: SetPiece) -> list[Floats]:
    """Each hole as [[left, top], [right, bottom]], in shares of its plane."""
    if not piece.holes:
        return []
    origin, across, down, _ = _plane(piece)
    flatten = np.linalg.pinv(np.array([across, down]))
    return [np.sort((np.array(hole) - origin) @ flatten, axis=0).clip(0, 1) for hole in piece.holes]


def motion_of(piece: SetPiece, state: Sequence[float] | Floats) -> Floats:
    """The (4, 4) motion for a swing and a shift. A + swing turns x to y, x to z or y to z."""
    motion = np.eye(4)
    if piece.hinge:
        i, j = {"x": (1, 2), "y": (0, 2), "z": (0, 1)}[piece.hinge.axis]
        angle = np.radians(state[0])
        motion[[i, i, j, j], [i, j, i, j]] = np.array(
            [np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)]
        )
        motion[:3, 3] = piece.hinge.point - motion[:3, :3] @ piece.hinge.point
    motion[:3, 3] += state[1:]
    return motion


def _plane(piece: SetPiece) -> tuple[Floats, Floats, Floats, Floats]:
    origin, across, down = np.array(plane_edges(piece.plane or ()), float)
    normal = np.cross(across, down)
    return origin, across, down, normal / np.linalg.norm(normal)


def _offsets(piece: SetPiece) -> Floats:
    if piece.repeat is None:
        return np.zeros((1, 3))
    return np.outer(np.arange(piece.repeat.count), piece.repeat.step)


def _around(holes: list[Floats]) -> Iterator[tuple[float, float, float, float]]:
    """Cover the unit square, less the holes, with upright strips."""
    for left, right in pairwise(sorted({0, 1, *(edge for hole in holes for edge in hole[:, 0])})):
        gaps = sorted(tuple(hole[:, 1]) for hole in holes if hole[0, 0] <= left < hole[1, 0])
        top = 0.0
        for gap_top, gap_bottom in [*gaps, (1, 1)]:
            if gap_top > top:
                yield left, right, top, gap_top
            top = max(top, gap_bottom)
