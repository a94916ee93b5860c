"""The rig spec of a set of views: their bones, slots, meshes and IK."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..geometry.arrays import Floats, Points
from ..poses.posture import rotation_matrices
from ..puppet.model import Piece, Puppet, depth_of
from .paths import ATLAS

Spec = dict[str, Any]

IMAGES = "images"
FLOOR = "floor"
FOOTSTEP = "footstep"
_FLOOR_REACH = 20  # body heights that the floor clip spans each way
_DECIMALS = 4


@dataclass(frozen=True, eq=False)
class Cast:
    """The views of one skeleton, by label. Its world is the view space of `main`."""

    name: str
    puppets: Mapping[str, Puppet]
    main: str
    scales: Mapping[str, float] | None = None  # by default, every view gets the size of `main`

    def scale(self, label: str) -> float:
        if self.scales is not None:
            return self.scales[label]
        return self.puppets[self.main].size / self.puppets[label].size

    @cached_property
    def slots(self) -> list[str]:
        """Back to front, after the floor clip. The views share them."""
        return sorted({piece.name for _, piece in self.pieces()}, key=depth_of)

    def pieces(self) -> Iterator[tuple[str, Piece]]:
        return ((label, p) for label, puppet in self.puppets.items() for p in puppet.pieces)

    def show(self, label: str) -> dict[str, str | None]:
        """The attachment of each slot while one view is on show."""
        own = {piece.name for piece in self.puppets[label].pieces}
        return {slot: f"{label}/{slot}" if slot in own else None for slot in self.slots}


def rig_spec(cast: Cast, *, atlas: str = ATLAS, events: Iterable[str] = ()) -> Spec:
    """`atlas` is the packed atlas's path from where the spec will be written."""
    main = cast.puppets[cast.main]
    box = main.vertices * cast.scale(cast.main)
    (x, y), (width, height) = box.min(axis=0), np.ptp(box, axis=0)
    bones = [
        {"name": "root"},
        {"name": "place", "parent": "root"},
        {"name": "ground", "parent": "place"},
        {"name": "flip", "parent": "place"},
    ]
    skin: Spec = {FLOOR: {FLOOR: _floor_clip(height)}} | {slot: {} for slot in cast.slots}
    for label, piece in cast.pieces():
        skin[piece.name][f"{label}/{piece.name}"] = _mesh(label, cast.puppets[label], piece)
    shown = cast.show(cast.main)
    return {
        "spec": "rigc-rig/1",
        "name": cast.name,
        "atlas": atlas,
        "skeleton": _rounded(x=x, y=y, width=width, height=height) | {"images": f"./{IMAGES}/"},
        "bones": bones + [bone for label in cast.puppets for bone in _bones(cast, label)],
        "slots": [
            {"name": FLOOR, "bone": "ground", "attachment": None},
            *({"name": slot, "bone": "flip", "attachment": shown[slot]} for slot in cast.slots),
        ],
        "skins": {"default": skin},
        "constraints": [ik for label, puppet in cast.puppets.items() for ik in _ik(label, puppet)],
        "events": {name: {} for name in (FOOTSTEP, *events)},
    }


def in_parents(puppet: Puppet, origins: Floats, turns: Floats) -> Floats:
    """Return where each bone starts in its parent's space: (..., b, 2), from view space."""
    parents = np.array([bone.parent for bone in puppet.bones])
    angles = (turns + [bone.angle for bone in puppet.bones])[..., parents]
    local = np.einsum(
        "...ij,...j->...i", rotation_matrices(-angles), origins - origins[..., parents, :]
    )
    return np.where(parents[:, None] < 0, origins, local)


def _bones(cast: Cast, label: str) -> Iterator[Spec]:
    puppet, view, scale = cast.puppets[label], f"{label}/view", cast.scale(label)
    yield {"name": view, "parent": "flip"} | (
        {} if scale == 1 else {"scaleX": scale, "scaleY": scale}
    )
    starts = in_parents(
        puppet, np.array([b.start for b in puppet.bones]), np.zeros(len(puppet.bones))
    )
    for bone, (x, y) in zip(puppet.bones, starts.tolist(), strict=True):
        parent = puppet.bones[bone.parent] if bone.parent >= 0 else None
        name = f"{label}/{bone.name}"
        yield {
            "name": name,
            "parent": f"{label}/{parent.name}" if parent else view,
            "length": bone.length,
            "x": x,
            "y": y,
            "rotation": math.remainder(bone.angle - (parent.angle if parent else 0), 360),
        }
        yield {"name": f"{name}_skin", "parent": name, "length": bone.length}
    for leg in puppet.legs:
        x, y = puppet.bones[leg.lower].end
        yield {"name": f"{label}/{leg.name}_target", "parent": view, "x": x, "y": y, "icon": "ik"}


def _ik(label: str, puppet: Puppet) -> Iterator[Spec]:
    for leg in puppet.legs:
        name = f"{label}/{leg.name}"
        yield {
            "name": name,
            "type": "ik",
            "bones": [f"{name}_upper", f"{name}_lower"],
            "target": f"{name}_target",
            "bendPositive": leg.bend > 0,
        }


def _mesh(label: str, puppet: Puppet, piece: Piece) -> Spec:
    local = to_bone_spaces(puppet, piece.vertices[:, None] - [b.start for b in puppet.bones])
    weights: list[list[Spec]] = [[] for _ in piece.vertices]
    for vertex, bone in np.argwhere(piece.weights).tolist():
        x, y = local[vertex, bone]
        binding = {"bone": f"{label}/{puppet.bones[bone].name}_skin", **_rounded(x=x, y=y)}
        weights[vertex].append(binding | {"weight": round(float(piece.weights[vertex, bone]), 6)})
    ring = np.arange(piece.hull)
    return {
        "type": "mesh",
        "uvs": piece.uvs.round(6).ravel().tolist(),
        "triangles": piece.triangles.ravel().tolist(),
        "weights": weights,
        "hull": piece.hull,
        "edges": (2 * np.stack([ring, np.roll(ring, -1)], axis=1)).ravel().tolist(),
        "width": piece.image.shape[1],
        "height": piece.image.shape[0],
    }


def to_bone_spaces(puppet: Puppet, vectors: Points) -> Points:
    """Turn (n, b, 2) vectors from view space into each bone's setup space."""
    turn = rotation_matrices(-np.array([bone.angle for bone in puppet.bones]))
    return np.einsum("bij,nbj->nbi", turn, vectors)


def _floor_clip(height: float) -> Spec:
    reach = round(_FLOOR_REACH * height)
    corners = [-reach, 0, reach, 0, reach, reach, -reach, reach]
    return {"type": "clipping", "vertexCount": 4, "vertices": corners}


def _rounded(**numbers: float) -> Spec:
    return {name: round(float(number), _DECIMALS) for name, number in numbers.items()}
