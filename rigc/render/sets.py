"""How rendered frames lie on disk: a folder per set, and frames.json beside the folders."""

import re
from collections.abc import Iterable

from ..errors import RigcError, show
from ..runtime import Skeleton

SPEC = "rigc-frames/1"
SIDECAR = "frames.json"
SHEET = "contact.png"
SETUP = "setup"
FRAME_NAME = re.compile(r"f([0-9]{4,9})\.png")
BACKGROUND = (232, 232, 232)
DEFAULT_FPS = 12
MAX_FPS = 1000
MAX_SIDE = 8192
MAX_FRAMES = 100_000
MAX_FOLDER_BYTES = 200
# Whatever would leave the output folder, or cannot be a name on Windows.
UNSAFE = re.compile(
    r'[\x00-\x1f/\\:*?"<>|]|^\.|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).', re.IGNORECASE
)


def frame_name(index: int) -> str:
    return f"f{index:04}.png"


def frame_times(skeleton: Skeleton, animation: str | None, fps: float) -> list[float]:
    duration = 0.0 if animation is None else skeleton.durations[animation]
    count = int(duration * fps + 0.5) + 1
    if count > MAX_FRAMES:
        raise RigcError(
            f"{skeleton.source}: {show(animation)} lasts {duration:g} s, which is {count:,} frames "
            f"at {fps:g} fps; the limit is {MAX_FRAMES:,}. Check its last key, or lower --fps."
        )
    return [index / fps for index in range(count)]


def folder_name(animation: str | None) -> str:
    """Return an animation's name with what no folder may be called percent-encoded.

    >>> folder_name("../jump/high")
    '%2E.%2Fjump%2Fhigh'
    """
    name = UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", animation or SETUP)
    return name.encode()[:MAX_FOLDER_BYTES].decode(errors="ignore")


def set_folders(animations: Iterable[str | None], fps: float) -> dict[str | None, str]:
    """Name each animation's folder. They differ even on a disk that ignores case."""
    suffix = "" if fps == DEFAULT_FPS else f"@{fps:g}fps"
    folders, taken = {}, {SIDECAR}
    for animation in animations:
        name, copy = folder_name(animation) + suffix, 1
        while name.casefold() in taken:
            copy += 1
            name = f"{folder_name(animation)}-{copy}{suffix}"
        taken.add(name.casefold())
        folders[animation] = name
    return folders
