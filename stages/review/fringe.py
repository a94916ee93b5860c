"""Check the outline for colour that belongs to the picture's background."""

from collections.abc import Iterator

import cv2
import numpy as np

from rigc.raster import draw

from ..geometry.arrays import Floats, Mask, Picture
from ..geometry.distance import distance_to
from .findings import Finding, points_of
from .rest import Rest

# In px of the judged picture, from the outline.
_RIM, _INNER, _OUTER = 2, (4, 7), (1, 4)
_SPREAD = 4  # px over which the colours on either side are averaged
_PLAIN = 60  # levels: a rim that differs less from the coat is not noticed


def fringe(rest: Rest, picture: Picture) -> Iterator[Finding]:
    """Yield the share of the outline that is plainly unlike the coat, and like the background."""
    shot, size = rest.shot, rest.shot.opaque.shape[::-1]
    drawn = np.zeros_like(shot.canvas)
    draw(drawn, rest.setup.draws, rest.playback.textures, shot.to_pixels + [[0, 0, 0.5]] * 2)
    colour = 255 * drawn[..., :3] / drawn[..., 3:].clip(1e-3)
    origin, *axes = (rest.to_frame(p) for p in shot.in_view(np.array([[0.0, 0], [1, 0], [0, 1]])))
    to_frame = np.column_stack([*(axis - origin for axis in axes), origin])
    frame = cv2.warpAffine(picture, to_frame, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    outside = distance_to(shot.opaque)
    coat, has_coat = _nearby(colour, (rest.inside > _INNER[0]) & (rest.inside < _INNER[1]))
    beyond = (outside > _OUTER[0]) & (outside < _OUTER[1]) & (frame[..., 3] == 255)
    background, has_background = _nearby(frame[..., :3], beyond)
    from_coat, from_background = (np.linalg.norm(colour - c, axis=-1) for c in (coat, background))
    rim = shot.opaque & (rest.inside <= _RIM)
    stained = rim & has_coat & has_background & (from_coat > np.maximum(from_background, _PLAIN))
    if stained.any():
        share, part = stained.sum() / rim.sum(), shot.slot_showing(stained)
        yield Finding("fringe", share, part, rest.setup, points_of(shot, stained))


def _nearby(colour: Floats, where: Mask) -> tuple[Floats, Mask]:
    """Return the local mean of these pixels, and where there are enough of them."""
    weight = cv2.GaussianBlur(where.astype(np.float32), (0, 0), _SPREAD)
    total = cv2.GaussianBlur((colour * where[..., None]).astype(np.float32), (0, 0), _SPREAD)
    return total / weight.clip(1e-6)[..., None], weight > 0.03
