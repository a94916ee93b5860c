"""Captured motion as postures over time: the "clip" of a fit's motion file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..geometry.arrays import Floats
from ..plumbing.files import read_json
from ..poses.posture import Posture

_DECIMALS = 4


@dataclass(frozen=True, eq=False)
class CapturedClip:
    view: str  # the label of the frame whose puppet this poses
    loop: bool
    times: Floats  # (k,) from 0; a loop's last posture is its first
    postures: list[Posture]  # in place
    travel: Floats  # (k,) view pixels covered so far; + is the way the view faces
    footsteps: list[tuple[float, str]]

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    @property
    def speed(self) -> float:
        return float(self.travel[-1]) / self.duration

    def posture_at(self, time: float) -> Posture:
        position = np.interp(time, self.times, np.arange(len(self.times)))
        index = min(int(position), len(self.times) - 2)
        before, after = (vars(posture).values() for posture in self.postures[index : index + 2])
        share = position - index
        return Posture(*(a + share * (b - a) for a, b in zip(before, after, strict=True)))

    def to_json(self) -> dict[str, Any]:
        columns = {
            name: [getattr(posture, name) for posture in self.postures]
            for name in Posture.__dataclass_fields__
        }
        return {
            "duration": round(self.duration, 6),
            "loop": self.loop,
            "speed": round(self.speed, _DECIMALS),
            "footsteps": [[round(time, 6), leg] for time, leg in self.footsteps],
            "times": self.times.round(6).tolist(),
            "travel": self.travel.round(_DECIMALS).tolist(),
        } | {name: np.round(values, _DECIMALS).tolist() for name, values in columns.items()}


def read_clip(path: Path) -> CapturedClip:
    motion = read_json(path)
    clip = motion["clip"]
    columns = (np.array(clip[name]) for name in Posture.__dataclass_fields__)
    return CapturedClip(
        view=motion["view"],
        loop=clip["loop"],
        times=np.array(clip["times"]),
        postures=[Posture(*row) for row in zip(*columns, strict=True)],
        travel=np.array(clip["travel"]),
        footsteps=[(time, leg) for time, leg in clip["footsteps"]],
    )
