"""A random fish, from an eel to a disc, with fins made of rays."""

import numpy as np
from foundrig.geometry.arrays import Floats
from numpy.random import Generator

from .figure import RIGHT, SIDES, UP, Coat, Figure, curl, heading, random_yaw


def fish(rng: Generator) -> Figure:
    """It is 1 long without its tail fin."""
    figure = Figure(0.6 * random_yaw(rng, 0.25, 0), cartoon=rng.random() < 0.25)
    steps = np.linspace(0, 1, 20)
    pitches = 180 + rng.normal(0, 12) + rng.normal(0, 25) * (steps - 0.3)
    spine = curl(np.zeros(3), 1, pitches, rng.normal(0, 25) * steps)
    height = np.clip(rng.lognormal(-1.85, 0.4), 0.05, 0.32)
    profile = [rng.uniform(0.08, 0.3), rng.uniform(0.5, 0.8), 1, 0.85, 0.4, 0.22]
    along = np.linspace(0, 1, 21)
    radii = height * np.interp(along, [0, 0.14, 0.38, 0.58, 0.85, 1], profile)
    radii = np.minimum(radii, radii[0] + 0.8 * along)
    figure.stroke("head", spine[:5], radii[:5], depth=0.5)
    figure.stroke("trunk", spine[4:15], radii[4:15], depth=0.5)
    figure.stroke("tail", spine[14:], radii[14:], depth=0.5)
    figure.mark("head", nose=spine[0])
    figure.mark("trunk", shoulder=spine[6], hip=spine[14])
    coat = rng.choice([Coat.MAIN, Coat.SECOND])

    def fan(part: str, roots: Floats, angles: Floats, lengths: Floats, yaw: float = 0) -> Floats:
        tips = roots + np.array([heading(each, yaw) for each in angles]) * lengths[:, None]
        for root, tip in zip(roots, tips, strict=True):
            figure.stroke(part, [root, tip], [0.022, 0.013], coat, 0.3)
        return tips

    rays = np.linspace(-1, 1, 17)
    lengths = rng.uniform(0.14, 0.32) * (1 - rng.uniform(-0.2, 0.65) * (1 - np.abs(rays)))
    lengths *= 1 + rng.choice([0, 0, 0.3]) * -rays
    tips = fan(
        "tail", np.tile(spine[-1], (17, 1)), pitches[-1] + rays * rng.uniform(25, 60), lengths
    )
    figure.mark("tail", tail_tip=tips[8])
    for part, sign, chance in (("dorsal", 1, 0.9), ("ventral", -1, 0.7)):
        if rng.random() > chance:
            figure.absent += [f"{part}_base", f"{part}_tip"]
            continue
        first = rng.integers(6, 10)
        places = np.linspace(first, first + rng.uniform(1.5, 8 if sign > 0 else 3), 13)
        edge = spine + sign * 0.88 * np.outer(radii, UP)
        roots = np.column_stack([np.interp(places, range(21), each) for each in edge.T])
        lengths = rng.uniform(0.08, 0.22) * np.interp(
            range(13), [0, 3, 12], [0.7, 1, rng.uniform(0.1, 0.8)]
        )
        tips = fan(part, roots, np.full(13, pitches[10] - sign * rng.uniform(35, 70)), lengths)
        figure.mark("trunk", **{f"{part}_base": roots[5]})
        figure.mark(part, **{f"{part}_tip": tips[3]})
    if rng.random() < 0.6:  # an anal fin, which the plan has no chain for
        fan(
            "tail",
            spine[14:18] - 0.8 * np.outer(radii[14:18], UP),
            np.full(4, pitches[15] + 45),
            np.linspace(0.1, 0.04, 4),
        )
    droop, length = rng.uniform(5, 75), rng.uniform(0.1, 0.27)
    for side, sign in SIDES:
        root = spine[6] + radii[6] * (0.55 * sign * RIGHT - 0.45 * UP)
        angles = pitches[6] + droop + np.linspace(-14, 14, 7) + rng.normal(0, 10)
        tips = fan(
            f"fin_{side}",
            np.tile(root, (7, 1)),
            angles,
            length * np.array([0.8, 0.9, 1, 1, 0.9, 0.7, 0.6]),
            -25 * sign,
        )
        figure.mark_limb(f"fin_{side}", ("base", "tip"), [root, tips[3]])
        figure.eye(
            spine[2] + radii[2] * (0.62 * sign * RIGHT + 0.25 * UP),
            sign * RIGHT,
            rng.uniform(0.013, 0.028),
        )
    return figure
