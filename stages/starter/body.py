"""Seeing which body a subject has, and whether it is side on."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from ..geometry.arrays import Mask, Picture
from ..handles.find import MIN_AREA
from ..landmarks.detect import detect
from ..landmarks.names import BODIES
from ..landmarks.sighting import Sighting
from ..landmarks.source import fetch_backbone
from ..track.window import Box

SURE = 0.6  # a less likely body is not named
DOUBT = 0.05  # added to each chance, so that no one opinion rules a body out
ROUGH_SIDE = 320  # px: the longer side at which a subject without alpha is cut out


def see(picture: Picture, mask: Mask) -> Sighting | None:
    """Return what the joint model makes of a subject, or None if the mask is too small."""
    if np.count_nonzero(mask) < MIN_AREA:
        return None
    return detect(picture, mask, fetch_backbone())


def agreed_body(*witnesses: Sequence[Mapping[str, float]]) -> str | None:
    """Return the likeliest built-in body, or None if that is not clear.

    Each witness is one model's chances in several frames. The product of their means decides.

    >>> agreed_body([{"bird": 0.5, "fish": 0.5}], [{"bird": 0.9}, {}]), agreed_body([], [{}])
    ('bird', None)
    """
    chances = np.ones(len(BODIES))
    for opinions in filter(None, witnesses):
        chances *= DOUBT + np.mean([[each.get(b, 0) for b in BODIES] for each in opinions], axis=0)
    return BODIES[chances.argmax()] if chances.max() >= SURE * chances.sum() else None


def rough_mask(picture: Picture, box: Box) -> Mask:
    """Return the largest piece that GrabCut finds in the box."""
    height, width = picture.shape[:2]
    zoom = ROUGH_SIDE / max(height, width)
    size = max(round(width * zoom), 8), max(round(height * zoom), 8)
    shares = np.divide(box, (width, height) * 2)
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
