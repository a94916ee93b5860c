"""Facts of the Spine 4.3 JSON format, shared by the compiler and the checks."""

import re
from typing import Any

from .errors import show
from .kinds import is_index

Json = dict[str, Any]
Binding = tuple[Any, float, float, float]  # bone index, x, y, weight

VERSION = "4.3.13"
VERSION_FORM = re.compile(r"([0-9]{1,4}\.[0-9]{1,4})(\.[0-9]+(-.+)?)?")
MAX_ITEMS = 65536  # bones, slots, constraints or skins
FRAME = 1 / 60  # how far an animation's end may be from its stated duration
TICK = 1e-6

INHERIT_MODES = (
    "normal",
    "onlyTranslation",
    "noRotationOrReflection",
    "noScale",
    "noScaleOrReflection",
)
BLEND_MODES = ("normal", "additive", "multiply", "screen")
SCALE_Y_MODES = ("none", "uniform", "volume")
SEQUENCE_MODES = (
    "hold",
    "once",
    "loop",
    "pingpong",
    "onceReverse",
    "loopReverse",
    "pingpongReverse",
)
CONSTRAINT_TYPES = ("ik", "transform", "path", "physics", "slider")
PATH_MODES = {  # each default is first
    "positionMode": ("percent", "fixed"),
    "spacingMode": ("length", "fixed", "percent", "proportional"),
    "rotateMode": ("tangent", "chain", "chainScale"),
}
ATTACHMENT_TYPES = ("region", "mesh", "linkedmesh", "boundingbox", "path", "point", "clipping")
TRANSFORM_PROPERTIES = ("rotate", "x", "y", "scaleX", "scaleY", "shearY")
TRANSFORM_MIXES = ("mixRotate", "mixX", "mixY", "mixScaleX", "mixScaleY", "mixShearY")
BONE_NUMBERS = ("length", "x", "y", "rotation", "scaleX", "scaleY", "shearX", "shearY")
PHYSICS_COMPONENTS = ("x", "y", "rotate", "scaleX", "shearX")
PHYSICS_SETTINGS = {
    "inertia": 0.5,
    "strength": 100,
    "damping": 0.85,
    "mass": 1,
    "wind": 0,
    "gravity": 0,
    "mix": 1,
}
PHYSICS_DEFAULTS = {
    **dict.fromkeys(PHYSICS_COMPONENTS, 0),
    **PHYSICS_SETTINGS,
    "fps": 60,
    "limit": 5000,
}

# The numeric fields of a key, by group and timeline. Each is one curve channel.
_VALUE = ("value",)
_PAIRS = ("translate", "scale", "shear")
KEY_FIELDS: dict[str, dict[str, tuple[str, ...]]] = {
    "bones": {
        "rotate": _VALUE,
        **dict.fromkeys(_PAIRS, ("x", "y")),
        **{pair + axis: _VALUE for pair in _PAIRS for axis in "xy"},
        "inherit": (),
    },
    "slots": {"attachment": (), "alpha": _VALUE, "rgba": (), "rgb": (), "rgba2": (), "rgb2": ()},
    "ik": {"ik": ("mix", "softness")},
    "transform": {"transform": TRANSFORM_MIXES},
    "path": {"position": _VALUE, "spacing": _VALUE, "mix": TRANSFORM_MIXES[:3]},
    "physics": {**dict.fromkeys(PHYSICS_SETTINGS, _VALUE), "reset": ()},
    "slider": {"time": _VALUE, "mix": _VALUE},
    "attachments": {"deform": (), "sequence": ()},
    "drawOrder": {"drawOrder": ()},
    "drawOrderFolder": {"drawOrderFolder": ()},
    "events": {"events": ()},
}
COLOUR_FIELDS = {
    "rgba": ("color",),
    "rgb": ("color",),
    "rgba2": ("light", "dark"),
    "rgb2": ("light", "dark"),
}
_OTHER_CHANNELS = {"rgba": 4, "rgb": 3, "rgba2": 7, "rgb2": 6, "deform": 1}


def stated_version(document: Any) -> Any:
    header = document.get("skeleton") if isinstance(document, dict) else None
    return header.get("spine") if isinstance(header, dict) else None


def other_version(version: object) -> str | None:
    """Return what to tell of a well-formed version that is not 4.3."""
    match = VERSION_FORM.fullmatch(version) if isinstance(version, str) else None
    if not match or match[1] == "4.3":
        return None
    return (
        f"this is a Spine {match[1]} skeleton (skeleton.spine is {show(version)}), and rigc "
        "reads only 4.3. Export it again from Spine 4.3: changing the number alone would "
        "lose its constraints"
    )


def curve_channels(group: str, kind: str) -> int | None:
    """Return how many channels a timeline's curves have, or None if Spine lacks that timeline."""
    fields = KEY_FIELDS[group].get(kind)
    return None if fields is None else _OTHER_CHANNELS.get(kind, len(fields))


def curve_kind(key: Json) -> str:
    curve = key.get("curve")
    return "bezier" if isinstance(curve, list) else "stepped" if curve == "stepped" else "linear"


def split_bindings(vertices: list[Any]) -> list[list[Binding]] | None:
    """Split flat weighted vertices into each vertex's bindings. None if the run is malformed.

    >>> split_bindings([1, 0, 3, 4, 1])
    [[(0, 3, 4, 1)]]
    """
    result, at = [], 0
    while at < len(vertices):
        if not is_index(vertices[at], (len(vertices) - at) / 4):
            return None
        end = at + 1 + 4 * int(vertices[at])
        run = iter(vertices[at + 1 : end])
        result.append(list(zip(run, run, run, run, strict=True)))
        at = end
    return result
