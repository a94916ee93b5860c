"""Telling the creatures of a few scattered frames apart, and which of them is the main one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from ..geometry.arrays import Floats, Picture
from ..track.spotted import Spotted
from ..track.window import Box, Window, bounds

BLACK = 24  # a letterbox's bars stay under this level
MIN_SIDE = 24  # px: a smaller creature cannot be rigged
SAME_BOX = 0.7  # IoU at which two boxes in one picture are of one creature
MAX_UNLIKENESS = 1.6  # of two sights of one creature
EDGE = 0.01  # of the picture: a box this near its border is cropped by it
MIN_PROMINENCE = 0.04  # as a share of the main subject's
MAX_SUBJECTS = 9
SURE_OF_FEET = 0.9


@dataclass(frozen=True)
class Sight:
    """A creature in one frame."""

    frame: int
    spotted: Spotted
    colours: Floats  # a histogram that sums to 1
    prominence: float  # its share of the picture, less if it is off centre or cropped
    cropped: bool

    @property
    def box(self) -> Box:
        return self.spotted.box

    @property
    def size(self) -> Floats:
        return np.subtract(self.box[2:], self.box[:2])


@dataclass
class Creature:
    sights: list[Sight] = field(default_factory=list)

    @property
    def prominence(self) -> float:
        return sum(sight.prominence for sight in self.sights)

    @property
    def hoofed(self) -> bool | None:
        """Whether the detector's kinds of animal for it have hooves, or None if it is unsure."""
        chance = float(np.mean([sight.spotted.hoofed for sight in self.sights]))
        return chance > 0.5 if max(chance, 1 - chance) > SURE_OF_FEET else None

    @property
    def clearest(self) -> Sight:
        return max(self.sights, key=lambda sight: sight.prominence)


def find_creatures(
    pictures: Mapping[int, Picture], spot: Callable[[Picture], list[Spotted]]
) -> list[Creature]:
    """Return the creatures that `spot` sees in these RGB frames, the most prominent first."""
    scene = _inside_bars(pictures)
    creatures: list[Creature] = []
    for frame, picture in pictures.items():
        part = picture[scene.top : scene.bottom, scene.left : scene.right]
        sights = [
            sight_of(frame, picture, replace(each, box=_moved(each.box, scene)), scene)
            for each in _distinct(spot(part))
        ]
        _assign(sights, creatures)
    creatures.sort(key=lambda creature: -creature.prominence)
    notable = [c for c in creatures if c.prominence >= MIN_PROMINENCE * creatures[0].prominence]
    return notable[:MAX_SUBJECTS]


def sight_of(frame: int, picture: Picture, spotted: Spotted, scene: Window | None = None) -> Sight:
    """`scene` is the part of the picture that is not a letterbox, by default all of it."""
    scene = scene or Window(0, 0, picture.shape[1], picture.shape[0])
    corners = np.reshape(spotted.box, (2, 2))
    shares = (corners - (scene.left, scene.top)) / scene.size
    cropped = bool(shares.min() < EDGE or shares.max() > 1 - EDGE)
    centrality = 1 - np.linalg.norm(shares.mean(axis=0) - 0.5)
    prominence = np.ptp(shares, axis=0).prod() * centrality * (0.5 if cropped else 1)
    middle = np.array([[0.8, 0.2], [0.2, 0.8]]) @ corners
    (left, top), (right, bottom) = np.maximum(middle, 0).astype(int)
    levels = picture[top : bottom + 1, left : right + 1].reshape(-1, 3) // 64
    counts = np.bincount(levels @ (16, 4, 1), minlength=64)
    return Sight(frame, spotted, counts / max(counts.sum(), 1), float(prominence), cropped)


def _inside_bars(pictures: Mapping[int, Picture]) -> Window:
    lit = np.any([picture.max(axis=2) > BLACK for picture in pictures.values()], axis=0)
    box = bounds(cv2.medianBlur(lit.view(np.uint8), 5) > 0)
    # A lit subject on a black stage is no letterbox: bars leave one direction whole.
    if box is None or (box[2] - box[0] < lit.shape[1] and box[3] - box[1] < lit.shape[0]):
        return Window(0, 0, lit.shape[1], lit.shape[0])
    return Window(*map(int, box))


def _moved(box: Box, scene: Window) -> Box:
    return box[0] + scene.left, box[1] + scene.top, box[2] + scene.left, box[3] + scene.top


def _distinct(spotted: list[Spotted]) -> list[Spotted]:
    kept: list[Spotted] = []
    for each in spotted:
        large = np.subtract(each.box[2:], each.box[:2]).max() >= MIN_SIDE
        if large and all(box_overlap(each.box, other.box) < SAME_BOX for other in kept):
            kept.append(each)
    return kept


def box_overlap(one: Box, other: Box) -> float:
    """Return the intersection over union.

    >>> box_overlap((0, 0, 2, 2), (1, 0, 4, 2))
    0.25
    """
    shared = np.minimum(one[2:], other[2:]) - np.maximum(one[:2], other[:2])
    common = np.maximum(shared, 0).prod()
    areas = sum(np.subtract(box[2:], box[:2]).prod() for box in (one, other))
    return float(common / (areas - common))


def _assign(sights: list[Sight], creatures: list[Creature]) -> None:
    """Give each sight to the creature that it is most like, or else to a new one."""
    costs = np.array([[_unlikeness(s, c.sights[-1]) for c in creatures] for s in sights])
    # Capped, so that a creature that has left does not take another's place to lower the sum.
    costs = np.minimum(costs.reshape(len(sights), len(creatures)), MAX_UNLIKENESS)
    owners = dict(zip(*linear_sum_assignment(costs), strict=True))
    for index, sight in enumerate(sights):
        if index in owners and costs[index, owners[index]] < MAX_UNLIKENESS:
            creatures[owners[index]].sights.append(sight)
        else:
            creatures.append(Creature([sight]))


def _unlikeness(one: Sight, other: Sight) -> float:
    """Sum the differences in body, colours, height and place. Each is about 1 when it is clear."""
    bodies = sum(abs(chance - other.spotted.bodies[b]) for b, chance in one.spotted.bodies.items())
    colours = np.abs(one.colours - other.colours).sum() / 2
    heights = abs(np.log(one.size[1] / other.size[1]))
    shift = np.subtract(one.box, other.box).reshape(2, 2).mean(axis=0)
    # The frames are a second or more apart, so a subject may be anywhere.
    place = 0.6 * np.tanh(np.linalg.norm(shift) / max(*one.size, *other.size))
    return float(0.6 * bodies + colours + heights + place)
