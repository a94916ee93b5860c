"""Path constraints: bones strung along a slot's path."""

from cmath import phase, rect
from collections.abc import Mapping
from itertools import accumulate
from math import degrees
from typing import Any

from ..kinds import NUMBER, TEXT
from ..node import Node
from ..spine import PATH_MODES
from .bones import Bones, Tree
from .frames import TINY, Frame, heading, short_way, turn
from .reading import read_choice, reference, references
from .slots import Slot
from .spline import Spline


def read_path_mixes(node: Node) -> dict[str, float]:
    """Read a constraint's setup, or one of its keys: their defaults are the same."""
    across = node.get("mixX", NUMBER, 1.0)
    mixes = {"mixRotate": node.get("mixRotate", NUMBER, 1.0), "mixX": across}
    return mixes | {"mixY": node.get("mixY", NUMBER, across)}


class Rail:
    def __init__(self, node: Node, tree: Tree, slots: list[Slot]) -> None:
        self.name = node.need("name", TEXT)
        self.bones = references(node, "bones", "bone", tree.index)
        self.slot = reference(node, "slot", "slot", {s.name: i for i, s in enumerate(slots)})
        self.source = slots[self.slot].bone
        self.setup = read_path_mixes(node)
        self.setup |= {key: node.get(key, NUMBER, 0.0) for key in ("position", "spacing")}
        self._position_mode, self._spacing_mode, self._rotate_mode = (
            read_choice(node, key, modes, modes[0]) for key, modes in PATH_MODES.items()
        )
        self._rotation = node.get("rotation", NUMBER, 0.0)

    def apply(self, bones: Bones, values: Mapping[str, Any], spline: Spline) -> None:
        if not (values["mixRotate"] or values["mixX"] or values["mixY"]):
            return
        # Every frame is read before any is changed: the bones may descend from one another.
        frames = {bone: bones.frame(bone) for bone in self.bones}
        links = [(bones.tree.lengths[bone], frames[bone]) for bone in self.bones]
        gaps = self._gaps(links, values["spacing"], spline.length)
        start = values["position"] * (spline.length if self._position_mode == "percent" else 1)
        stops = [spline.at(distance) for distance in accumulate(gaps, initial=start)]
        extra = self._rotation * (1 if bones.frame(self.source).area > 0 else -1)
        mix, head = values["mixRotate"], stops[0][0]
        for index, (bone, (length, (x, y, origin))) in enumerate(
            zip(self.bones, links, strict=True)
        ):
            tail, pull = stops[index + 1][0], head - origin
            origin += complex(pull.real * values["mixX"], pull.imag * values["mixY"])
            if self._rotate_mode == "chainScale" and length >= TINY and x:
                x *= 1 + (abs(tail - head) / abs(length * x) - 1) * mix
            if self._rotate_mode == "tangent":
                angle = stops[index][1]
            else:
                angle = phase(tail - head) if gaps[index] else stops[index + 1][1]
            if mix > 0:
                if (
                    self._rotate_mode == "chain" and not extra
                ):  # the next bone starts at this one's tip
                    tail += (head + rect(length * abs(x), angle) - tail) * mix
                spin = turn(short_way(degrees(angle) - heading(x) + extra) * mix)
                x, y = x * spin, y * spin
            frames[bone], head = Frame(x, y, origin), tail
        for bone in sorted(frames):
            bones.set_frame(bone, frames[bone])

    def _gaps(self, links: list[tuple[float, Frame]], spacing: float, whole: float) -> list[float]:
        """Return the distance along the path that each bone takes up."""
        if self._spacing_mode == "percent":
            return [spacing * whole] * len(links)
        if self._spacing_mode == "proportional":
            sizes = [
                length * abs(frame.x) if length >= TINY else spacing for length, frame in links
            ]
            count = len(links) - (self._rotate_mode == "tangent")  # a last tangent needs no room
            total = sum(length * abs(frame.x) for length, frame in links[:count] if length >= TINY)
            return [
                size * whole * (spacing / total if total > 0 else 1 / (count + 1)) for size in sizes
            ]
        own = self._spacing_mode == "length"
        return [
            spacing
            if length < TINY
            else (max(length + spacing, 0) if own else spacing) * abs(frame.x)
            for length, frame in links
        ]
