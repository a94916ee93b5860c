"""A random bird that perches, wades, stands upright or flies."""

import numpy as np
from foundrig.geometry.arrays import Floats
from foundrig.landmarks.names import PAIRS
from numpy.random import Generator

from .figure import FORWARD, RIGHT, SIDES, UP, Coat, Figure, axes, curl, hang, heading, random_yaw


def bird(rng: Generator) -> Figure:
    """The trunk is 1 long."""
    figure = Figure(
        random_yaw(rng, 0.25, 0.05), cartoon=rng.random() < 0.2, fur=rng.uniform(0, 0.5)
    )
    flying, wader = rng.random() < 0.28, rng.random() < 0.4
    pitch = rng.normal(8, 12) if flying or wader else rng.uniform(5, 75)
    forward, up, _ = axes(pitch)
    girth = rng.uniform(0.35, 0.55) if flying else rng.uniform(0.48, 0.8)
    base = -0.75 * forward + 0.1 * up
    spine = [base, np.zeros(3), 0.5 * forward, forward]
    figure.stroke("trunk", spine, girth * np.array([0.35, 0.88, 1, 0.8]), depth=0.85)
    figure.mark("trunk", hip=spine[1], shoulder=forward, tail_base=base)
    _neck_and_head(figure, forward, girth, flying, wader, rng)
    length, lift = rng.lognormal(-0.7 if wader else 0, 0.45), rng.normal(-8, 25)
    fan = rng.uniform(3, 25)
    for share in np.linspace(-1, 1, 7):
        tip = base + length * heading(180 + pitch + lift + share * fan, share * fan)
        figure.stroke("tail", [base, tip], [0.3 * girth, 0.07], Coat.SECOND, 0.5)
    figure.mark("tail", tail_tip=base + length * heading(180 + pitch + lift))
    leg = rng.uniform(1.6, 3.4) if wader else girth + rng.uniform(0.15, 0.7)
    stride, thick, toes = rng.normal(0, 17), rng.uniform(0.03, 0.07), rng.uniform(0.22, 0.4)
    legless = rng.random() < (0.4 if flying else 0.08)
    flap, span, chord = rng.uniform(-60, 80), rng.uniform(2, 3.8), rng.uniform(0.7, 1.3)
    spread = flying or rng.random() < 0.1
    for side, sign in SIDES:
        part = f"leg_{side}"
        if legless:
            figure.absent += [f"{part}_{name}" for name in PAIRS["leg"]]
        else:
            angles = np.array([-10, 4, 85] if wader else [-22, 25, 85]) + sign * stride * np.array(
                [1, 1, 0.2]
            )
            if flying:
                angles = rng.normal(-65, 10) + np.array([0, 0, 10])
            elif rng.random() < 0.15:
                angles = angles + rng.uniform(0.3, 1) * np.array([-15, 85, -90])
            top = 0.25 * forward + girth * (0.45 * sign * RIGHT - 0.25 * UP)
            points = hang(top, [0.56 * leg, 0.44 * leg, toes], angles + rng.normal(0, 4, 3))
            figure.stroke(part, [top, 0.4 * top + 0.6 * points[1]], [0.35 * girth, 1.6 * thick])
            figure.stroke(part, points, thick * np.array([1.3, 1.25, 1, 0.6]), Coat.HORN)
            toe = points[3] - points[2]
            for way in (0.7 * toe + 0.6 * toes * RIGHT, 0.7 * toe - 0.6 * toes * RIGHT, -0.4 * toe):
                figure.stroke(part, [points[2], points[2] + way], 0.7 * thick, Coat.HORN)
            figure.mark_limb(part, PAIRS["leg"], points)
        top = 0.8 * forward + girth * (0.55 * sign * RIGHT + 0.3 * up)
        if spread:
            _wing(figure, side, top, sign, flap + rng.normal(0, 6), span, chord, rng)
        else:  # a folded wing is part of the trunk
            tip = base + 0.3 * girth * sign * RIGHT - forward * rng.uniform(0, 0.4)
            middle = 0.3 * forward + 0.6 * girth * sign * RIGHT
            figure.stroke(
                "trunk", [top, middle, tip], girth * np.array([0.4, 0.6, 0.1]), Coat.SECOND, 0.7
            )
            figure.absent += [f"wing_{side}_{name}" for name in PAIRS["wing"]]
    return figure


def _wing(
    figure: Figure,
    side: str,
    top: Floats,
    sign: int,
    flap: float,
    span: float,
    chord: float,
    rng: Generator,
) -> None:
    flap += 20 * np.sign(flap) * (abs(flap) < 25)  # level, it would be seen end on
    wrist = top + span * (0.42 * heading(flap, 90 * sign) + FORWARD * rng.normal(0.08, 0.06))
    outward = heading(flap + rng.normal(-8, 14), 90 * sign)
    tip = wrist + span * (0.55 * outward - FORWARD * rng.uniform(0.05, 0.35))
    part = f"wing_{side}"
    figure.stroke(part, [top, wrist, (wrist + tip) / 2], [0.2, 0.15, 0.08], depth=0.6)
    for share in np.linspace(0, 1, 9):
        root = top + share * (wrist - top)
        figure.stroke(part, [root, root - chord * FORWARD], [0.14, 0.09], Coat.SECOND, 0.4)
        end = (1 - share) * (wrist - chord * FORWARD) + share * tip
        end = end + 0.6 * share * (1 - share) * (end - wrist)
        figure.stroke(
            part, [wrist + 0.4 * share * (tip - wrist), end], [0.15, 0.06], Coat.SECOND, 0.4
        )
    figure.mark_limb(part, PAIRS["wing"], [top, wrist, tip])


def _neck_and_head(
    figure: Figure, shoulder: Floats, girth: float, flying: bool, wader: bool, rng: Generator
) -> None:
    long = rng.random() < (0.85 if wader else 0.2)
    length = rng.uniform(1.2, 2.8) if long else rng.uniform(0.55, 0.95)
    skull = (rng.uniform(0.15, 0.24) if long else rng.uniform(0.25, 0.45)) * (
        1 + 0.4 * figure.cartoon
    )
    feeding = not flying and rng.random() < 0.2
    carry = rng.uniform(-65, 0) if feeding else rng.normal(15 if flying else 68, 14)
    steps = np.linspace(0, 1, 9)
    wave = (
        rng.uniform(0, 70)
        * long
        * (np.cos(np.pi * steps) if feeding else -np.cos(1.7 * np.pi * steps))
    )
    neck = curl(shoulder, length, carry + wave)
    throat = skull * (0.62 if long else 0.95)
    figure.stroke(
        "neck",
        neck,
        throat + (0.75 * girth - throat) * np.linspace(1, 0, 10) ** (5 if long else 1.3),
    )
    turn = rng.uniform(0, 180) if rng.random() < 0.12 else rng.normal(0, 15)
    forward, up, right = axes(rng.normal(-65 if feeding else -8, 16), turn)
    centre, bill = neck[-1], rng.lognormal(-0.6 if long else -1.1, 0.45)
    figure.stroke("head", centre, skull, rng.choice([Coat.MAIN, Coat.POINTS]))
    middle = centre + (0.8 * skull + 0.55 * bill) * forward
    nose = middle + bill * (0.45 * forward - up * abs(rng.normal(0, 0.2)))
    radii = skull * rng.uniform(0.3, 0.6) * np.array([1, 0.7, 0.15])
    figure.stroke("head", [centre + 0.7 * skull * forward, middle, nose], radii, Coat.HORN)
    if rng.random() < 0.2:
        figure.stroke(
            "head",
            [centre, centre + skull * (1.5 * up + rng.normal() * forward)],
            0.35 * skull,
            Coat.PINK,
        )
    for _, sign in SIDES:
        look = 0.35 * forward + 0.25 * up + 0.88 * sign * right
        figure.eye(centre + 0.92 * skull * look, look, 0.17 * skull)
    figure.mark("head", head=centre, nose=nose)
