"""The raw mask that a picture gives by itself: from its alpha, its backdrop or its ink."""

import cv2
import numpy as np

from ..geometry.arrays import Mask, Picture
from .colour import backdrop_distance, soft_key
from .drawing import cut_drawing, find_ink, ink_with_insides
from .enclosed import enclosed_parts, is_line_art
from .pixel_art import is_pixel_art
from .settings import ColourSettings, Kind
from .shapes import border_of, each_piece, filled, largest_piece
from .stored import SOLID, CleaningNote, Coverage
from .translucent import with_faint_parts, without_shadow

SCREEN_CHROMA = 30  # in CIELAB; a backdrop so vivid was chosen because the subject lacks it
CHEQUER_CONTRAST = 8  # levels


def picture_coverage(
    picture: Picture, kind: Kind, colour: ColourSettings | None
) -> tuple[Coverage, list[CleaningNote]]:
    """Return an RGBA picture's raw mask, and a note of what was taken in or left out."""
    if kind == "alpha":
        return _from_alpha(picture)
    colours = np.ascontiguousarray(picture[..., :3])
    coverage, notes = _from_backdrop(colours, colour) if colour else (cut_drawing(colours), [])
    return np.minimum(coverage, picture[..., 3]), notes


def line_drawing(picture: Picture, keyed: Mask) -> Coverage | None:
    """Return the mask of line art of which a colour key, `keyed`, misses much; else None.

    A key misses faint lines and what lies behind a broken one, and takes a sheet for the subject.
    """
    shape = largest_piece(filled(keyed))
    boxy = shape.sum() > 0.8 * np.prod(cv2.boundingRect(shape.view(np.uint8))[2:])
    if shape.sum() > 2 * np.count_nonzero(shape & _shore(shape, 9)) and not boxy:
        return None
    ink = find_ink(picture)
    drawn = ink_with_insides(ink)
    figure = largest_piece(drawn)
    hollow = (ink & figure).sum() < 0.5 * figure.sum()
    return cut_drawing(picture) if hollow and border_of(figure).mean() < 0.2 else None


def _from_alpha(picture: Picture) -> tuple[Coverage, list[CleaningNote]]:
    alpha = without_shadow(picture)
    coverage, notes = with_faint_parts(alpha), []
    if (alpha != picture[..., 3]).any():
        notes.append(CleaningNote("left out a ground shadow"))
    if (coverage != alpha).any():
        notes.append(CleaningNote("took translucent parts as part of the subject"))
    if is_line_art(solid := coverage >= SOLID):
        coverage = _with(coverage, enclosed_parts(solid))
        notes.append(CleaningNote("took what the outline encloses as the subject"))
    return coverage, notes


def _from_backdrop(
    picture: Picture, settings: ColourSettings
) -> tuple[Coverage, list[CleaningNote]]:
    distance, keys = backdrop_distance(picture, settings)
    coverage = soft_key(distance, settings)
    solid = coverage >= SOLID
    if not settings.subject and is_pixel_art(picture, hard := distance > settings.tolerance):
        coverage, solid = hard * np.uint8(255), hard
    if settings.enclosed == "backdrop" or (settings.subject and settings.enclosed == "auto"):
        return coverage, []
    if settings.enclosed == "subject":
        return _with(coverage, filled(solid) & ~solid), []
    screen = np.linalg.norm(keys[:, 1:], axis=1).max() > SCREEN_CHROMA
    if not screen and (drawn := line_drawing(picture, solid)) is not None:
        return drawn, [CleaningNote("took the picture as a drawing on paper")]
    if screen and not is_line_art(solid):
        return coverage, []
    parts = enclosed_parts(solid)
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    if (pattern := _contrast(border_of(grey)[~border_of(solid)])) > CHEQUER_CONTRAST:
        for box, hole in each_piece(parts.copy(), least=64):
            if _contrast(grey[box][hole & ~_shore(hole, 5)]) > 0.7 * pattern:
                parts[box] &= ~hole  # the backdrop's squares show through it
    if not parts.any():
        return coverage, []
    text = f"kept {parts.sum()} px of the backdrop's colour that the subject encloses"
    return _with(coverage, parts), [CleaningNote(f"{text}; see mask.colour.enclosed")]


def _contrast(levels: np.ndarray) -> float:
    """Return the interquartile range."""
    return float(np.ptp(np.quantile(levels, [0.25, 0.75]))) if levels.size else 0.0


def _shore(mask: Mask, side: int) -> Mask:
    """Return the pixels whose square of this side holds both the mask and not."""
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_GRADIENT, np.ones((side, side))) > 0


def _with(coverage: Coverage, parts: Mask) -> Coverage:
    """Make holes opaque, and the soft edges that bounded them."""
    inner = ~_shore((coverage >= SOLID) | parts, 3) & (coverage >= SOLID)
    return np.where(parts | (_shore(parts, 5) & inner), np.uint8(255), coverage)
