"""Read a Biovision Hierarchy file as the places of its joints over time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...geometry.arrays import Floats
from ...plumbing.errors import InputError

MAX_BYTES = 50_000_000
MAX_JOINTS = 500
_CHANNEL = re.compile(r"[xyz](position|rotation)", re.IGNORECASE)
_EXPORT_AGAIN = "Export it again as BVH"


@dataclass
class BvhJoint:
    name: str  # empty for an End Site
    parent: int
    offset: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    channels: list[str] = field(default_factory=list)  # such as zrotation


@dataclass(frozen=True, eq=False)
class Recording:
    joints: list[BvhJoint]  # parents first
    values: Floats  # (frames, channels)
    frame_seconds: float

    @property
    def duration(self) -> float:
        return (len(self.values) - 1) * self.frame_seconds

    def places(self, frames: slice) -> Floats:
        """Return where every joint is: (frames, joints, 3). A position replaces the offset."""
        values = self.values[frames]
        columns = iter(values.T)
        places = np.zeros((len(values), len(self.joints), 3))
        frames_of = {-1: np.tile(np.eye(3), (len(values), 1, 1))}
        for index, joint in enumerate(self.joints):
            offset, frame = np.tile(joint.offset, (len(values), 1)), frames_of[joint.parent]
            for channel in joint.channels:
                axis = "xyz".index(channel[0])
                if channel.endswith("position"):
                    offset[:, axis] = next(columns)
                else:
                    frame = frame @ _rotations(axis, np.radians(next(columns)))
            frames_of[index] = frame
            moved = np.einsum("kij,kj->ki", frames_of[joint.parent], offset)
            places[:, index] = moved + (places[:, joint.parent] if joint.parent >= 0 else 0)
        return places


def read_bvh(path: Path) -> Recording:
    """Return a file's hierarchy and channels. Raises InputError, with the line of the fault."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.as_posix()}: is past the limit of {MAX_BYTES:,} bytes. Trim it")
    lines = _Lines(path)
    joints = _hierarchy(lines)
    lines.number_after("Frames")
    seconds = lines.number_after("Frame Time")
    if not 1e-4 <= seconds <= 10:
        raise lines.error(f"a frame lasts {seconds:g} s. Give it in seconds, such as 0.033333")
    width = sum(len(joint.channels) for joint in joints)
    values = [lines.numbers(words, width) for words in lines]
    if len(values) < 2:
        raise lines.error(f"there {'is 1 frame' if values else 'are no frames'}. Export a motion")
    return Recording(joints, np.array(values), seconds)


class _Lines:
    """The words of each line that has any."""

    def __init__(self, path: Path) -> None:
        self._path, self._number = path, 1
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        numbered = enumerate(text.splitlines(), 1)
        self._lines = ((number, words) for number, line in numbered if (words := line.split()))

    def __iter__(self) -> Iterator[list[str]]:
        for number, words in self._lines:
            self._number = number
            yield words

    def error(self, message: str) -> InputError:
        return InputError(f"{self._path.as_posix()}, line {self._number}: {message}")

    def numbers(self, words: list[str], count: int) -> Floats:
        if len(words) != count:
            raise self.error(f"has {len(words)} numbers where {count} are needed. {_EXPORT_AGAIN}")
        try:
            numbers = np.array([word.replace(",", ".") for word in words], float)
        except ValueError:
            numbers = np.array([np.nan])
        if not (np.abs(numbers) < 1e9).all():
            raise self.error(f"holds something that is not a number. {_EXPORT_AGAIN}")
        return numbers

    def number_after(self, label: str) -> float:
        found, _, number = " ".join(next(iter(self), [])).partition(":")
        if found.strip().lower() != label.lower():
            raise self.error(f'"{label}:" is needed here. {_EXPORT_AGAIN}')
        return float(self.numbers(number.split(), 1)[0])


def _hierarchy(lines: _Lines) -> list[BvhJoint]:
    if [word.upper() for word in next(iter(lines), [])] != ["HIERARCHY"]:
        raise lines.error("is not BVH text in UTF-8, which starts with HIERARCHY. Export it as BVH")
    joints: list[BvhJoint] = []
    current = -1
    for first, *rest in lines:
        keyword = first.upper()
        if keyword == "MOTION" and joints and current < 0:
            return joints
        if keyword in ("ROOT", "JOINT", "END") and len(joints) < MAX_JOINTS:
            name = "" if keyword == "END" else " ".join(rest).removesuffix("{").strip()
            joints.append(BvhJoint(name, current))
            current = len(joints) - 1
        elif keyword in ("ROOT", "JOINT", "END"):
            raise lines.error(f"there are over {MAX_JOINTS} joints. Export the body alone")
        elif current >= 0 and keyword == "OFFSET":
            joints[current].offset = lines.numbers(rest, 3).tolist()
        elif current >= 0 and keyword == "CHANNELS" and all(map(_CHANNEL.fullmatch, rest[1:])):
            joints[current].channels = [channel.lower() for channel in rest[1:]]
        elif current >= 0 and keyword == "}":
            current = joints[current].parent
        elif keyword != "{":
            raise lines.error(f'"{" ".join([first, *rest])[:60]}" cannot be read. {_EXPORT_AGAIN}')
    raise lines.error(f"the file ends before its MOTION. {_EXPORT_AGAIN}")


def _rotations(axis: int, angles: Floats) -> Floats:
    matrices, (i, j) = np.tile(np.eye(3), (len(angles), 1, 1)), ((axis + 1) % 3, (axis + 2) % 3)
    matrices[:, i, i] = matrices[:, j, j] = np.cos(angles)
    matrices[:, j, i], matrices[:, i, j] = np.sin(angles), -np.sin(angles)
    return matrices
