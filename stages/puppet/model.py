"""One view of a subject, ready for a game: the contents of puppet.npz.

View space has the frame's pixels as units, y up, and the ground anchor as its origin. It is
not mirrored. `b` counts bones.
"""

import json
import math
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..geometry.arrays import Floats, Picture, Points, Triangles
from ..plumbing.files import read_arrays, write_arrays
from ..settings.model import Point

_DEPTHS = (
    *("hind_far", "front_far", "arm_far", "leg_far", "tail"),
    *("body", "hind_near", "front_near", "leg_near", "arm_near"),
)
_PIECE_ARRAYS = ("vertices", "triangles", "weights", "uvs", "image")


@dataclass(frozen=True)
class Bone:
    name: str
    parent: int  # listed earlier; -1 for the root
    start: Point
    end: Point

    @property
    def length(self) -> float:
        return math.dist(self.start, self.end)

    @property
    def angle(self) -> float:
        """Degrees anticlockwise from +x."""
        return math.degrees(math.atan2(self.end[1] - self.start[1], self.end[0] - self.start[0]))


@dataclass(frozen=True)
class Limb:
    """A leg: two bones that IK drives, and a paw."""

    name: str
    end: str  # front or hind
    side: str  # near or far
    upper: int
    lower: int
    foot: int
    bend: int  # +1 if the lower bone turns anticlockwise as the knee bends, else -1
    radius: float  # half the thickness of the lower leg
    copied: bool = False  # hidden in the picture, and completed from the other leg of its pair

    @property
    def bones(self) -> list[int]:
        return [self.upper, self.lower, self.foot]


@dataclass(frozen=True, eq=False)
class Piece:
    """A slot's mesh: one hole-free outline, and a picture of its own."""

    name: str
    vertices: Points  # the first `hull` of them are the outline, in order
    hull: int
    triangles: Triangles
    weights: Floats  # (n, b), rows sum to 1
    uvs: Points  # 0 to 1 over `image`, v down
    image: Picture  # straight RGBA
    copied: bool = False


@dataclass(frozen=True, eq=False)
class Puppet:
    body: str
    facing: str
    anchor: Point  # the origin of view space, in frame pixels
    height: float
    area: float
    belly: float  # from the root bone down to the underside of the trunk
    bones: tuple[Bone, ...]
    bone_handles: tuple[int, ...]  # the solved handle behind each bone; -1 for a completed leg's
    handle_bones: tuple[int, ...]  # the bone that carries each solved handle
    legs: tuple[Limb, ...]
    pieces: tuple[Piece, ...] = ()  # back to front
    # How far the pieces stray from the solved mesh, as a share of `height`. Limbs that touch in
    # the picture are parted on purpose, so the second figure leaves out the `parted` share.
    error: float = 0.0
    joined_error: float = 0.0
    parted: float = 0.0

    @property
    def forward(self) -> int:
        """The sign of x towards the head."""
        return -1 if self.facing == "left" else 1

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
        return [leg.name for leg in self.legs if leg.copied]

    def twin(self, leg: Limb) -> Limb | None:
        """The other leg of the pair."""
        return next((o for o in self.legs if o.end == leg.end and o.name != leg.name), None)

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {bone.name: index for index, bone in enumerate(self.bones)}

    def has(self, bone: str) -> bool:
        return bone in self._indices

    def index(self, bone: str) -> int:
        return self._indices[bone]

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


def depth_of(slot: str) -> tuple[int, str]:
    """A key that sorts slots from back to front. A generic shape's branches lie at the back."""
    return (_DEPTHS.index(slot) if slot in _DEPTHS else -1, slot)


def write_puppet(path: Path, puppet: Puppet) -> None:
    facts = {name: getattr(puppet, name) for name in Puppet.__dataclass_fields__}
    facts["bones"] = [asdict(bone) for bone in puppet.bones]
    facts["legs"] = [asdict(leg) for leg in puppet.legs]
    facts["pieces"] = [{"name": p.name, "hull": p.hull, "copied": p.copied} for p in puppet.pieces]
    arrays = {
        f"{kind}{number}": getattr(piece, kind)
        for number, piece in enumerate(puppet.pieces)
        for kind in _PIECE_ARRAYS
    }
    write_arrays(path, facts=np.array(json.dumps(facts)), **arrays)


def read_puppet(path: Path) -> Puppet:
    """Raises the Refusal that the file holds instead of a puppet."""
    arrays: dict[str, Any] = read_arrays(path)
    facts = json.loads(arrays["facts"].item())
    facts["bones"] = [
        Bone(bone["name"], bone["parent"], tuple(bone["start"]), tuple(bone["end"]))
        for bone in facts["bones"]
    ]
    facts["legs"] = [Limb(**leg) for leg in facts["legs"]]
    facts["pieces"] = [
        Piece(**piece, **{kind: arrays[f"{kind}{number}"] for kind in _PIECE_ARRAYS})
        for number, piece in enumerate(facts["pieces"])
    ]
    return Puppet(**{k: tuple(v) if isinstance(v, list) else v for k, v in facts.items()})  # type: ignore[arg-type]
