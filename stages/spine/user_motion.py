"""Take one animation out of a motion spec that the user wrote for the emitted rig."""

from pathlib import Path
from typing import Any

from rigc.compiler.specs import Specs
from rigc.files import read_json

from ..model.moves import MAX_CLIP_SECONDS
from ..plumbing.errors import InputError
from .rig import Spec

_SHARED = ("easings", "groups", "physics")


def events_named(path: Path) -> list[str]:
    """Return the events that the spec fires, for the rig to declare. Faults are left to rigc."""
    animations = _field(read_json(path), "animations", dict).values()
    keys = [key for animation in animations for key in _field(animation, "events", list)]
    return [name for key in keys if (name := _field(key, "name", str))]


def take_animation(
    motion: Spec, clip: str, path: Path, wanted: str | None, rig: Path
) -> tuple[Spec, list[str]]:
    """Return the animation and rigc's warnings, and add what it may refer to into `motion`."""
    warnings = Specs(rig, path).compile().warnings  # alone, so that an error names the user's file
    spec = read_json(path)
    animations = spec["animations"]
    name = wanted or (next(iter(animations)) if len(animations) == 1 else clip)
    if name not in animations:
        raise InputError(
            f'{path.as_posix()}: there is no animation "{name}" for the clip "{clip}". '
            f"Set the clip's animation to one of: {', '.join(animations) or 'none'}."
        )
    if animations[name]["duration"] > MAX_CLIP_SECONDS:
        raise InputError(
            f'{path.as_posix()}: "{name}" lasts {animations[name]["duration"]:g} s, and a clip '
            f"may last {MAX_CLIP_SECONDS}. Times are in seconds: shorten it, or split it."
        )
    for table in _SHARED:
        for key, value in _field(spec, table, dict).items():
            if motion.setdefault(table, {}).setdefault(key, value) != value:
                raise InputError(
                    f'{path.as_posix()}: {table} has "{key}", and another clip\'s motion spec '
                    "defines it differently. Rename one."
                )
    return animations[name], warnings


def _field(holder: Any, key: str, kind: type) -> Any:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, kind) else kind()
