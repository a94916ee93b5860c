"""Look at a picture, and say which kind of mask will cut its subject out."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from ..geometry.arrays import Picture
from .clean import clean_mask
from .colour import backdrop_distance
from .coverage import line_drawing, picture_coverage
from .drawing import cut_drawing
from .settings import ColourSettings, MaskSettings
from .shapes import border_of, largest_piece
from .stored import SOLID, Coverage

LOOKING_SIDE = 800  # px
CLEAR_BORDER = 0.8  # the least share of the border that is backdrop
# In CIELAB: nine tenths of a backdrop are this near its colour, if painted flat or if photographed.
FLAT_SPREAD, PLAIN_SPREAD = 1.0, 5.0
LEAST_SQUARES = 16  # round the border
SUBJECT_SHARES = (0.003, 0.85)  # of the picture
LEAST_MAIN_SHARE = 0.2  # of all that is not backdrop; a sprite sheet holds several subjects
PAPER_BRIGHTNESS, PAPER_CHROMA = 90, 50  # levels: at least, and at most


@dataclass(frozen=True)
class MaskChoice:
    """`mask` is what to write under a subject's `mask`; `reason` says what was seen."""

    mask: dict[str, Any]
    reason: str


def choose_mask(picture: Picture) -> MaskChoice | None:
    """Return the mask settings for an RGB or RGBA picture, or None if it needs SAM."""
    if picture.shape[2] == 4 and border_of(picture[..., 3] < SOLID).mean() > 0.1:
        return MaskChoice({}, "the picture has its own transparency")
    scale = min(1, LOOKING_SIDE / max(picture.shape[:2]))
    size = [max(1, round(side * scale)) for side in picture.shape[1::-1]]
    small = cv2.resize(picture[..., :3], size, interpolation=cv2.INTER_AREA)
    paper = MaskChoice({"drawing": {}}, "the picture is a drawing on paper")
    settings = ColourSettings()
    subject = backdrop_distance(small, settings)[0] > settings.tolerance
    # A chequer's two greys are one colour to the key.
    distance, keys = backdrop_distance(small, ColourSettings(tolerance=PLAIN_SPREAD))
    if border_of(~subject).mean() > CLEAR_BORDER:
        spread = float(np.quantile(distance[~subject], 0.9))
        plain = spread < PLAIN_SPREAD and _is_subject(subject)
    else:
        spread, plain = np.inf, False
    backdrop = MaskChoice({"colour": {}}, "the backdrop is plain") if plain else None
    if backdrop and len(keys) > 1 and _alternates(small):
        return MaskChoice(backdrop.mask, "the backdrop is chequered")
    if spread < FLAT_SPREAD:
        return paper if line_drawing(small, subject) is not None else backdrop
    drawn = cut_drawing(small) >= SOLID
    return paper if _is_subject(drawn) and _is_bare_paper(small, drawn) else backdrop


def cut(picture: Picture, choice: MaskChoice) -> Coverage:
    """Return the clean mask that the build would make. Raises Refusal if there is no subject."""
    settings = MaskSettings.model_validate(choice.mask)
    rgba = picture if picture.shape[2] == 4 else cv2.cvtColor(picture, cv2.COLOR_RGB2RGBA)
    coverage, _ = picture_coverage(rgba, settings.kind, settings.colour)
    return clean_mask(coverage, settings.clean, occluded=False)[0]


def _alternates(picture: Picture) -> bool:
    """Whether the border steps between light and dark many times, as squares do."""
    grey = border_of(picture).mean(axis=1)
    return bool(np.count_nonzero(np.diff(grey > grey.mean())) >= LEAST_SQUARES and grey.std() > 4)


def _is_subject(mask: np.ndarray) -> bool:
    main = largest_piece(mask)
    least, most = SUBJECT_SHARES
    return bool(least < main.mean() < most and main.sum() > LEAST_MAIN_SHARE * mask.sum())


def _is_bare_paper(picture: Picture, drawn: np.ndarray) -> bool:
    """Whether one figure is all that is marked on a pale, smooth ground."""
    main = largest_piece(drawn)
    around = cv2.dilate(main.view(np.uint8), np.ones((15, 15), np.uint8)).view(bool) & ~drawn
    if not around.any() or border_of(main).mean() > 1 - CLEAR_BORDER:
        return False
    colour = np.median(picture[around], axis=0)
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY).astype(np.float32)
    grain = np.abs(cv2.GaussianBlur(grey, (0, 0), 1) - cv2.GaussianBlur(grey, (0, 0), 4))
    far = ~cv2.dilate(drawn.view(np.uint8), np.ones((25, 25), np.uint8)).view(bool)
    return bool(
        colour.min() > PAPER_BRIGHTNESS
        and np.ptp(colour) < PAPER_CHROMA
        and main.sum() > 0.85 * drawn.sum()
        and far.any()
        and np.quantile(grain[far], 0.75) < 1.5
    )
