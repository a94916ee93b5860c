"""A pose report as a rig spec that rebuilds the picture, and a motion to the second picture."""

import os
from cmath import rect
from collections.abc import Iterator
from math import radians, remainder
from pathlib import Path
from typing import NamedTuple

from ..spine import Json

NAME = "pose"
ROOT = "root"
ANIMATION = "move"
DECIMALS = 5


class Stance(NamedTuple):
    """A placement in Spine's world: y up, degrees anticlockwise."""

    x: float
    y: float
    rotation: float
    scale: float


def _stances(reading: Json, height: int) -> dict[str, Stance]:
    """Return the parts that a frame shows, back to front."""
    placements = {entry["part"]: entry for entry in reading["parts"]}
    return {name: _stance(placements[name]["placement"], height) for name in reading["order"][::-1]}


def _stance(placement: Json, height: int) -> Stance:
    centre, box = complex(placement["x"], placement["y"]), placement["bbox"]
    # A round part's placeholder angle would lose what little pattern it has.
    fitted = placement.get("fittedRotationDeg", 0)
    middle = complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    centre = middle + (centre - middle) * rect(1, radians(fitted))
    angle = 0 - placement["rotationDeg"] - fitted
    return Stance(*_rounded(centre.real, height - centre.imag, angle, placement["scale"]))


def _rounded(*numbers: float) -> list[float]:
    return [round(number, DECIMALS) for number in numbers]


def _both(report: Json) -> tuple[dict[str, Stance], dict[str, Stance]]:
    height = report["frame"]["height"]
    return _stances(report, height), _stances(report.get("second", report), height)


def _label(name: str, report: Json) -> str:
    """Name a part's bone and slot after its file, without the suffix unless that would clash."""
    stems = [ROOT, *(Path(entry["part"]).stem for entry in report["parts"])]
    return Path(name).stem if stems.count(Path(name).stem) == 1 else name


def rig_spec(report: Json, path: Path) -> Json:
    """Return the spec to be saved at `path`: a bone and a slot for each part that was placed."""
    first, second = _both(report)
    bones: list[Json] = [{"name": ROOT}]
    slots, skin = [], {}
    for name, (x, y, rotation, scale) in _setup(first, second).items():
        label = _label(name, report)
        place = {"x": x, "y": y, "rotation": rotation, "scaleX": scale, "scaleY": scale}
        bones.append({"name": label, "parent": ROOT, **place})
        slots.append({"name": label, "bone": label, "attachment": label if name in first else None})
        skin[label] = {label: {"image": name}}
    return {
        "spec": "rigc-rig/1",
        "name": NAME,
        "images": _relative(Path(report["images"]), path.resolve().parent),
        "skeleton": {key: report["frame"][key] for key in ("width", "height")},
        "bones": bones,
        "slots": slots,
        "skins": {"default": skin},
    }


def _setup(first: dict[str, Stance], second: dict[str, Stance]) -> dict[str, Stance]:
    """A part that only the second frame shows waits at the back, where that frame has it."""
    return {name: stance for name, stance in second.items() if name not in first} | first


def _relative(folder: Path, start: Path) -> str:
    same_drive = folder.anchor == start.anchor
    return (Path(os.path.relpath(folder, start)) if same_drive else folder).as_posix()


def motion_spec(report: Json, duration: float) -> Json:
    """Return the motion from the first frame to the second; with one frame, a motion of nothing."""
    animations = {ANIMATION: _animation(report, duration)} if "second" in report else {}
    return {"spec": "rigc-motion/1", "archetype": NAME, "animations": animations}


def _animation(report: Json, duration: float) -> Json:
    first, second = _both(report)
    setup = list(_setup(first, second))
    final = [name for name in setup if name not in second] + list(second)
    offsets = [
        {"slot": _label(name, report), "offset": final.index(name) - start}
        for start, name in enumerate(setup)
    ]
    tracks = [
        track
        for name in setup
        for track in _tracks(_label(name, report), first.get(name), second.get(name), duration)
    ]
    # The last key is there to give the animation its length when no part is in both frames.
    order = [{"t": time, "offsets": offsets} for time in (duration / 2, duration)]
    return {"duration": duration, "loop": False, "tracks": tracks, "drawOrder": order}


def _tracks(
    label: str, start: Stance | None, end: Stance | None, duration: float
) -> Iterator[Json]:
    if start is None or end is None:
        key = {"t": duration / 2, "v": label if end else None}
        yield {"slot": label, "property": "attachment", "keys": [key]}
        return
    changes = {
        "translate": ([0, 0], _rounded(end.x - start.x, end.y - start.y)),
        "rotate": ([0], _rounded(remainder(end.rotation - start.rotation, 360))),
        "scale": ([1, 1], _rounded(end.scale / start.scale) * 2),
    }
    for name, (before, after) in changes.items():
        keys = [{"t": 0, "v": before}, {"t": duration, "v": after}]
        yield {"bone": label, "property": name, "keys": keys}
