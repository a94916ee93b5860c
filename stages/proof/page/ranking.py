"""Which frames to look at first, and why."""

import math
from dataclasses import dataclass

from ..summary import Figures

# The emitted figures past which a frame is flagged, by measure and key.
LIMITS = {
    ("flipped", "area"): 0.02,
    ("reduction_error", None): 0.01,
    ("leak", "max"): 0.2,
    ("stability", "mean"): 0.03,
}


@dataclass(frozen=True, order=True)
class Concern:
    severity: float  # 1 is where a figure starts to show in the animation
    text: str


def concerns(frame: Figures) -> list[Concern]:
    """Return what could be wrong with a frame, the worst first."""
    if "refusal" in frame:
        return [Concern(math.inf, f"refused at {frame['refusal']['stage']}")]
    emitted = frame["emitted"]
    flipped, error = emitted["flipped"]["area"], emitted["reduction_error"]
    confidence = frame["facing_confidence"]
    found = [
        _past(flipped, LIMITS["flipped", "area"], ".1%", "{} of the area flips in a standard pose"),
        _past(
            error,
            LIMITS["reduction_error", None],
            ".1%",
            "the reduced mesh strays by {} of body height",
        ),
        Concern((1 - confidence) / 0.5, f"facing {frame['facing']} is only {confidence:.0%} sure"),
        *(Concern(1, warning) for warning in frame["warnings"]),
    ]
    if leak := emitted["leak"]:
        found.append(
            _past(leak["max"], LIMITS["leak", "max"], ".2f", "one leg leaks {} into another")
        )
    if stability := emitted["stability"]:
        text = f"weights differ by {{}} from those of {frame['neighbour']}"
        found.append(_past(stability["mean"], LIMITS["stability", "mean"], ".3f", text))
    return sorted(found, reverse=True)


def _past(value: float, limit: float, style: str, sentence: str) -> Concern:
    text = f"{sentence.format(format(value, style))} (limit {limit:{style}})"
    return Concern(value / limit, text)
