"""The figures of a subject across its frames."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from statistics import fmean, pstdev
from typing import Any

from ..plumbing.paths import frame_label

Figures = dict[str, Any]


def summarise(frames: Iterable[Figures]) -> dict[str, Figures]:
    """Return each subject's summary. Frames are read once, and only single numbers are kept."""
    tallies: dict[str, _Tally] = defaultdict(_Tally)
    for frame in frames:
        tallies[frame["subject"]].add(frame)
    return {subject: tally.summary() for subject, tally in tallies.items()}


class _Tally:
    def __init__(self) -> None:
        self.rigged = 0
        self.refused: list[str] = []
        self.series: dict[tuple[str, ...], list[float]] = defaultdict(list)

    def add(self, frame: Figures) -> None:
        if "refusal" in frame:
            self.refused.append(frame_label(frame["frame"]))
            return
        self.rigged += 1
        for kind in ("baseline", "solved", "emitted"):
            self._collect((kind,), frame[kind])
        for kind, leak in product(("solved", "emitted"), ("leak", "clear_leak")):
            if baseline := frame["baseline"][leak]:
                below = frame[kind][leak]["max"] < baseline["max"]
                self.series[kind, leak, "max_below_baseline"].append(below)

    def _collect(self, path: tuple[str, ...], value: Any) -> None:
        if isinstance(value, dict):
            for key, item in value.items():
                self._collect((*path, key), item)
        elif isinstance(value, int | float):
            self.series[path].append(value)

    def summary(self) -> Figures:
        summary: Figures = {"rigged": self.rigged, "refused": self.refused}
        for path, values in self.series.items():
            branch = summary
            for key in path[:-1]:
                branch = branch.setdefault(key, {})
            branch[path[-1]] = _across_frames(path, values)
        return summary


def _across_frames(path: tuple[str, ...], values: list[float]) -> Any:
    """Averages stay averages, a handle's figures gain their scatter, and the rest is the worst."""
    if path[1] == "handles":
        return {"mean": fmean(values), "deviation": pstdev(values), "frames": len(values)}
    if path[1] == "stability" or path[-1] in ("mean", "max_below_baseline"):
        return fmean(values)
    return min(values) if path[-1] == "min" else max(values)
