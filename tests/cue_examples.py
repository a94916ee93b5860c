"""Labelled examples for the handles stage's cues: real pictures, and altered copies of them."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from foundrig.handles.axis import Axis, trunk_centre
from foundrig.handles.figure import distances, make_figure, points_of

from tests.silhouettes import footage, footage_joints, stills

# Frames in which the animal is seen more or less from the side.
SEQUENCES = {
    "davis-camel": {"right": range(0, 50, 20)},
    "davis-dog": {"right": range(0, 11, 5), "left": range(40, 60, 5)},
}


@dataclass(frozen=True)
class Example:
    source: str
    counted: bool  # an unaltered side view, as the figures count them
    forwards: Axis  # facing right
    backwards: Axis
    nose: np.ndarray | None  # in the pixels of `forwards`

    def miss(self, points):
        """Return distances from the nose, as shares of the subject's long side."""
        side = np.ptp(self.forwards.figure.pixels, axis=0).max()
        return np.linalg.norm(points - self.nose, axis=-1) / side


def source_of(still):
    return still.mask_path.parents[1].name


def axis_of(mask, picture, mirrored):
    figure = make_figure(mask, picture, (), mirrored=mirrored)
    return Axis(figure, trunk_centre(figure))


def examples(data):
    rng = np.random.default_rng(0)
    for still, facing, nose in labelled(data):
        original = still.mask, still.picture, nose
        copies = [original, *(warp(*original, rng) for _ in range(3))]
        if nose:
            copies[2] = with_horns(*copies[2], rng)
            if rng.random() < 0.45:
                copies[3] = with_turned_head(*copies[3], rng)
        for number, (mask, picture, at) in enumerate(copies):
            axis = axis_of(mask, picture, facing == "left")
            counted = not number and still.labels.get("view") == "side"
            yield Example(
                source_of(still), counted, axis, axis.mirrored(), at and axis.figure.from_frame(at)
            )


def labelled(data):
    for still in stills(data):
        if still.facing != "front":
            yield still, still.facing, still.nose
    for name, facings in SEQUENCES.items():
        frames, joints = footage(data, name), footage_joints(data, name)
        for facing, numbers in facings.items():
            for number in numbers:
                yield frames[number], facing, joints.get(number, {}).get("nose")


def warp(mask, picture, nose, rng):
    """Tilt, stretch and roughen a picture, as another animal and camera would."""
    turn, stretch = rng.uniform(-0.2, 0.2), math.exp(rng.uniform(-0.2, 0.2))
    linear = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    linear = linear @ [[stretch, rng.uniform(-0.12, 0.12)], [0, 1]] * 130 / math.sqrt(mask.sum())
    points = points_of(mask) @ linear.T
    matrix = np.column_stack([linear, 50 - points.min(axis=0)])
    shape = (np.ptp(points, axis=0) + 100).astype(int).tolist()
    cover = cv2.warpAffine(mask.astype(np.float32), matrix, shape)
    noise = cv2.GaussianBlur(rng.normal(size=cover.shape), (0, 0), 2)
    cover = cv2.GaussianBlur(cover, (0, 0), rng.uniform(0.5, 1.6)) + 0.5 * noise
    moved = nose and tuple(matrix @ (*nose, 1))
    return cover > rng.uniform(0.35, 0.55), cv2.warpAffine(picture, matrix, shape), moved


def find_skull(mask, nose):
    """Return the trunk's radius, and a thick place behind the nose, if there is one."""
    depth = distances(mask)
    radius = depth.max()
    pixels = points_of(depth > 0.2 * radius)
    gaps = np.linalg.norm(pixels - nose, axis=1)
    best = np.argmin(np.abs(gaps - 0.7 * radius) + 0.3 * pixels[:, 1] - depth[depth > 0.2 * radius])
    return radius, pixels[best] if gaps[best] < 1.2 * radius else None


def with_horns(mask, picture, nose, rng):
    radius, skull = find_skull(mask, nose)
    drawn, picture = mask.astype(np.uint8), picture.copy()
    for _ in range(0 if skull is None else rng.integers(2, 5)):
        angle, length = rng.uniform(-0.2, math.pi + 0.2), rng.uniform(0.7, 1.3) * radius
        way = np.array([np.cos(angle), -np.sin(angle)])
        if way @ (nose - skull) < 0.6 * math.dist(nose, skull):
            width = rng.uniform(0.12, 0.3) * radius
            shape = (tuple(skull + way * length / 2), (length, width), -math.degrees(angle))
            cv2.ellipse(drawn, shape, 1, cv2.FILLED)
            cv2.ellipse(picture, shape, picture[int(skull[1]), int(skull[0])].tolist(), cv2.FILLED)
    return drawn > 0, picture, nose


def with_turned_head(mask, picture, nose, rng):
    """Replace the muzzle with a face that looks at the camera, with an ear on each side."""
    radius, skull = find_skull(mask, nose)
    if skull is None or skull[1] > points_of(mask)[:, 1].mean():
        return mask, picture, nose
    drawn, picture = mask.astype(np.uint8), picture.copy()
    coat = picture[int(skull[1]), int(skull[0])].tolist()

    def oval(centre, axes, angle=0, colour=coat):
        shape = (tuple(centre), tuple(2 * radius * np.array(axes)), angle)
        cv2.ellipse(drawn, shape, 1, cv2.FILLED)
        cv2.ellipse(picture, shape, colour, cv2.FILLED)

    cv2.circle(drawn, np.int32(nose).tolist(), int(0.8 * math.dist(nose, skull)), 0, cv2.FILLED)
    width, length = rng.uniform(0.27, 0.42), rng.uniform(0.45, 0.6)
    centre = skull + radius * np.array([np.sign(nose[0] - skull[0]) * rng.uniform(0, 0.25), 0.1])
    oval(centre, (width, length))
    ear, lift = (rng.uniform(0.15, 0.3), rng.uniform(0.07, 0.13)), rng.uniform(-60, 60)
    for side in (-1, 1):
        outwards = np.array([side * math.cos(math.radians(lift)), -math.sin(math.radians(lift))])
        root = np.array([side * 0.8 * width, -0.45 * length])
        oval(centre + radius * (root + 0.8 * ear[0] * outwards), ear, -side * lift)
    nose = centre + radius * np.array([0, 0.7 * length])
    oval(nose, (0.1, 0.08), colour=(np.array(coat) * rng.uniform(0.2, 1.1)).tolist())
    return drawn > 0, picture, tuple(nose)
