"""A clip as a Spine animation, in as few keys as keep it on the dense fit."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from rigc.raster import Texture, Textures
from rigc.runtime import Skeleton, load_skeleton

from ..geometry.arrays import Points
from ..poses.posture import skin, skin_matrices
from ..puppet.model import Puppet
from ..spine.curves import fit_keys
from ..spine.deform import corrective_deforms
from ..spine.emit import compile_motion, write_rig
from ..spine.keys import animate
from ..spine.paths import ATLAS
from ..spine.rig import FOOTSTEP, Cast, Spec
from .clip import CapturedClip

MAX_ERROR = 0.5  # frame pixels, at any vertex
# Errors add up along a limb, so each track is held closer, and closer again if that is not enough.
_TOLERANCES = MAX_ERROR * 0.4 * 0.7 ** np.arange(8)
NAME = "fit"


@dataclass(frozen=True)
class Keyed:
    """An animation, compiled and loaded under NAME as a game would load it."""

    animation: Spec
    error: float
    skeleton: Skeleton
    textures: dict[str, Texture]

    def summary(self, clip: CapturedClip) -> Spec:
        return {
            "duration": self.animation["duration"],
            "speed": round(clip.speed, 3),
            "keys": sum(len(track["keys"]) for track in self.animation["tracks"]),
            "dense_keys": len(self.animation["tracks"]) * len(clip.times),
            "key_error": round(self.error, 3),
        }


def key_clip(puppet: Puppet, clip: CapturedClip, *, root_motion: bool, scale: float = 1) -> Keyed:
    """`scale` is the most frame pixels that a view pixel stands for."""
    cast = Cast(NAME, {clip.view: puppet}, clip.view)
    travel = np.outer(clip.travel * root_motion, (puppet.forward, 0))
    dense = [skin(puppet.vertices, puppet.weights, skin_matrices(puppet, p)) for p in clip.postures]
    with TemporaryDirectory() as name:
        folder = Path(name)
        rig = write_rig(folder, cast, premultiplied=False, specs=folder)

        def compiled(animation: Spec) -> Skeleton:
            compile_motion(rig, folder, cast, {"animations": {NAME: animation}})
            return load_skeleton(folder)

        for tolerance in _TOLERANCES / scale:
            animation = _animation(puppet, clip, travel, tolerance)
            skeleton = compiled(animation)
            played = np.array([world_vertices(puppet, skeleton, time) for time in clip.times])
            error = scale * float(np.linalg.norm(played - travel[:, None] - dense, axis=2).max())
            if error <= MAX_ERROR:
                break
        if deforms := corrective_deforms(clip.view, puppet, clip.times.round(6), clip.postures):
            animation["deform"] = deforms
            skeleton = compiled(animation)
        return Keyed(animation, error, skeleton, dict(Textures(folder / ATLAS)))


def world_vertices(puppet: Puppet, skeleton: Skeleton, time: float) -> Points:
    """Where the skeleton plays `puppet.vertices`."""
    draws = {draw.slot: draw.vertices for draw in skeleton.pose(NAME, time).draws()}
    return np.concatenate([draws[piece.name] for piece in puppet.pieces])


def _animation(puppet: Puppet, clip: CapturedClip, travel: Points, tolerance: float) -> Spec:
    animation = animate(
        clip.view, puppet, clip.times, clip.postures, ik=False, tolerance=tolerance, mend=False
    )
    if travel.any():
        keys = fit_keys(clip.times, travel, tolerance)
        animation["tracks"].append({"bone": "place", "property": "translate", "keys": keys})
    if clip.footsteps:
        animation["events"] = [
            {"t": round(time, 6), "name": FOOTSTEP, "string": leg, "float": round(clip.speed, 3)}
            for time, leg in clip.footsteps
        ]
    return animation | {"loop": clip.loop}
