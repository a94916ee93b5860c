"""The rig spec of a set of views: their bones, slots, meshes and constraints."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..geometry.arrays import Floats, Picture
from ..model.character import Character, Piece
from ..model.kinematics import Posture, rest, rotation_matrices
from ..model.motion import FOOTSTEP
from ..model.skeleton import Skeleton
from .follow_through import physics_constraints
from .leg_ik import LegIk
from .leg_ik import Spec as Spec
from .paths import ATLAS

IMAGES = "images"
FLOOR = "floor"
_FLOOR_REACH = 20  # body heights that the floor clip spans each way
_DECIMALS = 2  # of a pixel. Bones keep more, as IK magnifies their errors at a straight knee
_WEIGHT_DECIMALS = 4
_UV_DECIMALS = 5


@dataclass(frozen=True, eq=False)
class Cast:
    """The views of one skeleton, by label. Its world is the view space of `main`."""

    name: str
    characters: Mapping[str, Character]
    main: str
    scales: Mapping[str, float] | None = None  # by default, every view gets the size of `main`
    physics: bool = False  # tails and ears trail behind the keys
    crisp: bool = False  # it is pixel art, whatever has been done to its colours
    # Each skin's own pictures, by attachment. For the rest it wears the default skin's.
    skins: Mapping[str, Mapping[str, Picture]] = field(default_factory=dict)

    def scale(self, label: str) -> float:
        if self.scales is not None:
            return self.scales[label]
        return self.characters[self.main].size / self.characters[label].size

    @cached_property
    def slots(self) -> list[str]:
        """Back to front, after the floor clip. The views share them, in the main view's order."""
        pieces = [*(piece for _, piece in self.pieces()), *self.characters[self.main].pieces]
        depths = {piece.name: piece.depth for piece in pieces}
        order = {piece.name: index for index, piece in enumerate(self.characters[self.main].pieces)}
        return sorted(depths, key=lambda slot: (depths[slot], order.get(slot, -1), slot))

    def pieces(self) -> Iterator[tuple[str, Piece]]:
        return ((label, p) for label, each in self.characters.items() for p in each.pieces)

    def images(self) -> dict[str, Picture]:
        """Return every picture, by the name of its region in the atlas."""
        images = {f"{label}/{piece.name}": piece.image for label, piece in self.pieces()}
        worn = ((skin, *item) for skin, own in self.skins.items() for item in own.items())
        return images | {_region(skin, name): image for skin, name, image in worn}

    def show(self, label: str) -> dict[str, str | None]:
        """Return the attachment of each slot while one view is on show."""
        own = {piece.name for piece in self.characters[label].pieces}
        return {slot: f"{label}/{slot}" if slot in own else None for slot in self.slots}

    def order(self, label: str) -> list[str]:
        """Return the slots from back to front while one view is on show."""
        own = [piece.name for piece in self.characters[label].pieces]
        in_turn = iter(own)
        return [next(in_turn) if slot in own else slot for slot in self.slots]


def rig_spec(cast: Cast, *, atlas: str = ATLAS, events: Iterable[str] = ()) -> Spec:
    """Return the rig spec. `atlas` is the packed atlas's path from where it will be written."""
    box = cast.characters[cast.main].vertices * cast.scale(cast.main)
    (x, y), (width, height) = box.min(axis=0), np.ptp(box, axis=0)
    bones = [
        {"name": "root"},
        {"name": "place", "parent": "root"},
        {"name": "ground", "parent": "place"},
        {"name": "flip", "parent": "place"},
    ]
    skin: Spec = {FLOOR: {FLOOR: _floor_clip(height)}} | {slot: {} for slot in cast.slots}
    for label, piece in cast.pieces():
        mesh = _mesh(label, cast.characters[label].skeleton, piece)
        skin[piece.name][f"{label}/{piece.name}"] = mesh
    shown = cast.show(cast.main)
    return {
        "spec": "rigc-rig/1",
        "name": cast.name,
        "atlas": atlas,
        "skeleton": _rounded(x=x, y=y, width=width, height=height) | {"images": f"./{IMAGES}/"},
        "bones": bones + [bone for label in cast.characters for bone in _bones(cast, label)],
        "slots": [
            {"name": FLOOR, "bone": "ground", "attachment": None},
            *({"name": slot, "bone": "flip", "attachment": shown[slot]} for slot in cast.slots),
        ],
        "skins": {"default": skin} | {name: _other_skin(cast, name, skin) for name in cast.skins},
        "constraints": [each for label in cast.characters for each in _constraints(cast, label)],
        "events": {name: {} for name in (FOOTSTEP, *events)},
    }


def in_parents(skeleton: Skeleton, posture: Posture) -> Floats:
    """Return where each bone starts in its parent's space: (..., b, 2)."""
    parents, origins = skeleton.parents, posture.origins
    turn = rotation_matrices(-(posture.turns + skeleton.angles)[..., parents])
    local = np.einsum("...ij,...j->...i", turn, origins - origins[..., parents, :])
    return np.where(parents[:, None] < 0, origins, local)


def _bones(cast: Cast, label: str) -> Iterator[Spec]:
    skeleton, view, scale = cast.characters[label].skeleton, f"{label}/view", cast.scale(label)
    yield {"name": view, "parent": "flip"} | (
        {} if scale == 1 else {"scaleX": scale, "scaleY": scale}
    )
    for bone, (x, y) in enumerate(in_parents(skeleton, rest(skeleton)).tolist()):
        name, parent = f"{label}/{skeleton.names[bone]}", skeleton.parents[bone]
        angle = skeleton.angles[bone] - (skeleton.angles[parent] if parent >= 0 else 0)
        length = float(skeleton.lengths[bone])
        yield {
            "name": name,
            "parent": f"{label}/{skeleton.names[parent]}" if parent >= 0 else view,
            "length": length,
            "x": x,
            "y": y,
            "rotation": math.remainder(math.degrees(angle), 360),
        }
        yield {"name": f"{name}_skin", "parent": name, "length": length}
    for leg in skeleton.legs:
        yield from LegIk(skeleton, leg).bones(label)


def _constraints(cast: Cast, label: str) -> Iterator[Spec]:
    character = cast.characters[label]
    for leg in character.skeleton.legs:
        yield from LegIk(character.skeleton, leg).constraints(label)
    if cast.physics:
        yield from physics_constraints(label, character)


def _mesh(label: str, skeleton: Skeleton, piece: Piece) -> Spec:
    turn = rotation_matrices(-skeleton.angles)
    local = np.einsum("bij,nbj->nbi", turn, piece.vertices[:, None] - skeleton.heads)
    weights: list[list[Spec]] = [[] for _ in piece.vertices]
    shares = _rounded_weights(piece.weights)
    for vertex, bone in np.argwhere(shares).tolist():
        x, y = local[vertex, bone]
        binding = {"bone": f"{label}/{skeleton.names[bone]}_skin", **_rounded(x=x, y=y)}
        weights[vertex].append(binding | {"weight": float(shares[vertex, bone])})
    ring = np.arange(piece.hull)
    return {
        "type": "mesh",
        "uvs": piece.uvs.round(_UV_DECIMALS).ravel().tolist(),
        "triangles": piece.triangles.ravel().tolist(),
        "weights": weights,
        "hull": piece.hull,
        "edges": (2 * np.stack([ring, np.roll(ring, -1)], axis=1)).ravel().tolist(),
        "width": piece.image.shape[1],
        "height": piece.image.shape[0],
    }


def _rounded_weights(weights: Floats) -> Floats:
    """Each row still sums to 1, or its vertex would drift as the skeleton leaves the origin."""
    shares = weights.astype(float).round(_WEIGHT_DECIMALS)
    shares[np.arange(len(shares)), shares.argmax(axis=1)] += 1 - shares.sum(axis=1)
    return shares.round(_WEIGHT_DECIMALS)


def _region(skin: str, attachment: str) -> str:
    return f"skins/{skin}/{attachment}"


def _other_skin(cast: Cast, skin: str, default: Spec) -> Spec:
    slots = {
        slot: {
            name: mesh | {"path": _region(skin, name)}
            for name, mesh in meshes.items()
            if name in cast.skins[skin]
        }
        for slot, meshes in default.items()
    }
    return {slot: meshes for slot, meshes in slots.items() if meshes}


def _floor_clip(height: float) -> Spec:
    reach = round(_FLOOR_REACH * height)
    corners = [-reach, 0, reach, 0, reach, reach, -reach, reach]
    return {"type": "clipping", "vertexCount": 4, "vertices": corners}


def _rounded(**numbers: float) -> Spec:
    return {name: round(float(number), _DECIMALS) for name, number in numbers.items()}
