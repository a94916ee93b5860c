"""Whether a subject is pixel art."""

import cv2
import numpy as np

from ..geometry.arrays import Mask, Picture

MAX_SIDE = 128  # of the art's own pixels, which an enlargement makes into blocks
MAX_COLOURS = 64
LEAST_FLAT_SHARE = 0.3  # of pixels that have their neighbour's very colour


def is_pixel_art(picture: Picture, subject: Mask) -> bool:
    """Whether the subject is a few flat colours on a coarse grid, at any whole enlargement."""
    left, top, width, height = cv2.boundingRect(subject.view(np.uint8))
    box = np.s_[top : top + height, left : left + width]
    colours = np.where(subject[box], _packed(picture[box]), -1)
    across, down = colours[:, 1:] != colours[:, :-1], colours[1:] != colours[:-1]
    edges = [np.flatnonzero(across.any(axis=0)) + 1, np.flatnonzero(down.any(axis=1)) + 1]
    block = max(int(np.gcd.reduce(np.concatenate(edges))), 1)
    if min(width, height) < 2 or max(width, height) > MAX_SIDE * block:
        return False
    flat = ~across[subject[box][:, 1:]]
    count = len(np.unique(colours[::block, ::block][subject[box][::block, ::block]]))
    return bool(1 < count <= MAX_COLOURS and flat.mean() > LEAST_FLAT_SHARE)


def has_pixel_edges(image: Picture) -> bool:
    """Whether an RGBA picture has hard alpha and no more colours than a palette holds."""
    alpha = image[..., 3]
    hard = not ((alpha > 0) & (alpha < 255)).any()
    return hard and len(np.unique(_packed(image[alpha > 0]))) <= 256


def _packed(pixels: Picture) -> np.ndarray:
    """Return each pixel's colour as 0xrrggbb."""
    return pixels[..., :3] @ np.array([1 << 16, 1 << 8, 1], np.int32)
