"""Whether each actor on stage is really in the film, and how much its area jumps at a swap."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..cue import Moment

HIDDEN = 0.02  # the share of an actor left in sight
FAINT = 4  # levels of luma between an actor and what is behind it, below which it cannot be found


class Presence:
    """Takes frames in order. Each shot is followed apart, so that a cut is no swap."""

    def __init__(self) -> None:
        self.swaps: list[dict[str, Any]] = []
        self.absent: list[dict[str, Any]] = []
        self._last: dict[str, dict[str, tuple[str, float]]] = {}
        self._gaps: dict[tuple[str, str], dict[str, Any]] = {}

    def add(
        self, moment: Moment, sightings: dict[str, Any] | None, luma: NDArray[np.uint8], time: float
    ) -> None:
        """`sightings` come from drawing the frame, and `luma` from decoding it."""
        if sightings is None:
            return
        for name in moment.on_stage:
            if reason := _why_absent(sightings.get(name), luma):
                self._note(name, moment, reason)
        now = {name: (moment.actors[name].view, seen["area"]) for name, seen in sightings.items()}
        for name, (view, area) in now.items():
            view_before, area_before = self._last.get(moment.shot, {}).get(name, (view, area))
            if view != view_before and area_before:
                jump = round(abs(area / area_before - 1), 4)
                swap = {"actor": name, "time": round(time, 4), "from": view_before, "to": view}
                self.swaps.append({**swap, "jump": jump, "shot": moment.shot})
        self._last[moment.shot] = now

    def _note(self, actor: str, moment: Moment, reason: str) -> None:
        frame, shot = moment.frame, moment.shot
        gap = self._gaps.get((actor, shot))
        if not gap or (gap["last"], gap["reason"]) != (frame - 1, reason):
            gap = {"actor": actor, "first": frame, "last": frame, "reason": reason, "shot": shot}
            self._gaps[actor, shot] = gap
            self.absent.append(gap)
        gap["last"] = frame


def _why_absent(seen: dict[str, Any] | None, luma: NDArray[np.uint8]) -> str | None:
    if seen is None:
        return "it is behind the camera"
    if not seen["area"]:
        return "none of it is in the picture"
    if seen["in_sight"] < HIDDEN * seen["area"]:
        return "the set hides it"
    if not seen["probes"]:
        return None
    xs, ys, drawn, behind = np.array(seen["probes"], int)
    telling = np.abs(drawn - behind) >= FAINT
    decoded = luma[ys, xs].astype(int)
    if np.abs(decoded - behind)[telling].sum() < np.abs(decoded - drawn)[telling].sum():
        return "it was drawn, but is not in the decoded film"
    return None
