"""A creature as strokes of spheres. x runs forward, y up and z to the creature's right."""

from dataclasses import dataclass, field
from enum import IntEnum
from itertools import pairwise

import numpy as np
from foundrig.geometry.arrays import Floats
from foundrig.landmarks.names import PARTS
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

FORWARD, UP, RIGHT = np.eye(3)
SIDES = (("near", 1), ("far", -1))  # every figure is drawn from its right


class Coat(IntEnum):
    MAIN = 0
    SECOND = 1  # a mane, a wing, trousers
    POINTS = 2  # socks, a muzzle, skin
    HORN = 3  # a hoof, a beak, a shoe
    DARK = 4
    WHITE = 5
    PINK = 6


@dataclass
class Figure:
    yaw: float  # degrees: 0 is from the side, 90 from the front
    cartoon: bool = False
    fur: float = 0.0  # 0 to 1
    clothed: bool = False
    spheres: list[Floats] = field(default_factory=list)  # x, y, z, radius, depth, part, coat
    joints: dict[str, tuple[Floats, str]] = field(default_factory=dict)  # its place and part
    absent: list[str] = field(default_factory=list)

    def stroke(
        self,
        part: str,
        points: ArrayLike,
        radii: ArrayLike,
        coat: Coat = Coat.MAIN,
        depth: float = 1,
    ) -> None:
        """Sweep a sphere along a polyline. `depth` flattens it along the line of sight."""
        points = np.atleast_2d(points)
        knots = np.column_stack([points, np.broadcast_to(radii, len(points))])
        rows = [knots[-1:]]
        for start, end in pairwise(knots):
            count = int(np.clip(7 * np.linalg.norm(end - start) / (start[3] + end[3]), 2, 90))
            rows.append(start + np.arange(count)[:, None] / count * (end - start))
        spheres = np.vstack(rows)
        labels = np.broadcast_to([depth, PARTS.index(part), coat], (len(spheres), 3))
        self.spheres.append(np.hstack([spheres, labels]))

    def mark(self, part: str, **joints: Floats) -> None:
        self.joints |= {name: (point, part) for name, point in joints.items()}

    def mark_limb(self, part: str, names: tuple[str, ...], points: ArrayLike) -> None:
        self.mark(part, **{f"{part}_{name}": p for name, p in zip(names, points, strict=True)})

    def eye(self, centre: Floats, outward: Floats, radius: float) -> None:
        if self.cartoon:
            self.stroke("head", centre, 1.7 * radius, Coat.WHITE)
            centre = centre + outward * radius
        self.stroke("head", centre, radius, Coat.DARK)


def heading(pitch: float, yaw: float = 0) -> Floats:
    """Return the unit vector that is `pitch` degrees above forward, and `yaw` to the right."""
    pitch, yaw = np.radians([pitch, yaw])
    return np.array([np.cos(pitch) * np.cos(yaw), np.sin(pitch), np.cos(pitch) * np.sin(yaw)])


def axes(pitch: float, yaw: float = 0, roll: float = 0) -> Floats:
    """Return a turned frame's forward, up and right, as rows."""
    return Rotation.from_euler("YZX", [-yaw, pitch, roll], degrees=True).as_matrix().T


def hang(top: Floats, lengths: ArrayLike, swings: ArrayLike, splays: ArrayLike = 0) -> Floats:
    """Return a limb's joints. Each bone swings forward of straight down, and splays right."""
    swings, splays = np.broadcast_arrays(np.radians(swings), np.radians(splays))
    ways = np.column_stack(
        [np.sin(swings) * np.cos(splays), -np.cos(swings) * np.cos(splays), np.sin(splays)]
    )
    return np.vstack([top, top + np.cumsum(ways * np.asarray(lengths)[:, None], axis=0)])


def curl(start: Floats, length: float, pitches: ArrayLike, yaws: ArrayLike = 0) -> Floats:
    """Return a curve of equal steps with those headings."""
    ways = np.array(
        [heading(*each) for each in zip(*np.broadcast_arrays(pitches, yaws), strict=True)]
    )
    return np.vstack([start, start + np.cumsum(ways, axis=0) * length / len(ways)])


def random_yaw(rng: np.random.Generator, oblique: float, frontal: float) -> float:
    """Return a view, with those chances of a three-quarter one and of one from front or back."""
    way = 1 if rng.random() < 0.8 else -1
    choices = [rng.normal(2, 11), way * rng.uniform(18, 65), way * rng.uniform(68, 90)]
    return float(rng.choice(choices, p=[1 - oblique - frontal, oblique, frontal]))
