"""A captured motion as a Spine animation, in as few keys as keep it on the dense fit."""

from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from rigc.raster import Texture, Textures
from rigc.runtime import Skeleton, load_skeleton

from ..geometry.arrays import Points
from ..model.character import Character
from ..model.kinematics import skin, skin_matrices
from ..model.motion import Motion
from ..spine.emit import compile_motion, write_rig
from ..spine.keys import animate
from ..spine.paths import ATLAS
from ..spine.rig import Cast, Spec
from .planting import at_even_pace
from .slip import foot_slip

MAX_ERROR = 0.5  # frame pixels, at any vertex
# Errors add up along a limb, so each track is held closer, and closer again if that is not enough.
_TOLERANCES = MAX_ERROR * 0.2 * 0.7 ** np.arange(8)
MAX_SURGE = 0.5  # body heights that a clip which plays in place may stray, to keep its feet still
NAME = "fit"


@dataclass(frozen=True)
class Keyed:
    """An animation, compiled and loaded under NAME as a game would load it."""

    animation: Spec
    skeleton: Skeleton
    textures: dict[str, Texture]
    summary: Spec  # for the report


def key_motion(
    view: str, character: Character, motion: Motion, *, root_motion: bool, scale: float = 1
) -> Keyed:
    """Key a motion and measure it as played. `scale` is the most frame pixels in a view pixel."""
    motion = motion if root_motion else _in_place(motion, character.height)
    cast = Cast(NAME, {view: character}, view)
    matrices = skin_matrices(character.skeleton, motion.postures)
    dense = np.array([skin(character.vertices, character.weights, each) for each in matrices])
    dense += 0 if motion.travel is None else motion.travel[:, None]
    with TemporaryDirectory() as name:
        folder = Path(name)
        rig = write_rig(folder, cast, premultiplied=False, specs=folder)
        for tolerance in _TOLERANCES / scale:
            animation = animate(view, character, motion, ik=False, tolerance=tolerance)
            compile_motion(rig, folder, cast, {"animations": {NAME: animation}})
            skeleton = load_skeleton(folder)
            played = np.array([world_vertices(character, skeleton, t) for t in motion.times])
            error = scale * float(np.linalg.norm(played - dense, axis=2).max())
            if error <= MAX_ERROR:
                break
        summary = {
            "duration": animation["duration"],
            "speed": round(motion.speed, 3),
            "keys": sum(len(track["keys"]) for track in animation["tracks"]),
            "dense_keys": len(animation["tracks"]) * len(motion.times),
            "key_error": round(error, 3),
        } | foot_slip(skeleton, NAME, view, character, motion)
        return Keyed(animation, skeleton, dict(Textures(folder / ATLAS)), summary)


def world_vertices(character: Character, skeleton: Skeleton, time: float) -> Points:
    """Return where the skeleton plays `character.vertices`."""
    draws = {draw.slot: draw.vertices for draw in skeleton.pose(NAME, time).draws()}
    return np.concatenate([draws[piece.name] for piece in character.pieces])


def _in_place(motion: Motion, height: float) -> Motion:
    even = at_even_pace(motion)
    surge = np.abs(even.postures.origins - motion.postures.origins).max()
    return replace(even if surge < MAX_SURGE * height else motion, travel=None)
