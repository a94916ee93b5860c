"""A random person, cartoon or stick figure, who may wear a skirt or carry something."""

import numpy as np
from foundrig.geometry.arrays import Floats
from foundrig.landmarks.names import PAIRS
from numpy.random import Generator

from .figure import SIDES, UP, Coat, Figure, axes, curl, hang, random_yaw


def biped(rng: Generator) -> Figure:
    """The trunk is 1 long."""
    cartoon = rng.random() < 0.55
    figure = Figure(random_yaw(rng, 0.2, 0.45 if cartoon else 0.25), cartoon, clothed=True)
    spread = 0.33 if cartoon else 0.08
    girth, skull, limb = np.array([0.24, 0.19, 0.1]) * rng.lognormal(0, 1.2 * spread, 3)
    leg, arm = np.array([1.65, 1.05]) * rng.lognormal(0, 0.7 * spread, 2)
    if cartoon:
        skull, leg = skull * rng.uniform(1, 2.4), leg * rng.uniform(0.5, 1)
        girth *= rng.uniform(0.8, 1.5)
        if rng.random() < 0.3:
            limb = rng.uniform(0.025, 0.05)
            girth = rng.choice([girth, limb])
    forward, up, right = axes(-abs(rng.normal(0, 13)) + 3, 0, rng.normal(0, 4))
    pelvis, neck = np.zeros(3), up
    for _, sign in SIDES:
        aside = 0.38 * girth * sign * right
        spine = [
            0.15 * up + aside,
            0.45 * up + 0.8 * aside,
            (1 - 0.8 * min(girth, 0.4)) * up + aside,
        ]
        figure.stroke("trunk", spine, girth * np.array([0.85, 0.82, 0.9]))
        figure.stroke("trunk", aside, 0.88 * girth, Coat.SECOND)
    if rng.random() < 0.17:
        hem = -UP * leg * rng.uniform(0.1, 0.5)
        figure.stroke(
            "trunk", [0.3 * up, hem], [girth, girth + rng.uniform(0.1, 0.25)], Coat.SECOND
        )
    if rng.random() < 0.15:
        figure.stroke("trunk", np.outer([0.4, 0.8], up) - 1.4 * girth * forward, 0.2, Coat.HORN)
    figure.mark("trunk", pelvis=pelvis, waist=0.4 * up, neck=neck)
    _head(figure, neck, up, skull, limb, rng)
    phase, stride = rng.uniform(0, 2 * np.pi), rng.choice([4, 24, 45], p=[0.35, 0.45, 0.2])
    seated, gesturing = rng.random() < 0.08, rng.random() < (0.7 if abs(figure.yaw) > 60 else 0.3)
    sleeves, trousers = (
        rng.choice([Coat.MAIN, Coat.POINTS]),
        rng.choice([Coat.SECOND] * 2 + [Coat.POINTS]),
    )
    for side, sign in SIDES:
        swing = sign * stride * np.sin(phase) + rng.normal(3, 4)
        bend = stride * 2 * max(sign * np.cos(phase), 0.1) * rng.uniform(0.5, 1.2)
        if seated:
            swing, bend = rng.normal(80, 15), rng.normal(90, 20)
        angles = [swing + 0.3 * bend * (not seated), swing - 0.7 * bend, swing - 0.6 * bend + 72]
        splays = sign * np.array([1, 0.8, 2]) * abs(rng.normal(0, 16 if cartoon else 7))
        points = hang(0.62 * girth * sign * right, [leg / 2, leg / 2, 0.12 + limb], angles, splays)
        part = f"leg_{side}"
        figure.stroke(part, points[:2], [1.5 * limb, 1.05 * limb], Coat.SECOND)
        figure.stroke(part, points[1:3], [1.1 * limb, 0.75 * limb], trousers)
        figure.stroke(part, points[2:], [0.85 * limb, 0.7 * limb], Coat.HORN)
        figure.mark_limb(part, PAIRS["leg"], points)
        swing, bend = (
            -sign * stride * np.sin(phase) + rng.normal(0, 6),
            rng.uniform(5, 20 + 2 * stride),
        )
        splays = sign * np.full(3, rng.uniform(3, 16))
        if gesturing:
            swing, bend = rng.normal(20, 35), rng.uniform(0, 90)
            splays = sign * (rng.uniform(10, 120) + rng.normal(0, 35) * np.array([0, 1, 1]))
        top = 0.9 * up + 1.25 * girth * sign * right
        points = hang(
            top, arm * np.array([0.52, 0.48, 0.2]), swing + bend * np.array([0, 1, 1]), splays
        )
        part = f"arm_{side}"
        figure.stroke(part, points[:2], [1.05 * limb, 0.8 * limb])
        figure.stroke(part, points[1:3], [0.8 * limb, 0.55 * limb], sleeves)
        figure.stroke(part, points[2:], [0.55 * limb, 0.7 * limb], Coat.POINTS)
        for finger in rng.normal(0, 0.08, (4, 3)) if cartoon and rng.random() < 0.5 else ():
            figure.stroke(part, [points[2], points[3] + finger], 0.025, Coat.POINTS)
        figure.mark_limb(part, PAIRS["arm"], points)
        if rng.random() < 0.08:  # a stick or a hose, which is no limb
            bends = rng.uniform(-180, 180) + np.linspace(0, rng.choice([0, 120]), 6)
            figure.stroke(
                part,
                curl(points[3], rng.uniform(0.6, 1.6), bends, rng.normal(0, 50)),
                0.035,
                Coat.HORN,
            )
    return figure


def _head(
    figure: Figure, neck: Floats, spine: Floats, skull: float, limb: float, rng: Generator
) -> None:
    forward, up, right = axes(rng.normal(0, 10), rng.normal(0, 18), rng.normal(0, 6))
    centre = neck + spine * (1.15 * skull + rng.uniform(-0.04, 0.1))
    figure.stroke("head", [neck, centre], limb, Coat.POINTS)
    figure.stroke(
        "head",
        [centre, centre + skull * (0.25 * forward - 0.4 * up)],
        [skull, 0.72 * skull],
        Coat.POINTS,
    )
    figure.stroke("head", centre + skull * (forward - 0.2 * up), 0.17 * skull, Coat.POINTS)
    mouth = [
        centre + skull * (0.86 * forward + (0.1 * abs(z) - 0.58) * up + 0.25 * z * right)
        for z in (-1, 0, 1)
    ]
    figure.stroke("head", mouth, 0.08 * skull, Coat.DARK)
    for _, sign in SIDES:
        look = 0.88 * forward + 0.1 * up + 0.38 * sign * right
        figure.eye(centre + 0.97 * skull * look, look, 0.11 * skull)
        if figure.cartoon and rng.random() < 0.12:  # an ear or an antenna
            figure.stroke(
                "head", [centre, centre + skull * (1.7 * up + 0.8 * sign * right)], 0.2 * skull
            )
    if rng.random() < 0.8:
        hair = centre + skull * (0.2 * up - 0.2 * forward)
        ends = hair - skull * rng.choice([0, 0, 1.3]) * (up + 0.3 * forward)
        figure.stroke(
            "head", [hair, ends], [skull, 0.8 * skull], rng.choice([Coat.DARK, Coat.HORN])
        )
    figure.mark("head", crown=centre + skull * up)
