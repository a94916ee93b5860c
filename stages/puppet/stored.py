"""A character as the contents of puppet.npz."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from ..model.character import Character, Piece
from ..model.plan import BodyPlan
from ..model.skeleton import Skeleton
from ..plumbing.files import read_arrays, write_arrays

_FACTS = ("facing", "height", "area", "belly", "error", "confidence")
_PIECE_FACTS = ("name", "depth", "hull", "copied")
_PIECE_ARRAYS = ("vertices", "triangles", "weights", "uvs", "image")


def write_character(path: Path, character: Character) -> None:
    facts = {name: getattr(character, name) for name in _FACTS} | {
        "anchor": character.anchor,
        "plan": character.plan.to_json(),
        "skeleton": character.skeleton.to_json(),
        "pieces": [{name: getattr(p, name) for name in _PIECE_FACTS} for p in character.pieces],
    }
    arrays = {
        f"{kind}{number}": getattr(piece, kind)
        for number, piece in enumerate(character.pieces)
        for kind in _PIECE_ARRAYS
    }
    write_arrays(path, facts=np.array(json.dumps(facts)), radii=character.radii, **arrays)


def read_character(path: Path) -> Character:
    """Raises the Refusal that the file holds instead of a character."""
    arrays: dict[str, Any] = read_arrays(path)
    facts = json.loads(arrays["facts"].item())
    plan = BodyPlan.model_validate(facts["plan"])
    pieces = (
        Piece(**piece, **{kind: arrays[f"{kind}{number}"] for kind in _PIECE_ARRAYS})
        for number, piece in enumerate(facts["pieces"])
    )
    return Character(
        plan=plan,
        skeleton=Skeleton.from_json(facts["skeleton"], plan),
        anchor=tuple(facts["anchor"]),
        radii=arrays["radii"],
        pieces=tuple(pieces),
        **{name: facts[name] for name in _FACTS},
    )
