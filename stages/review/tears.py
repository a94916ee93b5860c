"""Checks of one frame of a clip: smears, folds, loose pieces and cracks."""

from collections.abc import Iterator

import cv2
import numpy as np

from ..geometry.arrays import Mask
from ..geometry.rasters import pixels_at
from .damage import loose_pixels
from .exposure import Exposure
from .findings import LIMITS, Finding, largest_patch, points_of
from .rest import Rest

_CORE = 0.85  # of the depth of flesh round the trunk's and the neck's bones
_THREAD = 0.15  # a hair of this much alpha still joins a tuft to its tail
_SOLID = 0.8  # the background shows through a pixel of less alpha


def tears(rest: Rest, shot: Exposure, allowance: float) -> Iterator[Finding]:
    """Yield what is past its limit. `allowance` multiplies the limits of smears and folds."""
    for kind, pixels, already, scale in (
        ("smear", shot.smeared, 0, allowance),
        ("fold", shot.folded, 0, allowance),
        ("loose", _adrift(shot), _adrift(rest.shot), 1),
        ("crack", _cracks(rest, shot), _cracks(rest, rest.shot), 1),
    ):
        size = (np.count_nonzero(pixels) - np.count_nonzero(already)) / shot.area
        if size >= LIMITS[kind][0] * scale:
            part = shot.slot_showing(_grown(largest_patch(pixels), 2))
            yield Finding(kind, size, part, shot.moment, points_of(shot, pixels), allowance=scale)


def _adrift(shot: Exposure) -> Mask:
    return shot.opaque & loose_pixels(shot.canvas[..., 3] >= _THREAD)


def _cracks(rest: Rest, shot: Exposure) -> Mask:
    """Return where the background shows through flesh that the trunk or the neck carries."""
    core = np.zeros(shot.opaque.shape, np.uint8)
    for chain in rest.bones:
        if chain.role in ("trunk", "neck"):
            radii = (_CORE * pixels_at(rest.inside, rest.along(chain))).astype(int).tolist()
            centres = np.rint(rest.along(chain, shot)).astype(int).tolist()
            for centre, radius in zip(centres, radii, strict=True):
                cv2.circle(core, centre, radius, 1, cv2.FILLED)
    # An outline that merely moved in leaves a wide bay. A crack is enclosed, or narrow.
    closed = cv2.morphologyEx(shot.opaque.view(np.uint8), cv2.MORPH_CLOSE, _disc(4))
    outlines, _ = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    cv2.drawContours(closed, outlines, -1, 1, cv2.FILLED)
    within = cv2.erode(closed, _disc(2)) & core
    return (within > 0) & (shot.canvas[..., 3] < _SOLID)


def _grown(pixels: Mask, radius: int) -> Mask:
    return cv2.dilate(pixels.view(np.uint8), _disc(radius)) > 0


def _disc(radius: int) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
