"""A captured gait, free of the rig that it was fitted to: the file that lends it. No numerics.

It faces right. Lengths are in legs, from top to ankle, and angles are degrees anticlockwise.
"""

import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from ..model.chains import MAX_SEGMENTS
from ..model.data import Misplaced, Word
from ..model.plan import MAX_CHAINS
from ..settings.model import Model
from .settings import MAX_FIT_FRAMES, MAX_FIT_SECONDS

VERSION = 1
LEAST_GAP = 1e-4  # seconds

Lengths = tuple[Annotated[float, Field(ge=-20, le=20)], ...]
Angles = tuple[Annotated[float, Field(ge=-720, le=720)], ...]


class GaitChain(Model):
    """A chain that is not a leg."""

    lengths: tuple[Annotated[float, Field(gt=0, le=1000)], ...] = Field(
        min_length=1, max_length=MAX_SEGMENTS
    )
    turns: tuple[Angles, ...]  # of each bone in the picture's plane, from its usual direction


class GaitLeg(Model):
    ahead: Lengths  # of the foot, from the usual place of its pair
    lift: Lengths  # above its floor
    roll: Angles  # of the foot, from its direction when planted
    bends: tuple[Angles, ...] = Field(max_length=MAX_SEGMENTS)  # of each hinge, likewise
    planted: tuple[bool, ...]


class CapturedGait(Model):
    """Every list of numbers but a chain's `lengths` has one for each of `times`."""

    version: int
    body: Word
    loop: bool
    times: tuple[Annotated[float, Field(ge=0, le=1.1 * MAX_FIT_SECONDS)], ...] = Field(
        min_length=2, max_length=MAX_FIT_FRAMES + 1
    )
    travel: tuple[Annotated[float, Field(ge=-1e6, le=1e6)], ...]
    surge: Lengths  # of the middle of the trunk, from its usual place
    rise: Lengths
    chains: dict[str, GaitChain] = Field(max_length=MAX_CHAINS)
    legs: dict[str, GaitLeg] = Field(max_length=MAX_CHAINS)

    @model_validator(mode="before")
    @classmethod
    def _known_version(cls, data: Any) -> Any:
        if not isinstance(data, dict) or not data.keys() & {"version", "times"}:
            raise ValueError(
                "this is not a gait. Copy one from another project's build/SUBJECT/gaits"
            )
        if str(data.get("version")) not in (str(VERSION), f"{VERSION}.0"):
            raise Misplaced(
                f"this release reads gaits that state version {VERSION}. "
                "Upgrade Foundrig, or save the gait again with this release",
                "version",
            )
        return data

    @model_validator(mode="after")
    def _in_step(self) -> Self:
        if self.times[0]:
            raise Misplaced("times start at 0. Subtract the first from each", "times", 0)
        for index, (before, after) in enumerate(pairwise(self.times), 1):
            if after - before < LEAST_GAP:
                complaint = f"{after:g} follows {before:g}. List times in rising order"
                raise Misplaced(complaint, "times", index)
        for name, chain in self.chains.items():
            if len(chain.turns) != len(chain.lengths):
                found = f"there are {len(chain.turns)} lists for {len(chain.lengths)} lengths"
                raise Misplaced(f"{found}. Give one for each bone", "chains", name, "turns")
        for place, values in self._columns():
            if len(values) != len(self.times):
                found = f"there are {len(values)} values for {len(self.times)} times"
                raise Misplaced(f"{found}. Give one for each", *place)
        return self

    def _columns(self) -> Iterator[tuple[tuple[str | int, ...], tuple[float, ...]]]:
        yield from (((key,), getattr(self, key)) for key in ("travel", "surge", "rise"))
        for name, chain in self.chains.items():
            yield from ((("chains", name, "turns", i), own) for i, own in enumerate(chain.turns))
        for name, leg in self.legs.items():
            for key in ("ahead", "lift", "roll", "planted"):
                yield ("legs", name, key), getattr(leg, key)
            yield from ((("legs", name, "bends", i), own) for i, own in enumerate(leg.bends))


def write_gait(path: Path, gait: CapturedGait) -> None:
    """Write JSON with each list of numbers on a line of its own."""
    path.write_text(
        _lines(gait.model_dump(mode="json"), "\n") + "\n", encoding="utf-8", newline="\n"
    )


def _lines(value: Any, indent: str) -> str:
    inner = indent + " "
    if isinstance(value, dict):
        items = (f"{inner}{json.dumps(key)}: {_lines(item, inner)}" for key, item in value.items())
        return "{" + ",".join(items) + indent + "}"
    if isinstance(value, list) and value and isinstance(value[0], list):
        return "[" + ",".join(inner + json.dumps(row) for row in value) + indent + "]"
    return json.dumps(value)
