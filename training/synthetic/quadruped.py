"""A random quadruped that stands, walks, gallops, rears, sits or lies."""

from types import SimpleNamespace

import numpy as np
from foundrig.geometry.arrays import Floats
from foundrig.landmarks.names import PAIRS
from numpy.random import Generator

from .figure import FORWARD, RIGHT, SIDES, UP, Coat, Figure, axes, curl, hang, heading, random_yaw
from .species import random_species

POSES = {"stand": 0.26, "walk": 0.37, "gallop": 0.14, "rear": 0.03, "sit": 0.11, "lie": 0.09}
# The four bones' shares of a leg: with a hoof, a paw and a flat foot.
SHARES = {
    "front": [[0.27, 0.35, 0.27, 0.11], [0.33, 0.44, 0.15, 0.08], [0.36, 0.47, 0.09, 0.08]],
    "hind": [[0.30, 0.31, 0.30, 0.09], [0.35, 0.36, 0.21, 0.08], [0.40, 0.38, 0.13, 0.09]],
}


def quadruped(rng: Generator) -> Figure:
    kind = random_species(rng)
    pose = rng.choice(list(POSES), p=list(POSES.values()))
    if pose == "sit" and kind.digits < 0.6 and rng.random() < 0.8:
        pose = "walk"
    yaw = random_yaw(rng, 0.42, 0.3) if pose in ("sit", "lie") else random_yaw(rng, 0.28, 0.09)
    figure = Figure(yaw, cartoon=rng.random() < 0.22, fur=kind.fur)
    if figure.cartoon:
        kind.skull *= rng.uniform(1, 1.9)
        kind.snout *= rng.uniform(1, 1.6)
        kind.leg *= rng.uniform(0.7, 1.1)
        kind.crouch *= rng.random()
        kind.shank *= rng.uniform(0.5, 1.6)
        kind.thigh = kind.shank + rng.random() * (kind.thigh - kind.shank)
    kind.leg = max(1.08 * kind.leg, 1.5 * kind.chest)
    pitch = {
        "sit": np.degrees(np.arcsin(np.clip(kind.leg - kind.rump, 0.45, 0.92))),
        "rear": rng.uniform(20, 55),
        "gallop": rng.normal(0, 11),
    }.get(pose, rng.normal(0, 4))
    hip, shoulder = np.zeros(3), heading(pitch) * (0.85 if pose == "sit" else 1)
    _trunk(figure, kind, hip, shoulder, pitch, rng)
    _neck_and_head(figure, kind, shoulder, pose, rng)
    _tail(figure, kind, pitch, pose, rng)
    coat = Coat.POINTS if rng.random() < 0.35 else Coat.MAIN
    phase, stride = rng.uniform(0, 2 * np.pi), rng.uniform(12, 32)
    for pair, root, girth in (("front", shoulder, kind.chest), ("hind", hip, kind.rump)):
        phase += rng.uniform(0.4, 1.1) * np.pi if rng.random() < 0.75 else rng.normal(0, 0.3)
        lag = rng.normal(0, 0.7) if pose in ("gallop", "rear") else rng.normal(np.pi, 0.25)
        shares = np.array(
            [np.interp(kind.digits, range(3), each) for each in np.transpose(SHARES[pair])]
        )
        rest = _rest_angles(kind, pair)
        lengths = shares * rng.lognormal(0, 0.06, 4)
        lengths *= (kind.leg - 0.15 * girth) / (lengths @ np.cos(np.radians(rest)))
        for side, sign in SIDES:
            angles = _posed(rest, kind, pair, pose, phase + lag * (sign < 0), stride, rng)
            top = root + girth * (0.58 * sign * RIGHT - 0.15 * UP)
            if figure.cartoon and sign < 0:
                top = top + FORWARD * rng.normal(0, 0.1)
            folded = pose == "lie" or (pose, pair) == ("sit", "hind")
            splay = sign * (rng.uniform(0, 25) if folded else rng.normal(-1, 4))
            points = hang(top, lengths, angles, splay * np.array([1, 0.1 if folded else 1, 1, 1]))
            _leg(figure, kind, pair, side, points, girth, coat)
    return figure


def _rest_angles(kind: SimpleNamespace, pair: str) -> Floats:
    toe = np.interp(kind.digits, range(3), [25, 58, 80])
    if pair == "front":
        return np.array([-0.7 * kind.crouch, 0, 8 * kind.digits, toe])
    heel = np.interp(kind.digits, range(3), [0, 2, 55])
    return np.array([0.8 * kind.crouch, -1.25 * kind.crouch, heel, toe])


def _posed(
    rest: Floats,
    kind: SimpleNamespace,
    pair: str,
    pose: str,
    phase: float,
    stride: float,
    rng: Generator,
) -> Floats:
    front = pair == "front"
    if pose in ("sit", "lie") and not front:
        return np.array([rng.uniform(75, 115), -68, 86, 88]) + rng.normal(0, 7, 4)
    if pose == "lie":
        tucked = kind.digits < 0.6 and rng.random() < 0.75
        return np.array([-25, 72, -92, -95] if tucked else [-25, 80, 86, 88]) + rng.normal(0, 6, 4)
    swing, fold = rng.normal(0, 8), rng.uniform(0.3, 1) * (rng.random() < 0.07)
    if pose == "walk":
        swing, fold = stride * np.sin(phase), max(np.cos(phase + 0.4), 0) * rng.uniform(0.2, 1)
    elif pose == "gallop" or (pose == "rear" and front):
        swing = (25 + stride) * np.sin(phase) + (12 if front else -8) + 35 * (pose == "rear")
        fold = max(np.cos(phase + 0.4), 0) * rng.uniform(0.4, 1.5)
    bends = np.array([0, 42, -50, -110] if front else [22, -22, 18, -75])
    return rest + swing * np.array([0.8, 1, 1.1, 0.7]) + fold * bends + rng.normal(0, 3.5, 4)


def _leg(
    figure: Figure,
    kind: SimpleNamespace,
    pair: str,
    side: str,
    points: Floats,
    girth: float,
    coat: Coat,
) -> None:
    part, shank = f"{pair}_{side}", kind.shank
    top, middle, knee, ankle, foot = points
    haunch = min((0.55 if pair == "front" else 0.75) * girth, 2.3 * kind.thigh)
    upper = kind.thigh * (0.9 if pair == "front" else 1.2)
    calf = middle + 0.7 * (knee - middle)
    figure.stroke(part, [top, middle, calf], [haunch, upper, 1.15 * shank], depth=0.8)
    cannon = (knee + ankle) / 2
    radii = shank * np.array([1.15, 1.2, 0.88, 1.08, 1])
    figure.stroke(part, [calf, knee, cannon, ankle, foot], radii, coat)
    if pair == "hind":
        figure.stroke(
            part, [cannon, knee + shank * (UP - FORWARD)], [0.8 * shank, 0.55 * shank], coat
        )
    if kind.digits < 0.25:
        figure.stroke(
            part, [0.7 * foot + 0.3 * ankle, foot], [1.05 * shank, 1.25 * shank], Coat.HORN
        )
    else:
        for toe in (-0.6, 0, 0.6):
            reach = foot + 0.35 * (foot - ankle) + shank * (toe * RIGHT - 0.3 * UP)
            figure.stroke(part, [foot, reach], [0.9 * shank, 0.6 * shank], coat)
    figure.mark_limb(part, PAIRS[pair], points)


def _trunk(
    figure: Figure,
    kind: SimpleNamespace,
    hip: Floats,
    shoulder: Floats,
    pitch: float,
    rng: Generator,
) -> None:
    up = axes(pitch)[1]
    shares = np.linspace(0, 1, 7)
    arch = 4 * shares * (1 - shares)
    radii = np.interp(shares, [0, 0.75, 1], [kind.rump, kind.chest, 0.92 * kind.chest])
    line = hip + shares[:, None] * (shoulder - hip)
    figure.stroke("trunk", line + np.outer(arch, up) * rng.normal(0, 0.03), radii, depth=0.8)
    belly = line - np.outer(radii * rng.uniform(0.15, 0.5), up)
    figure.stroke("trunk", belly[2:6], 0.8 * radii[2:6], depth=0.8)
    if kind.hump > 0.04:
        for place in [3] if rng.random() < 0.5 else [1, 5]:
            peak = line[place] + up * (0.6 * kind.chest + kind.hump)
            figure.stroke(
                "trunk", [line[place], peak], [0.9 * kind.chest, 0.4 * kind.chest], depth=0.7
            )
    if rng.random() < 0.07:  # an udder, which is no leg
        figure.stroke("trunk", line[1] - up * kind.rump, 0.4 * kind.rump, Coat.PINK)
    if rng.random() < 0.08:  # a saddle or a coat
        figure.stroke("trunk", line[2:5] + up * 0.04, radii[2:5], Coat.SECOND, depth=0.9)
    figure.mark("trunk", hip=hip, shoulder=shoulder)


def _neck_and_head(
    figure: Figure, kind: SimpleNamespace, shoulder: Floats, pose: str, rng: Generator
) -> None:
    grazing = pose in ("stand", "walk") and rng.random() < 0.17
    carry = rng.uniform(-60, -15) if grazing else kind.carry + rng.normal(0, 15)
    if pose in ("sit", "lie"):
        carry = rng.uniform(55, 85) if pose == "sit" else rng.uniform(5, 75)
    turn = rng.normal(0, 14)
    if rng.random() < 0.33:
        turn = (
            (90 - figure.yaw) * rng.uniform(0.4, 1.15)
            if rng.random() < 0.85
            else rng.uniform(-80, 170)
        )
    dip = rng.uniform(40, 70) if kind.hump > 0.18 else rng.normal(0, 10)
    steps = np.linspace(-1, 1, 5)
    neck = curl(shoulder, kind.neck + 0.3 * kind.skull, carry + dip * steps, turn * (steps + 1) / 4)
    base = min(0.85 * kind.chest, 1.7 * kind.throat)
    radii = kind.throat + (base - kind.throat) * np.linspace(1, 0, 6) ** 2
    figure.stroke("neck", neck, radii, depth=0.85)
    if rng.random() < 0.2:
        crest = neck + np.outer(radii, axes(carry)[1]) * 0.75
        figure.stroke("neck", crest[1:], radii[1:] * rng.uniform(0.4, 0.8), Coat.SECOND)
    if rng.random() < 0.1:  # a collar or a ruff
        figure.stroke("neck", neck[3], radii[3] * rng.uniform(1.1, 1.6), Coat.SECOND)
    nod = rng.uniform(-85, -45) if grazing else rng.normal(-30 + 16 * min(kind.digits, 1), 16)
    _head(figure, kind, neck[-1], axes(nod, turn, rng.normal(0, 8)), rng)


def _head(
    figure: Figure, kind: SimpleNamespace, centre: Floats, frame: Floats, rng: Generator
) -> None:
    forward, up, right = frame
    skull, snout = kind.skull, kind.snout
    muzzle = centre + forward * (0.75 * skull + kind.muzzle - 0.6 * snout) - up * 0.25 * skull
    cheek = centre + 0.5 * skull * forward - 0.2 * skull * up
    figure.stroke("head", [centre, cheek], [skull, 0.78 * skull])
    coat = Coat.POINTS if rng.random() < 0.45 else Coat.MAIN
    figure.stroke("head", [cheek, muzzle], [0.68 * skull, snout], coat)
    gape = rng.uniform(0.8, 1.8) if rng.random() < 0.25 else 0.5
    chin = muzzle - snout * (gape * up + 0.3 * forward)
    figure.stroke("head", [cheek - 0.3 * skull * up, chin], [0.5 * skull, 0.55 * snout], coat)
    if gape > 1:
        figure.stroke("head", [cheek, chin + 0.4 * snout * up], 0.45 * snout, Coat.PINK)
    nose = muzzle + snout * (0.72 * forward + 0.25 * up)
    if kind.ear > 0.35 and kind.shank > 0.09:
        bends = np.linspace(-40, rng.uniform(-130, 70), 7) - 35 * np.sin(np.linspace(0, np.pi, 7))
        trunk = curl(muzzle, rng.uniform(0.7, 1.1), bends)
        figure.stroke("head", trunk, np.linspace(snout, 0.35 * snout, 8))
        nose = trunk[-1]
    else:
        figure.stroke("head", nose, 0.48 * snout, rng.choice([Coat.DARK] * 4 + [Coat.PINK, coat]))
    figure.mark("head", head=centre, nose=nose)
    droop = rng.choice(
        [rng.uniform(5, 40), rng.uniform(60, 100), rng.uniform(140, 170)], p=[0.5, 0.2, 0.3]
    )
    width = kind.ear * rng.uniform(0.2, 0.4) * (1.8 if kind.ear < 0.12 or kind.shank > 0.1 else 1)
    ear_coat, rake = Coat.SECOND if rng.random() < 0.35 else Coat.MAIN, rng.normal(-0.2, 0.3)
    horned, sweep = kind.horn > 0.1 and rng.random() < 0.65, rng.uniform(-70, 110)
    for _, sign in SIDES:
        look = 0.72 * forward + 0.35 * up + 0.6 * sign * right
        figure.eye(centre + 0.93 * skull * look, look, 0.15 * skull)
        root = centre + skull * (0.68 * up + 0.62 * sign * right - 0.2 * forward)
        way = (
            np.cos(np.radians(droop)) * up
            + np.sin(np.radians(droop)) * sign * right
            + rake * forward
        )
        ear = root + np.outer([0, 0.45, 1], way) * kind.ear
        figure.stroke(
            "head",
            ear,
            np.array([0.8, 1, 0.6 if droop > 120 else 0.25]) * width + 0.004,
            ear_coat,
            0.6,
        )
        if horned:
            horn = curl(
                centre + skull * (0.8 * up + 0.3 * sign * right),
                kind.horn,
                np.linspace(100, 100 + sweep, 5),
                -35 * sign,
            )
            figure.stroke("head", horn, np.linspace(0.035, 0.01, 6), Coat.HORN)
            for fork in horn[1:5] if kind.horn > 0.5 else ():
                figure.stroke(
                    "head",
                    [fork, fork + 0.2 * heading(rng.uniform(20, 90))],
                    [0.018, 0.008],
                    Coat.HORN,
                )


def _tail(figure: Figure, kind: SimpleNamespace, pitch: float, pose: str, rng: Generator) -> None:
    if kind.tail < 0.09 or rng.random() < 0.05:
        figure.absent += ["tail_base", "tail_tip"]
        return
    base = 0.92 * kind.rump * heading(pitch + rng.normal(148, 8))
    steps = np.linspace(0, 1, 8)
    if pose in ("sit", "lie"):
        lifts, sway = -50 * (1 - steps) ** 2 + rng.normal(0, 25) * steps, rng.normal(0, 70)
    elif rng.random() < (0.7 if kind.digits < 0.6 else 0.3):
        lifts, sway = (
            -88 + rng.uniform(30, 70) * (1 - steps) ** 3 + rng.normal(5, 14) * steps,
            rng.normal(0, 25),
        )
    else:
        lifts, sway = rng.uniform(-55, 75) + rng.normal(35, 65) * steps, rng.normal(0, 25)
    tail = curl(base, kind.tail, 180 - lifts, sway * steps)
    profiles = [
        [1.3, 1, 0.4],
        [0.6, 1.25, 0.6],
        [1, 1, 0.9],
        [1, 0.7, 1.9 if kind.brush < 0.04 else 0.3],
    ]
    radii = kind.brush * np.interp(np.linspace(0, 1, 9), [0, 0.6, 1], profiles[rng.integers(4)])
    figure.stroke("tail", tail, radii, Coat.SECOND if rng.random() < 0.3 else Coat.MAIN)
    figure.mark("trunk", tail_base=base)
    figure.mark("tail", tail_tip=tail[-1])
