"""Key times and curves, which every kind of timeline treats alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..errors import show, unknown
from ..kinds import NON_NEGATIVE, NUMBER, are_numbers
from ..node import Node
from ..spine import FRAME, TICK, Json
from .text import key_time

MAX_KEYS = 2_000_000  # in a motion, after groups are expanded
STEPPED = "stepped"
CURVE_FIELDS = ("t", "ease", "curve")
SLACK = 1e-9  # keeps a key exactly on a bound from failing by a rounding error

# A key before its time and curve are known: its node, its fields, and a value per curve channel.
Draft = tuple[Node, Json, Sequence[float]]


def key_nodes(owner: Node, key: str = "keys") -> list[Node]:
    nodes = owner.items(key, at_most=MAX_KEYS)
    if not nodes:
        raise owner.error("has no keys. Add one, or remove the timeline.", key)
    return nodes


@dataclass
class Budget:
    keys_left: int = MAX_KEYS

    def spend(self, keys: int, node: Node) -> None:
        self.keys_left -= keys
        if self.keys_left < 0:
            raise node.error(f"takes the motion past the limit of {MAX_KEYS:,} keys. Split it.")


@dataclass
class Keyer:
    """Finishes the keys of one animation, and holds them to its duration."""

    animation: Node
    easings: dict[str, list[float]]
    budget: Budget
    duration: float = field(init=False)
    latest: float = 0
    has_raw_curves: bool = False

    def __post_init__(self) -> None:
        self.duration = self.animation.need("duration", NON_NEGATIVE)

    def keys(
        self,
        drafts: Sequence[Draft],
        *,
        shift: float = 0,
        may_repeat: bool = False,
        blend: bool = False,
    ) -> list[Json]:
        """Add times and curves. With `blend`, the one channel runs to 1 in every span."""
        times = self._times([node for node, _, _ in drafts], shift, may_repeat)
        keys = []
        for i, (node, fields, values) in enumerate(drafts):
            key = {"time": times[i], **fields}
            if "ease" in node.data or "curve" in node.data:
                ahead = None
                if i + 1 < len(drafts):
                    ahead = times[i + 1], (1,) if blend else drafts[i + 1][2]
                if curve := self._curve(node, (times[i], values), ahead, shift):
                    key["curve"] = curve
            keys.append(key)
        return keys

    def check_duration(self) -> None:
        if self.duration - self.latest > FRAME + TICK:
            raise self.animation.error(
                f"found {self.duration}, but the latest key is at {self.latest} s, and Spine ends "
                f"an animation there. Add a key at {self.duration}, or shorten the duration.",
                "duration",
            )

    def _times(self, nodes: list[Node], shift: float, may_repeat: bool) -> list[float]:
        times: list[float] = []
        shifted = f" (after {shift:g} s of lag and stagger)" if shift else ""
        for node in nodes:
            time = key_time(node.need("t", NUMBER) + shift)
            if not 0 <= time <= self.duration + TICK + SLACK:
                raise node.error(
                    f"{time} s{shifted} is outside the animation, which runs from 0 to its "
                    f"duration of {self.duration} s. Move the key, or change the duration.",
                    "t",
                )
            if times and (time < times[-1] or (time == times[-1] and not may_repeat)):
                rule = "not decrease" if may_repeat else "strictly increase, by a microsecond"
                raise node.error(
                    f"{time} s{shifted} follows a key at {times[-1]} s. Times must {rule}.", "t"
                )
            times.append(time)
        self.latest = max(self.latest, times[-1])
        return times

    def _curve(
        self,
        node: Node,
        start: tuple[float, Sequence[float]],
        end: tuple[float, Sequence[float]] | None,
        shift: float,
    ) -> str | list[float] | None:
        form = node.one_of("ease", "curve")
        if form is None:
            return None
        if not start[1]:
            if node.data.get("curve") == STEPPED:
                return None
            raise node.error("this kind of key always steps, and takes no curve. Remove it.", form)
        if end is None:
            raise node.error("the last key has nothing to ease toward. Remove it.", form)
        if node.data[form] == STEPPED:
            return STEPPED
        if form == "curve":
            return self._raw_curve(node, len(start[1]), shift)
        name = node.data["ease"]
        if type(name) is not str or name not in self.easings:
            raise node.error(
                unknown("easing", name, [*self.easings, STEPPED]) + " Linear needs no ease.", form
            )
        x1, y1, x2, y2 = self.easings[name]
        time, span = start[0], end[0] - start[0]
        curve: list[float] = []
        for value, target in zip(start[1], end[1], strict=True):
            rise = target - value
            curve += time + span * x1, value + rise * y1, time + span * x2, value + rise * y2
        return curve

    def _raw_curve(self, node: Node, channels: int, shift: float) -> list[float]:
        curve = node.data["curve"]
        if not are_numbers(curve) or len(curve) != 4 * channels:
            raise node.error(
                f'found {show(curve)}; write "stepped", or {4 * channels} finite numbers: time, '
                f"value, time, value for each of {channels} channel(s).",
                "curve",
            )
        self.has_raw_curves = True
        return [n if i % 2 else n + shift for i, n in enumerate(curve)] if shift else curve
