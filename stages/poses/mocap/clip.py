"""A clip from a BVH file."""

from dataclasses import replace
from pathlib import Path

from ...model.character import Character
from ...model.motion import Motion
from ...model.moves import MAX_CLIP_SECONDS, MIN_KEY_GAP
from ...plumbing.errors import InputError
from ..settings import ClipSettings
from .bvh import read_bvh
from .drive import drive
from .performer import find_performer


def bvh_motion(character: Character, path: Path, settings: ClipSettings) -> Motion:
    """Return the stretch of a BVH file that a clip's settings name, on a character."""
    recording, source = read_bvh(path), path.as_posix()
    left = recording.duration - settings.start
    if left < MIN_KEY_GAP:
        raise InputError(
            f"{source}: it lasts {recording.duration:g} s, and the clip starts at "
            f"{settings.start:g}. Lower the clip's start"
        )
    duration = round(min(settings.duration or left, left), 3)
    if (longest := max(duration, duration / settings.speed)) > MAX_CLIP_SECONDS:
        raise InputError(
            f"{source}: the clip would take {longest:g} s, and the "
            f"limit is {MAX_CLIP_SECONDS}. Pick a part with the clip's start and duration"
        )
    performer = find_performer(recording, settings.start, duration, source)
    performer = replace(performer, times=performer.times / settings.speed)
    return drive(character, performer, settings.loop)
