"""One view of a subject, ready for a game: a skeleton, and each layer's mesh and weights.

View space has the frame's pixels as units, y up, and the ground anchor as its origin. It is not
mirrored.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry.arrays import Floats, Picture, Points, Triangles
from .data import Point
from .plan import BodyPlan
from .skeleton import Skeleton

# A level trunk that is short against both the body's height and its bulk points at the camera.
_HEAD_ON_TRUNK = 0.2  # body heights
_HEAD_ON_BULK = 0.33  # of the square root of its area, which long legs and a neck add little to


@dataclass(frozen=True, eq=False)
class Piece:
    """A layer as a slot's mesh: one hole-free outline, and a picture of its own."""

    name: str
    depth: float  # greater is nearer
    vertices: Points  # the first `hull` of them are the outline, in order
    hull: int
    triangles: Triangles  # anticlockwise, in the order that they are drawn
    weights: Floats  # (n, b), rows sum to 1
    uvs: Points  # 0 to 1 over `image`, v down
    image: Picture  # straight RGBA
    copied: bool = False
    prop: bool = False  # the user's own picture, carried by one bone


@dataclass(frozen=True, eq=False)
class Character:
    plan: BodyPlan
    skeleton: Skeleton  # in view space
    facing: str
    anchor: Point  # the origin of view space, in frame pixels
    height: float
    area: float
    belly: float  # from the trunk's bones down to its underside
    radii: Floats  # (b,) half the thickness of each bone's own layer, across the bone's middle
    pieces: tuple[Piece, ...] = ()  # back to front
    error: float = 0.0  # how far the pieces stray from the solved mesh, as a share of `height`
    confidence: float = 1.0  # the mean chance that a joint is right

    @property
    def forward(self) -> int:
        """The sign of x towards the head."""
        return -1 if self.facing == "left" else 1

    @cached_property
    def head_on(self) -> bool:
        """Whether forward is out of the picture, so that limbs shorten where they would swing."""
        spine = self.skeleton.joints(self.skeleton.trunk)
        least = min(_HEAD_ON_TRUNK * self.height, _HEAD_ON_BULK * math.sqrt(self.area))
        short = abs(spine[-1, 0] - spine[0, 0]) < least
        return self.facing == "front" or bool(short and not self.plan.upright)

    @property
    def size(self) -> float:
        """What views are registered by: a turn changes the area, and a nod the height."""
        return math.sqrt(self.height * math.sqrt(self.area))

    @property
    def to_frame(self) -> Floats:
        """The 2x3 matrix from view space to frame pixels."""
        return np.array([[1.0, 0.0, self.anchor[0]], [0.0, -1.0, self.anchor[1]]])

    def to_view(self, frame_points: Points) -> Points:
        return (frame_points - self.anchor) * (1, -1)

    @property
    def copied_legs(self) -> list[str]:
        return [leg.name for leg in self.skeleton.legs if leg.made]

    @cached_property
    def vertices(self) -> Points:
        return np.concatenate([piece.vertices for piece in self.pieces])

    @cached_property
    def weights(self) -> Floats:
        return np.concatenate([piece.weights for piece in self.pieces])

    @cached_property
    def first_vertices(self) -> list[int]:
        """Where each piece starts in `vertices`, and then their number."""
        return np.cumsum([0, *(len(piece.vertices) for piece in self.pieces)]).tolist()

    @cached_property
    def triangles(self) -> Triangles:
        starts = zip(self.pieces, self.first_vertices, strict=False)
        return np.concatenate([piece.triangles + first for piece, first in starts])

    @property
    def vertex_count(self) -> int:
        return self.first_vertices[-1]

    @property
    def max_influences(self) -> int:
        return int(np.count_nonzero(self.weights, axis=1).max())
