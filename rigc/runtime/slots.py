"""Slots as set up, and the keys that reorder them or step through a sequence of images."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

from ..kinds import NUMBER, TEXT, integer
from ..node import Node
from ..spine import (
    BLEND_MODES,
    SEQUENCE_MODES,
)
from .attachments import MAX_SEQUENCE
from .bones import Tree
from .reading import named, read_choice, read_colour, reference
from .tracks import Steps, Timeline

LIGHT = ("red", "green", "blue", "alpha")
DARK = ("dark_red", "dark_green", "dark_blue")
SEQUENCE_LEAD = 1e-5  # of an image, so that a time on the boundary shows the later one


@dataclass(frozen=True)
class Slot:
    name: str
    bone: int
    blend: str
    has_dark: bool
    attachment: str
    colours: dict[str, Any]  # by the names in LIGHT and DARK


def read_slots(root: Node, tree: Tree) -> list[Slot]:
    return [
        Slot(
            name,
            reference(slot, "bone", "bone", tree.index),
            read_choice(slot, "blend", BLEND_MODES, "normal"),
            slot.has("dark"),
            slot.get("attachment", TEXT, ""),
            dict(zip(LIGHT + DARK, read_colours(slot, "color", "ffffff"), strict=True)),
        )
        for name, slot in named(root, "slots").items()
    ]


def read_colours(node: Node, light_key: str, default: str | None) -> tuple[float, ...]:
    return read_colour(node, light_key, default) + read_colour(node, "dark", "000000")[:3]


class Order:
    """Keys that shuffle some slots among the places which those slots hold."""

    def __init__(self, timeline: Timeline, members: Mapping[str, int]) -> None:
        self._members = list(members.values())
        self.start = min(timeline.times, default=inf)
        rank = {name: place for place, name in enumerate(members)}
        self._moves: Steps[dict[int, int]] = timeline.steps(
            [_read_moves(key, rank) for key in timeline.keys], {}
        )

    def apply(self, order: Sequence[int], time: float) -> list[int]:
        moves, members = self._moves.at(time), self._members
        moved, inside = set(moves.values()), set(members)
        resting = (slot for rank, slot in enumerate(members) if rank not in moved)
        shuffled = (members[moves[i]] if i in moves else next(resting) for i in range(len(members)))
        return [next(shuffled) if slot in inside else slot for slot in order]


def _read_moves(key: Node, rank: Mapping[str, int]) -> dict[int, int]:
    """Return where each moved slot came from, by where it lands."""
    moves = {}
    for entry in key.items("offsets"):
        start = reference(entry, "slot", "slot", rank)
        moves[start + entry.need("offset", integer(-start, len(rank) - 1 - start))] = start
    if len(set(moves.values())) != len(key.array("offsets")):
        raise key.error("moves a slot twice, or two slots to one place. Keep one.", "offsets")
    return moves


class Flipbook(NamedTuple):
    """One key of a sequence timeline."""

    start: float
    mode: str
    first: int
    delay: float

    def image(self, time: float, count: int) -> int:
        if self.mode == "hold":
            return self.first
        passed = (time - self.start) / self.delay + SEQUENCE_LEAD if self.delay > 0 else 0
        step, last = self.first + int(min(passed, 1 << 31)), count - 1
        if self.mode.startswith("pingpong"):
            step = last - abs(last - step % max(2 * last, 1))
        step = step % count if self.mode.startswith("loop") else min(step, last)
        return last - step if self.mode.endswith("Reverse") else step


def read_flipbooks(timeline: Timeline) -> Steps[Flipbook | None]:
    books, delay = [], 0.0
    for time, key in zip(timeline.times, timeline.keys, strict=True):
        delay = key.get("delay", NUMBER, delay)
        mode = read_choice(key, "mode", SEQUENCE_MODES, "hold")
        books.append(Flipbook(time, mode, key.get("index", integer(0, MAX_SEQUENCE), 0), delay))
    return Steps(timeline.times, books, None)
