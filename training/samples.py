"""Draws augmented examples from every source, and turns each into the arrays of one sample."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np
from foundrig.geometry.arrays import Picture
from foundrig.landmarks.crop import cut_patches
from foundrig.landmarks.detect import cell_points
from foundrig.landmarks.heads import neighbours, outline_features, rotary_angles
from foundrig.landmarks.names import BODIES, JOINT_TWINS, PART_TWINS

from .augment import augment
from .example import UNLABELLED, Example
from .photographs import Photograph
from .synthetic import synthetic_example

MOST_JOINTS = 26  # of one body
OFF_MASK = 4  # cells; a joint further from the mask was cut off
SWATCH = 48  # px
Sample = dict[str, np.ndarray]


class Sampler:
    """Sample `index` depends on the seed and on nothing drawn before it."""

    def __init__(
        self,
        photographs: Sequence[Photograph],
        cutouts: Sequence[Example],
        shares: Mapping[str, float],
        seed: int,
    ) -> None:
        self.shares, self.seed, self.cutouts = shares, seed, cutouts
        self.photographs = {
            "livestock": [each for each in photographs if not each.is_person],
            "people": [each for each in photographs if each.is_person],
        }
        self.swatches = [_swatch(each) for each in self.photographs["livestock"][::8]]

    def __call__(self, index: int) -> Sample:
        rng = np.random.default_rng([self.seed, index])
        source = rng.choice(list(self.shares), p=list(self.shares.values()))
        if source in self.photographs:
            photo = self.photographs[source][rng.integers(len(self.photographs[source]))]
            example = augment(photo.example(), rng, reshape=0.4 if photo.is_person else 1)
        elif source == "cutouts":
            example = augment(self.cutouts[rng.integers(len(self.cutouts))], rng, reshape=1)
        else:
            example = augment(synthetic_example(source, self.swatches, rng), rng, reshape=0.3)
        # Of the two ways to name sides, a sample teaches one that suits its view.
        frontal = example.near_is_left is not None and (not example.sided or rng.random() < 0.4)
        return to_sample(example, frontal=frontal, zoom=min(rng.uniform(0.85, 1.15), 1))


def to_sample(example: Example, *, frontal: bool, zoom: float = 1) -> Sample:
    patches, crop = cut_patches(example.picture, example.mask, zoom=zoom)
    cells = cell_points(patches.places)
    height, width = example.mask.shape
    columns, rows = np.clip(
        crop.to_picture(cells).round().astype(int), 0, [width - 1, height - 1]
    ).T
    inside = example.mask[rows, columns]
    parts = np.where(inside, example.parts[rows, columns], np.uint8(UNLABELLED))
    joints, visible = crop.to_map(example.joints), example.visible.copy()
    for index in np.flatnonzero(np.isfinite(joints[:, 0])):
        if np.hypot(*(cells[inside] - joints[index]).T).min(initial=np.inf) > OFF_MASK:
            joints[index], visible[index] = np.nan, 0
    if frontal and not example.near_is_left:
        joints, visible = joints[JOINT_TWINS], visible[JOINT_TWINS]
        parts = np.array([*PART_TWINS, *range(len(PART_TWINS), 256)], np.uint8)[parts]
    named = np.argsort(np.isnan(joints[:, 0]), kind="stable")[:MOST_JOINTS]
    return {
        "pixels": patches.pixels,
        "places": patches.places.astype(np.int16),
        "outline": outline_features(patches).astype(np.float16),
        "around": neighbours(patches.places).astype(np.int16),
        "angles": rotary_angles(patches.places),
        "naming": np.array(int(frontal)),
        "named": named,
        "joints": joints[named].astype(np.float32),
        "visible": visible.astype(np.float32),
        "parts": parts,
        "body": np.array(BODIES.index(example.body)),
        "facing": example.facing.astype(np.float32),
    }


def _swatch(photo: Photograph) -> Picture:
    """Return a square of the animal's flank."""
    centre = (photo.points["hip"] + photo.points["shoulder"]) / 2
    return cv2.getRectSubPix(photo.picture(), (SWATCH, SWATCH), centre.tolist())
