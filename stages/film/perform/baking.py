"""Clips that move one view's bones, from motion capture or a motion spec, as dense motions."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from rigc.runtime import load_skeleton

from ...fit.stored import write_motion
from ...model.character import Character
from ...model.kinematics import Posture
from ...model.motion import Motion

RATE = 60  # samples a second


def spec_motion(folder: Path, clip: str, label: str, character: Character, loop: bool) -> Motion:
    """Return what an animation of the subject's skeleton does to the bones of one view."""
    played, skeleton = load_skeleton(folder), character.skeleton
    duration = max(played.durations[clip], 1 / RATE)
    times = np.linspace(0, duration, round(duration * RATE) + 1)
    to_view = np.linalg.inv(np.vstack([played.pose().bone(f"{label}/view"), [0, 0, 1]]))[:2]
    poses = (played.pose(clip, time) for time in times.tolist())
    world = np.array([[pose.bone(f"{label}/{n}_skin") for n in skeleton.names] for pose in poses])
    axes, origins = (
        to_view[:, :2] @ world[..., :2],
        world[..., 2] @ to_view[:, :2].T + to_view[:, 2],
    )
    along = axes[..., 0, 0] + 1j * axes[..., 1, 0]
    turns = np.unwrap(np.angle(along * np.exp(-1j * skeleton.angles)), axis=0)
    return Motion(times, Posture(turns, origins, np.linalg.norm(axes, axis=-2)), loop)


def write_baked(path: Path, label: str, motion: Motion) -> None:
    """Write it as a fit is written, so that it is played as one."""
    write_motion(path, label, replace(motion, travel=np.zeros((len(motion.times), 2))), {})
