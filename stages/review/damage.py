"""The two measures of damage to a clip: how much of it is smeared, and how much comes loose."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ..geometry.arrays import Mask
from .exposure import expose
from .playback import Playback

_LONGEST = 640  # px; a larger subject is drawn smaller


@dataclass(frozen=True)
class Damage:
    """Shares of the opaque pixels, each in the frame where it is worst."""

    smeared: float  # in a visible triangle stretched by over 1.6, against the setup pose
    loose: float  # outside the largest connected piece


def clip_damage(folder: Path, clip: str, fps: float = 30) -> Damage:
    """Draw every frame of one clip of the skeleton in `folder`, and return its damage."""
    playback = Playback(folder)
    entry = playback.index["clips"][clip]
    setup = playback.setup(entry["view"])
    scale = min(1, _LONGEST / setup.long_side)
    count = max(round(entry["duration"] * fps), 1) + (not entry["loop"])
    smeared = loose = 0.0
    for moment in playback.play(clip, playback.times(clip, count)):
        shot = expose(moment, setup, playback.textures, scale)
        smeared = max(smeared, np.count_nonzero(shot.smeared) / shot.area)
        loose = max(loose, np.count_nonzero(loose_pixels(shot.opaque)) / shot.area)
    return Damage(float(smeared), float(loose))


def loose_pixels(opaque: Mask) -> Mask:
    """Return the pixels outside the largest 8-connected piece."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(opaque.view(np.uint8))
    if count <= 2:
        return np.zeros_like(opaque)
    return opaque & np.asarray(labels != 1 + stats[1:, cv2.CC_STAT_AREA].argmax())
