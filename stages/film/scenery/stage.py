"""A set's faces, with a grid of points on each at which light is worked out."""

from collections.abc import Mapping

import numpy as np

from ...geometry.arrays import Floats
from .lights import inverted
from .settings import ScenerySettings
from .shapes import blocks_of, faces_of

POINTS_PER_METRE = 26
MAX_POINTS_A_SIDE = 140
MAX_POINTS, MAX_LIT_POINTS = 1_000_000, 6_000_000  # in the set; and counted once for each light
LIFT = 0.004  # metres off its face, so that a point is not shadowed by its own piece


class Stage:
    def __init__(self, settings: ScenerySettings) -> None:
        self.settings = settings
        pieces = settings.pieces
        self.faces = [face for name, piece in pieces.items() for face in faces_of(name, piece)]
        self.grids = self._grid_shapes()
        self.starts = np.cumsum([0, *(rows * columns for rows, columns in self.grids)])
        self.blocks = {name: blocks_of(piece) for name, piece in pieces.items()}
        fixed = (name for name in pieces if name not in settings.moving)
        self.fixed_blocks = inverted(block for name in fixed for block in self.blocks[name])

    def span(self, index: int) -> slice:
        return slice(self.starts[index], self.starts[index + 1])

    def points_and_normals(self) -> tuple[Floats, Floats]:
        """(k, 3) each, with every piece at rest."""
        points, normals = np.empty((2, self.starts[-1], 3))
        for index, face in enumerate(self.faces):
            points[self.span(index)] = self.points_on(index)
            normals[self.span(index)] = face.normal
        return points, normals

    def points_on(self, index: int) -> Floats:
        face = self.faces[index]
        # Just inside the edges, where a point might otherwise be inside a neighbouring piece.
        down, across = (
            np.linspace(0, 1, count).clip(0.2 / count, 1 - 0.2 / count)
            for count in self.grids[index]
        )
        rows = face.origin + LIFT * face.normal + down[:, None] * face.down
        return (rows[:, None] + across[:, None] * face.across).reshape(-1, 3)

    def moving_blocks(self, motions: Mapping[str, Floats]) -> Floats:
        return inverted(
            motion @ block for name, motion in motions.items() for block in self.blocks[name]
        )

    def _grid_shapes(self) -> list[tuple[int, int]]:
        """Rows and columns. In a large set they are further apart, so that its light fits."""
        sizes = np.reshape([face.size for face in self.faces], (-1, 2))
        sizes[[bool(self.settings.pieces[face.piece].glow) for face in self.faces]] = 0
        between = np.minimum(sizes * POINTS_PER_METRE, MAX_POINTS_A_SIDE - 2)
        most = min(MAX_POINTS, MAX_LIT_POINTS / len(self.settings.lights))
        while (counts := between.astype(int) + 2).prod(axis=1).sum() > most:
            between *= 0.95
        return [(rows, columns) for columns, rows in counts.tolist()]
