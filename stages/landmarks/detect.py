"""From a picture and its mask to a Sighting."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from ..geometry.arrays import Indices, Mask, Picture
from .backbone import Backbone
from .crop import CELLS, MAP_SIDE, Crop, Patches, cut_patches
from .heads import Heads, Logits
from .names import BODIES, FACINGS, JOINT_TWINS, JOINTS, PART_TWINS, PARTS
from .operations import Tensor, softmax
from .sighting import Maps, Sighting

_backbone, _heads = cache(Backbone), cache(Heads)


def detect(picture: Picture, mask: Mask, weights: Path | None) -> Sighting:
    """Return what the model sees of the subject under a mask, which must not be empty.

    `weights` is the backbone's file (see `source`), which is loaded once in a process. With None
    the heads see the mask's outline alone.
    """
    heads = _heads()

    def network(patches: Patches) -> Logits:
        features = _backbone(weights).features(patches, heads.taps) if weights else None
        return heads.logits(features, patches)

    return sight(network, *cut_patches(picture, mask))


def sight(network: Callable[[Patches], Logits], patches: Patches, crop: Crop) -> Sighting:
    """Return the mean of a network's chances for the patches and for their mirror image."""
    one, other = network(patches), _unmirrored(network(patches.mirrored()))
    joints = (softmax(one.joints) + softmax(other.joints)) / 2
    parts = (softmax(one.parts, axis=1) + softmax(other.parts, axis=1)) / 2
    visible = 1 / (1 + np.exp(-(one.visible + other.visible) / 2))
    side, front = (
        Maps(
            dict(zip(JOINTS, _laid_out(joints[naming], patches.places), strict=True)),
            dict(zip(PARTS, _laid_out(parts[naming], patches.places), strict=True)),
            dict(zip(JOINTS, visible[naming].tolist(), strict=True)),
        )
        for naming in range(2)
    )
    bodies = (softmax(one.bodies) + softmax(other.bodies)) / 2
    facings = (softmax(one.facings) + softmax(other.facings)) / 2
    return Sighting(
        dict(zip(BODIES, bodies.tolist(), strict=True)),
        dict(zip(FACINGS, facings.tolist(), strict=True)),
        side,
        front,
        crop,
    )


def _unmirrored(logits: Logits) -> Logits:
    """A mirror keeps the side that is towards the camera, and exchanges left and right."""

    def renamed(values: Tensor, twins: list[int]) -> Tensor:
        return np.stack([values[0], values[1, twins]])

    def flipped(maps: Tensor) -> Tensor:
        return maps.reshape(-1, CELLS)[:, ::-1].reshape(maps.shape)

    return Logits(
        logits.bodies,
        logits.facings[[1, 0, 2]],
        renamed(logits.visible, JOINT_TWINS),
        flipped(renamed(logits.joints, JOINT_TWINS)),
        flipped(renamed(logits.parts, PART_TWINS)),
    )


def cell_points(places: Indices) -> Indices:
    """Return the map point of each cell of each patch, in the heads' order: (n * CELLS², 2)."""
    down, across = np.divmod(np.arange(CELLS**2), CELLS)
    return (places[:, None] * CELLS + np.column_stack([across, down])).reshape(-1, 2)


def _laid_out(values: Tensor, places: Indices) -> Tensor:
    """Return square maps, which are 0 outside the kept patches."""
    columns, rows = cell_points(places).T
    maps = np.zeros((len(values), MAP_SIDE, MAP_SIDE), np.float32)
    maps[:, rows, columns] = values
    maps.flags.writeable = False
    return maps
