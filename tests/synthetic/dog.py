"""A tan and white dog, 56 cm at the withers, that stands, walks and turns."""

from dataclasses import replace

import numpy as np

from .figure import WORLD, Figure, Frame, Part, X, Y, ease, middle_joint

TAN, SADDLE, BROWN = (196, 132, 68), (128, 76, 40), (98, 56, 32)
WHITE, BLACK, PINK, RED = (238, 228, 208), (20, 16, 16), (206, 104, 110), (158, 36, 32)

SETS_OFF, PERIOD = 12, 24  # frames
TURN_STARTS, HALF_TURN = 60, 36  # frames
STRIDE, TURNING_STRIDE = 50.0, 30.0
DUTY = 0.66  # the share of a stride that a paw is down
# When each paw lands. At phase 0 all four are down, and apart.
FOOTFALLS = {"hind_near": -0.15, "front_near": -0.01, "hind_far": 0.35, "front_far": 0.49}
SIDES = {"near": 1, "far": -1}
HEAD_SIZE = 1.12


def pose_dog(frame):
    phase = _phase(frame)
    bob = 0.55 * np.cos(4 * np.pi * (phase - 0.3))
    trunk = _ground(phase).child((0, bob, 0), pitch=0.7 * np.sin(4 * np.pi * phase))
    looking = 24 * ease((frame - 54) / 12) * (1 - ease((frame - 68) / 10))
    nod = 2.5 * np.sin(4 * np.pi * phase + 1) + 2 * np.sin(frame / 9)
    neck = trunk.child((22, 47, 0), yaw=looking / 2, pitch=nod - 6 * ease(phase))
    head = neck.child((15.5, 15, 0), yaw=looking / 2, pitch=-9 - nod / 2)
    tail = _tail_points(trunk, frame)
    joints = {
        "nose": head.at(16.8 * HEAD_SIZE, -1.4),
        "head": head.at(-2, -1.5),
        "shoulder": trunk.at(20, 44),
        "hip": trunk.at(-22, 45),
        "tail_base": tail[0],
        "tail_tip": tail[-1],
    }
    parts = _trunk(trunk) + _neck(neck) + [replace(p, layer="tail") for p in _tail(tail, trunk)]
    pivots = {"tail_2": tail[2], "tail_end": tail[4]}
    for name in FOOTFALLS:
        leg, (top, knee, foot) = _leg(name, trunk, phase)
        hinges = ("top", "elbow" if name.startswith("front") else "stifle", "knee", "ankle")
        pivots |= {f"{name}_{j}": part.start for j, part in zip(hinges, leg[-4:], strict=True)}
        pivots[f"{name}_foot"] = leg[-1].end
        parts += leg
        joints |= {f"{name}_top": top, f"{name}_knee": knee, f"{name}_foot": foot}
    for part in _head(Frame(head.origin, HEAD_SIZE * head.axes), flop=np.sin(4 * np.pi * phase)):
        parts.append(replace(part, radii=tuple(HEAD_SIZE * radius for radius in part.radii)))
    followed = np.mean([_ground(_phase(frame + ahead)).origin[0] for ahead in (-6, -1, 5)])
    return Figure(parts, joints, camera_x=followed + 2, pivots=pivots)


def _phase(frame):
    """Strides taken so far. The pace builds over the six frames up to SETS_OFF."""
    moving = max(frame - SETS_OFF + 6, 0)
    return (moving**2 / 12 if moving < 6 else moving - 3) / PERIOD


def _ground(phase):
    """The spot under the dog, and its heading: a straight line, then an arc."""
    straight = min(phase, _phase(TURN_STARTS))
    angle = np.pi * (phase - straight) * PERIOD / HALF_TURN
    radius = TURNING_STRIDE * HALF_TURN / PERIOD / np.pi
    spot = (STRIDE * straight + radius * np.sin(angle), 0, radius * (1 - np.cos(angle)))
    return WORLD.child(spot, yaw=np.degrees(angle))


def _trunk(trunk):
    coat = {"thickness": 0.84, "blend": 4.0, "fur": 2.2}
    return [
        trunk.part((18, 41.5), (5, 41.5), (12, 12), TAN, **coat),
        trunk.part((5, 42.5), (-16, 46.5), (10.8, 7.2), TAN, **coat),
        trunk.part((-16, 46.5), (-24, 45.8), (7.2, 7.6), TAN, **coat),
        trunk.part((15, 49), (-19, 49.2), (7.3, 5.8), SADDLE, blend=2.0, fur=2.4),
        trunk.part((28, 45), (21, 35.5), (5.6, 6.4), WHITE, blend=3.0, fur=2.8),
        trunk.part((16, 33.5), (2, 34.6), (4.6, 4.6), WHITE, blend=2.0, fur=2.6),
    ]


def _neck(neck):
    return [
        neck.part((13, 12.5), (0, 0), (5.7, 8.6), TAN, blend=3.0, thickness=0.88, fur=2.2),
        neck.part((15.5, 9), (8, 0), (3.2, 4.4), WHITE, fur=2.4),
        neck.part((9.6, 7), (9.8, 7.2), (8.5, 8.5), RED, (1, 0.95, 0), thickness=0.22, blend=0.1),
    ]


def _head(head, flop):
    parts = [
        head.part((2, 0.4), (-1, 0), (5.9, 6.1), TAN, thickness=0.95, fur=0.9),
        head.part((13.6, -2.3), (6, -1.5), (2.7, 3.7), WHITE, blend=1.6, fur=0.5),
        head.part((8, 0.6), (4.4, 3.8), (1.5, 2.0), WHITE, blend=0.8, thickness=0.7, fur=0.5),
        head.part((12.4, -6.9), (3, -4.2), (1.3, 2.7), WHITE, blend=0.7, fur=0.5),
        head.part((11.5, -5.2), (5.5, -4.2), (1.3, 2.0), BLACK, blend=0.1),
        head.part((9, -5.2), (14, -6.2), (1.7, 1.6), PINK, Y, thickness=0.4, blend=0.1, gloss=0.3),
        head.part((15.8, -1.2, -0.5), (15.8, -1.2, 0.5), (1.6, 1.6), BLACK, blend=0.3, gloss=0.4),
    ]
    for side in SIDES.values():
        root, fold = (-0.8, 4.4, 4.2 * side), (-1.2, 2.2, 6.6 * side)
        tip = (-0.6 + 0.6 * flop, -4.8, 7.4 * side)
        eye = (6.0, 1.9, 3.1 * side)
        ear = {"thin_axis": (0.35, 0, side), "blend": 0.3, "fur": 1.4}
        parts += [
            head.part((13.2, -3.3, 1.2 * side), (8, -3.2, 1.9 * side), (1.9, 2), WHITE, blend=0.6),
            head.part((5.6, 3.1, 2.5 * side), (4, 3.2, 3.3 * side), (1.2, 1.2), TAN, blend=0.8),
            head.part(eye, (5.5, 1.9, 3.6 * side), (1.05, 0.95), BLACK, blend=0.15, gloss=1.0),
            head.part(root, fold, (2.2, 3.0), BROWN, thickness=0.6, **ear),
            head.part(fold, tip, (3.9, 2.1), BROWN, thickness=0.35, **ear),
        ]
    return parts


def _tail_points(trunk, frame):
    link, points = trunk.child((-29, 49, 0), yaw=180, pitch=-6), []
    for index in range(6):
        points.append(link.origin)
        link = link.child((5.4, 0, 0), yaw=7 * np.sin(frame * np.pi / 6 - 0.6 * index), pitch=14)
    return points


def _tail(points, trunk):
    radii = (2.9, 2.3, 2.2, 2.0, 1.6, 0.8)
    colours = (SADDLE, SADDLE, TAN, TAN, WHITE)
    return [
        Part(
            *points[i : i + 2], radii[i : i + 2], colour, 0.6 if i else 2.5, 1, trunk.axes[:, 2], 3
        )
        for i, colour in enumerate(colours)
    ]


def _paw(name, phase, rest):
    """Where a paw is, and how far it is curled under: 0 to 1. It does not slide while down."""
    stride, share = divmod(phase - FOOTFALLS[name], 1)
    last, coming = (_ground(stride + n + FOOTFALLS[name] + DUTY / 2).at(*rest) for n in (0, 1))
    swing = max(share - DUTY, 0) / (1 - DUTY)
    lift = np.sin(np.pi * swing)
    return last + ease(swing) * (coming - last) + 4.2 * lift * Y, lift * (1 - swing / 2)


def _leg(name, trunk, phase):
    end, side = name.split("_")
    rest = (18.5 if end == "front" else -26.5, 2.3, 5.4 * SIDES[side])
    paw, curl = _paw(name, phase, rest)
    ahead = (paw - trunk.at(*rest)) @ trunk.axes @ X
    build = _foreleg if end == "front" else _hind_leg
    pieces, top, knee = build(trunk, SIDES[side], paw, ahead, curl)
    toes = paw + trunk.child((0, 0, 0), pitch=-8 - 75 * curl).axes @ (3.0, 0, 0)
    pieces.append((paw, toes, (2.2, 2.0), WHITE, 1.0, 1.1, 0.5))
    parts = [Part(*piece[:-1], trunk.axes[:, 2], piece[-1]) for piece in pieces]
    # A shoulder blade lies above its leg's first joint, so it stays with the trunk.
    parts[-4:] = [replace(part, layer=name) for part in parts[-4:]]
    return parts, (top, knee, (paw + toes) / 2)


def _foreleg(trunk, side, paw, ahead, curl):
    shoulder = trunk.at(23.5 + 0.3 * ahead, 41.5 - 0.004 * ahead**2, 6.6 * side)
    pastern = trunk.child((0, 0, 0), pitch=8 + 1.5 * ahead - 85 * curl)
    wrist = paw + pastern.axes @ (0, 7, 0)
    elbow = middle_joint(shoulder, wrist, 14, 20, -trunk.axes @ X)
    pieces = [
        (trunk.at(18, 49, 4.6 * side), shoulder, (4.6, 5.4), TAN, 2.5, 0.7, 1.8),
        (shoulder, elbow, (5.4, 3.7), TAN, 2.0, 0.72, 1.6),
        (elbow, wrist, (3.6, 2.1), TAN, 1.0, 0.85, 0.9),
        (wrist, paw, (2.2, 2.0), WHITE, 1.3, 0.95, 0.6),
    ]
    return pieces, elbow, wrist


def _hind_leg(trunk, side, paw, ahead, curl):
    hip = trunk.at(-22.5 + 0.08 * ahead, 44, 5.0 * side)
    cannon = trunk.child((0, 0, 0), pitch=10 + 1.7 * ahead - 35 * curl)
    hock = paw + cannon.axes @ (0, 12.5, 0)
    stifle = middle_joint(hip, hock, 17, 17.5, trunk.axes @ X)
    pieces = [
        (hip, stifle, (8.0, 4.5), TAN, 2.5, 0.6, 2.0),
        (stifle, hock, (4.4, 2.1), TAN, 1.6, 0.7, 1.1),
        (hock, paw, (2.2, 2.0), WHITE, 1.3, 0.9, 0.6),
    ]
    return pieces, stifle, hock
