"""Slots as set up, and the keys that reorder them or step through a sequence of images."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .attachments import MAX_SEQUENCE
from .bones import Tree
from .draws import BLENDS
from .fields import Fields
from .tracks import Steps, Timeline

MAX_SLOTS = 65_536
LIGHT = ("red", "green", "blue", "alpha")
DARK = ("dark_red", "dark_green", "dark_blue")
SEQUENCE_MODES = (
    "hold",
    "once",
    "loop",
    "pingpong",
    "onceReverse",
    "loopReverse",
    "pingpongReverse",
)
SEQUENCE_LEAD = 1e-5  # of an image, so that a time on the boundary shows the later one


@dataclass(frozen=True)
class Slot:
    name: str
    bone: int
    blend: str
    has_dark: bool
    attachment: str
    colours: dict[str, Any]  # by the names in LIGHT and DARK


def read_slots(root: Fields, tree: Tree) -> list[Slot]:
    return [
        Slot(
            name,
            slot.reference("bone", "bone", tree.index),
            slot.choice("blend", BLENDS, "normal"),
            "dark" in slot,
            slot.text("attachment", ""),
            dict(zip(LIGHT + DARK, read_colours(slot, "color", "ffffff"), strict=True)),
        )
        for name, slot in root.named("slots", MAX_SLOTS).items()
    ]


def read_colours(fields: Fields, light_key: str, default: str) -> tuple[float, ...]:
    return fields.colour(light_key, default) + fields.colour("dark", "000000")[:3]


class Order:
    """Keys that shuffle some slots among the places which those slots hold."""

    def __init__(self, timeline: Timeline, members: Mapping[str, int]) -> None:
        self._members = list(members.values())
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


def _read_moves(key: Fields, rank: Mapping[str, int]) -> dict[int, int]:
    """Return where each moved slot came from, by where it lands."""
    moves = {}
    for entry in key.children("offsets"):
        start = entry.reference("slot", "slot", rank)
        moves[start + entry.whole("offset", least=-start, most=len(rank) - 1 - start)] = start
    if len(set(moves.values())) != len(key.array("offsets")):
        key.refuse("moves a slot twice, or two slots to one place. Keep one.", "offsets")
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
        delay = key.number("delay", delay)
        mode = key.choice("mode", SEQUENCE_MODES, "hold")
        books.append(Flipbook(time, mode, key.whole("index", 0, most=MAX_SEQUENCE), delay))
    return Steps(timeline.times, books, None)
