"""Which frames to look at first, and why."""

import math
from dataclasses import dataclass

from ..summary import Figures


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
        Concern(flipped / 0.02, f"{flipped:.1%} of the area flips in a standard pose"),
        Concern(error / 0.01, f"the reduced mesh strays by {error:.1%} of body height"),
        Concern((1 - confidence) / 0.5, f"facing {frame['facing']} is only {confidence:.0%} sure"),
        *(Concern(1, warning) for warning in frame["warnings"]),
    ]
    if leak := emitted["leak"]:
        found.append(Concern(leak["max"] / 0.2, f"one leg leaks {leak['max']:.2f} into another"))
    if stability := emitted["stability"]:
        text = f"weights differ by {stability['mean']:.3f} from those of {frame['neighbour']}"
        found.append(Concern(stability["mean"] / 0.03, text))
    return sorted(found, reverse=True)
