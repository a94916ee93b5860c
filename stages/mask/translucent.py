"""What a cut-out's partial alpha is: a ground shadow, a faint limb or a soft edge."""

import cv2
import numpy as np

from ..geometry.arrays import Mask, Picture
from ..geometry.distance import distance_to
from .shapes import each_piece
from .stored import SOLID, Coverage

OPAQUE_SHARE = 0.92  # of the subject's usual alpha
FAINTEST_LIMB = 32  # of 255
SHADOW_CHROMA, SHADOW_BRIGHTNESS = 60, 190  # levels; a shadow has less of both
GROUND_HEIGHT = 0.3  # of the subject's height; a shadow rises no higher
SOFT_EDGE_WIDTH = 0.03  # of the square root of the subject's area
MAX_LIMB_CONTACT = 0.4  # of the body's outline; what follows more of it is a glow


def without_shadow(picture: Picture) -> Coverage:
    """Return an RGBA picture's alpha, less any translucent grey that lies flat round the feet."""
    alpha = np.ascontiguousarray(picture[..., 3])
    opaque = alpha >= max(1, OPAQUE_SHARE * alpha.max())
    partial = (alpha > 0) & ~opaque
    if not partial.any():
        return alpha
    _, top, _, height = cv2.boundingRect(opaque.view(np.uint8))
    colours, away = picture[..., :3], distance_to(opaque)
    dull = (np.ptp(colours, axis=2) < SHADOW_CHROMA) & (colours.max(axis=2) < SHADOW_BRIGHTNESS)
    shadow = np.zeros_like(opaque)
    for box, piece in each_piece(partial & dull & (away > 2.5)):
        if box[0].start > top + (1 - GROUND_HEIGHT) * height:
            shadow[box] |= piece
    _, _, across, down = cv2.boundingRect(shadow.view(np.uint8))
    if across < 1.5 * down or away[shadow].max(initial=0) < 3 + SOFT_EDGE_WIDTH * height:
        return alpha
    # An edge pixel is the foot over the shadow: undo that "over".
    under = cv2.dilate(alpha * shadow, np.ones((7, 7), np.uint8)).astype(np.float32)
    own = np.rint(255 * (alpha - under) / np.maximum(255 - under, 1)).clip(0, 255)
    own[(under > 0) & (own < SOLID / 2)] = 0  # the shadow is not quite even
    tinted = partial & ~dull & (away > 2.5)  # a faint limb that stands in the shadow
    return np.where(opaque | tinted, alpha, own).astype(np.uint8)


def with_faint_parts(alpha: Coverage) -> Coverage:
    """Return coverage in which a translucent part is as solid as the rest. Soft edges stay."""
    if FAINTEST_LIMB <= alpha.max() < SOLID:
        return cv2.multiply(alpha, np.full_like(alpha, 255), scale=1 / float(alpha.max()))
    solid = alpha >= SOLID
    faint = (alpha >= FAINTEST_LIMB) & ~solid
    if not faint.any() or solid.all():
        return alpha
    away, edge = distance_to(solid), 2 + SOFT_EDGE_WIDTH * np.sqrt(solid.sum())
    broad: Mask = cv2.morphologyEx(faint.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3))) > 0
    around = (away > 2) & (away <= 3)
    if faint[around].sum() > MAX_LIMB_CONTACT * around.sum():
        return alpha
    coverage = alpha.copy()
    for box, piece in each_piece(broad & (away > edge), margin=int(edge) + 4, least=9):
        part = distance_to((distance_to(piece) <= edge + 2) & broad[box]) <= 2
        raised = alpha[box][part] * (255 / np.median(alpha[box][piece]))
        coverage[box][part] = np.rint(raised).clip(0, 255)
    return coverage
