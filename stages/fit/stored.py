"""The files that a fit's steps hand to each other."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..mask.stored import read_mask
from ..model.character import Character
from ..model.kinematics import Posture
from ..model.motion import Event, Motion
from ..plumbing.errors import Refusal
from ..plumbing.files import read_json, write_json
from ..puppet.stored import read_character
from ..spine.rig import Spec
from .paths import VIEW_FRAME, VIEW_PUPPET


def read_view(folder: Path) -> tuple[int, Character]:
    return read_json(folder / VIEW_FRAME), read_character(folder / VIEW_PUPPET)


def mask_if_found(path: Path) -> NDArray[np.uint8] | None:
    try:
        return read_mask(path)
    except Refusal:
        return None


def write_motion(path: Path, view: str, motion: Motion, animation: Spec) -> None:
    """Write a fit's animation, and the dense motion that it was keyed from."""
    arrays = vars(motion.postures) | {"times": motion.times, "travel": motion.travel}
    clip = {name: np.asarray(values).round(6).tolist() for name, values in arrays.items()} | {
        "loop": motion.loop,
        "speed": round(motion.speed, 4),
        "events": [asdict(event) for event in motion.events],
        "contacts": np.asarray(motion.contacts).tolist(),
    }
    write_json(path, {"view": view, "animation": animation, "clip": clip})


def read_motion(path: Path) -> tuple[str, Motion]:
    """Return the label of the view that a fit poses, and its dense motion."""
    stored = read_json(path)
    clip = stored["clip"]
    return stored["view"], Motion(
        times=np.array(clip["times"]),
        postures=Posture(*(np.array(clip[name]) for name in ("turns", "origins", "stretch"))),
        loop=clip["loop"],
        contacts=np.array(clip["contacts"], bool),
        travel=np.array(clip["travel"]),
        speed=clip["speed"],
        events=tuple(Event(**event) for event in clip["events"]),
    )
