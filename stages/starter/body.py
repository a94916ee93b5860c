"""Seeing which body a source shows."""

from pathlib import Path

import cv2
import numpy as np

from ..decode.source import read_pictures
from ..geometry.arrays import Mask, Picture
from ..handles.find import MIN_AREA
from ..landmarks.detect import detect
from ..landmarks.source import fetch_backbone

SURE = 0.6  # a less likely body is not named
ROUGH_SIDE = 320  # px: the longer side at which a subject without alpha is cut out
MARGIN = 0.03  # of each side of a picture with no box, which is taken for background


def see_body(source: Path, box: list[int] | None) -> str | None:
    """Return the built-in body in the first frame, or None if that is not clear."""
    _, picture = next(read_pictures(source, [0]))
    if picture.shape[2] == 4 and not box:
        mask = picture[..., 3] >= 128
    else:
        mask = _rough_mask(picture[..., :3], box)
    if np.count_nonzero(mask) < MIN_AREA:
        return None
    sighting = detect(picture[..., :3], mask, fetch_backbone())
    return sighting.body if sighting.bodies[sighting.body] >= SURE else None


def _rough_mask(picture: Picture, box: list[int] | None) -> Mask:
    """Return the largest piece that GrabCut finds in the box. SAM is not there to ask yet."""
    height, width = picture.shape[:2]
    zoom = ROUGH_SIDE / max(height, width)
    size = max(round(width * zoom), 8), max(round(height * zoom), 8)
    shares = np.divide(box, (width, height) * 2) if box else [MARGIN] * 2 + [1 - MARGIN] * 2
    ends = np.multiply(size * 2, shares)
    left, top, right, bottom = np.clip(ends, 1, np.subtract(size * 2, 1)).astype(int)
    labels = np.full(size[::-1], cv2.GC_BGD, np.uint8)
    labels[top:bottom, left:right] = cv2.GC_PR_FGD
    if np.count_nonzero(labels) >= MIN_AREA:
        small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
        cv2.setRNGSeed(0)
        models = np.zeros((1, 65)), np.zeros((1, 65))
        cv2.grabCut(small, labels, (0, 0, 0, 0), *models, 3, cv2.GC_INIT_WITH_MASK)
    _, pieces = cv2.connectedComponents(labels & 1)
    largest = np.bincount(pieces.ravel(), minlength=2)[1:].argmax() + 1
    piece = (pieces == largest).astype(np.uint8)
    return cv2.resize(piece, (width, height), interpolation=cv2.INTER_NEAREST) > 0
