"""Which way a quadruped faces."""

import numpy as np

from .axis import Route
from .cues import Cues, weigh
from .head import head_cues
from .quadruped import legs_at, spine
from .reading import Reading


def facing_odds(right: Reading, left: Reading) -> float:
    """Return the log odds that the first reading of a figure is right, and not its mirror's."""
    return float(weigh("facing", facing_cues(right)) - weigh("facing", facing_cues(left)))


def facing_cues(reading: Reading) -> Cues:
    """Measure how much a reading looks like an animal that faces right."""
    axis, figure = reading.axis, reading.axis.figure
    radius = figure.radius
    front, hind = legs_at(reading, "front"), legs_at(reading, "hind")
    hip, shoulder = spine(reading)
    tail = reading.limbs.get("tail")
    return {
        "head": float(weigh("head_end", head_cues(axis)).max()) / 3,
        "legs_at_both_ends": float(bool(front and hind)),
        "deep_chest": float(
            np.clip((figure.depth_at(shoulder) - figure.depth_at(hip)) / radius, -0.3, 0.3)
        )
        / 0.2,
        "thick_thighs": _mean([_thigh(leg, radius) for leg in hind]),
        "hocks": _mean([_hock(leg, radius) for leg in hind]),
        "toes": _mean([_toe(leg, radius) for leg in front + hind]),
        "thin_tail": float(np.clip(1.5 - 6 * _girth(tail, radius), -1, 1)) if tail else 0.0,
    }


def frontal_odds(reading: Reading) -> float:
    """Return the log odds that the animal faces the camera: it is then tall and narrow."""
    figure = reading.axis.figure
    bulk = figure.pixels[figure.depth[figure.inside] > 0.3 * figure.radius]
    width = np.ptp(bulk[:, 0]) / figure.radius
    across, tall = np.ptp(figure.pixels, axis=0)
    return float(min(6 * (2.4 - width), 8 * (tall / max(across, 1) - 1.05)))


def _mean(values: list[float]) -> float:
    return sum(values) / max(len(values), 1)


def _free_part(limb: Route, radius: float) -> Route:
    return limb.part(limb.gate(0.55 * radius))


def _girth(limb: Route, radius: float) -> float:
    return float(np.median(_free_part(limb, radius).radii) / radius)


def _thigh(leg: Route, radius: float) -> float:
    """A thigh tapers slowly; a foreleg leaves the chest already thin."""
    return (
        min(
            float(leg.along[leg.gate(0.25 * radius)] - leg.along[leg.gate(0.55 * radius)]) / radius,
            1.2,
        )
        / 0.5
    )


def _hock(leg: Route, radius: float) -> float:
    """Return how far the leg bows backwards from the line between its ends."""
    free = _free_part(leg, radius)
    chord = np.linspace(free.points[0], free.tip, len(free.points))
    return float(np.clip((chord - free.points)[:, 0].mean() / radius / 0.1, -1.5, 1.5))


def _toe(leg: Route, radius: float) -> float:
    """Return how far the foot turns forwards from the shin's line."""
    shin, ankle = leg.inset(0.8 * radius), leg.inset(0.35 * radius)
    (ahead, down), (across, drop) = ankle - shin, leg.tip - ankle
    return float(np.clip((across * down - drop * ahead) / (0.07 * radius**2), -1, 1))
