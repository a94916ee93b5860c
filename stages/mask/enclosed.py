"""Which holes in a mask are the subject's own, and which are gaps between its limbs."""

import cv2
import numpy as np

from ..geometry.arrays import Mask
from ..geometry.distance import distance_to
from .shapes import depth_in, each_piece, filled, largest_piece

# Line art: ink covers less than this share of what it encloses, in strokes thin beside that.
MAX_INK_SHARE, MAX_STROKE_SHARE = 0.55, 0.25
OUTLINE_WIDTH = 0.016  # of the subject's long side; a coloured subject's limbs are thicker
OUTLINED_SHARE = 0.25  # of a hole's shore
LEGS_HEIGHT = 0.35  # of the subject's height
SLIT_ASPECT = 4.0


def is_line_art(mask: Mask) -> bool:
    """Whether the mask's largest shape is thin strokes round empty areas."""
    whole = largest_piece(filled(mask))
    ink = mask & whole
    if not ink.any() or ink.sum() > MAX_INK_SHARE * whole.sum():
        return False
    return _stroke_width(ink) < MAX_STROKE_SHARE * 2 * depth_in(whole).max()


def enclosed_parts(mask: Mask) -> Mask:
    """Return the holes that belong to the subject: all but the gaps between limbs.

    A gap has a limb's thickness of subject round it, holds no marks, and is long or comes to a
    corner where two limbs meet. It lies among the legs or, in a coloured subject, off the trunk.
    """
    whole = filled(mask)
    holes = whole & ~mask
    if not holes.any():
        return holes
    body, depth, lines = largest_piece(whole), depth_in(whole), is_line_art(mask)
    _, top, width, height = cv2.boundingRect(body.view(np.uint8))
    stroke = 1.5 * _stroke_width(mask & body) if lines else OUTLINE_WIDTH * max(width, height)
    coat = np.argwhere(mask & body)
    middle, spread = coat.mean(axis=0), coat.std(axis=0) + 1
    for box, hole in each_piece(holes.copy(), margin=1, least=12):
        inside = depth_in(hole)
        outlined = (depth[box][hole & (inside < 1.5)] <= stroke + 2).mean() > OUTLINED_SHARE
        marked = (filled(hole) & ~hole).sum() > 0.02 * hole.sum()
        points = np.argwhere(hole) + np.array([box[0].start, box[1].start])
        low = points[:, 0].max() > top + (1 - LEGS_HEIGHT) * height
        aside = np.linalg.norm((points.mean(axis=0) - middle) / spread) > 1
        if not (outlined or marked) and (low or (aside and not lines)) and _is_angular(inside):
            holes[box] &= ~hole
    return holes


def _stroke_width(ink: Mask) -> float:
    """Return the typical width in px: depths across a stroke run evenly up to half of it."""
    return 4 * float(np.median(depth_in(ink)[ink])) - 1


def _is_angular(depth: np.ndarray) -> bool:
    """Whether a shape, given by its depths, is a slit or has a corner that a disc cannot fill."""
    radius, shape = float(depth.max()), depth > 0
    beyond = distance_to(depth >= radius / 2)[shape].max() - radius / 2
    return bool(shape.sum() > SLIT_ASPECT * (2 * radius) ** 2 or beyond > 1 + 0.15 * radius)
