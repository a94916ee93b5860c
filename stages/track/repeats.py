"""Frames that only repeat the one before, as footage converted to a higher rate has."""

import cv2

from ..geometry.arrays import Picture
from .window import Window

BLOCKS = 64  # along each side of the window: a paw spans a few
NOISE = 10  # levels by which compression may change a block's mean


def repeats(picture: Picture, earlier: Picture, window: Window) -> bool:
    """Whether nothing inside the window has moved."""
    one, other = (window.crop(each, BLOCKS) for each in (picture, earlier))
    return int(cv2.absdiff(one, other).max()) <= NOISE
