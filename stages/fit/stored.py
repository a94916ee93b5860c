"""The files that a fit's steps hand to each other."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..mask.stored import read_mask
from ..plumbing.errors import Refusal
from ..plumbing.files import read_json, write_json
from ..puppet.model import Puppet, read_puppet
from ..spine.rig import Spec
from .clip import CapturedClip
from .paths import VIEW_FRAME, VIEW_PUPPET


def read_view(folder: Path) -> tuple[int, Puppet]:
    return read_json(folder / VIEW_FRAME), read_puppet(folder / VIEW_PUPPET)


def mask_if_found(path: Path) -> NDArray[np.uint8] | None:
    try:
        return read_mask(path)
    except Refusal:
        return None


def write_motion(path: Path, clip: CapturedClip, animation: Spec) -> None:
    write_json(path, {"view": clip.view, "animation": animation, "clip": clip.to_json()})
