"""Ease an actor's size across a swap of views, so that it does not pop.

A new view comes in as wide as gives the area that was on screen, and relaxes to its own width. In
a turn, this is the foreshortening between one frame of the footage and the next. Turning changes
nobody's height, so that is never stretched.
"""

import math
from collections.abc import Iterator

import numpy as np

from rigc.raster import Texture, draw_layer
from rigc.runtime import Draw

from ...model.kinematics import skin, skin_matrices
from ..score.timeline import EASING, FLOOR_DEPTH, ActorPart, Timeline
from ..score.tracks import active, index_at, progress
from .motion import posture_at
from .role import Role

# Natural logarithms of areas.
LARGEST_STEP = 0.1
LARGEST_STRETCH = 0.55
CATCH_UP = 0.6  # of what is left, in each frame
MEASURED_HEIGHT = 64  # pixels


def stretches(role: Role, part: ActorPart, timeline: Timeline) -> Iterator[float]:
    """Yield the factor on the actor's width in each frame of the timeline."""
    shown: float | None = None
    textures: dict[str, Texture] = {}
    first = max(timeline.first - math.floor(EASING * timeline.fps), 0)
    for frame in range(first, timeline.first + timeline.count):
        time, before = frame / timeline.fps, (frame - 1) / timeline.fps
        left = _easing_left(role, part, time)
        if frame == first or not left:
            shown, stretch = None, 0.0
        else:
            shown = _log_area(role, part, before, textures) if shown is None else shown
            own = _log_area(role, part, time, textures)
            shown += min(max(CATCH_UP * (own - shown), -LARGEST_STEP), LARGEST_STEP)
            stretch = min(max(shown - own, -LARGEST_STRETCH), LARGEST_STRETCH) * min(2 * left, 1)
            shown = own + stretch
        if frame >= timeline.first:
            yield math.exp(stretch)


def _easing_left(role: Role, part: ActorPart, time: float) -> float:
    """From 1 at a swap to 0 when it has been eased."""
    index = index_at(part.shows, time)
    show, before = part.shows[index], part.shows[max(index - 1, 0)]
    same = (role.label(show.view), show.width) == (role.label(before.view), before.width)
    swapped = not same or show.at - before.at < EASING / 2
    return 1 - progress(time, show.at, show.at + EASING / 2) if index and show.at and swapped else 0


def _log_area(role: Role, part: ActorPart, time: float, textures: dict[str, Texture]) -> float:
    """Of the posed silhouette, found by drawing it small."""
    show = active(part.shows, time)
    label = role.label(show.view)
    character = role.character(label)
    matrices = skin_matrices(character.skeleton, posture_at(role, part, label, time))
    draws = []
    for piece in character.pieces:
        page = f"{label}/{piece.name}"
        if page not in textures:
            textures[page] = Texture(np.ascontiguousarray(piece.image[::3, ::3]))
        vertices = skin(piece.vertices, piece.weights, matrices)
        draws.append(Draw(piece.name, page, vertices, piece.uvs, piece.triangles, page))
    scale = MEASURED_HEIGHT * role.scales[label] * role.unit / role.height
    side = 32 * MEASURED_HEIGHT
    floor = side - MEASURED_HEIGHT * (FLOOR_DEPTH if active(part.switches, time).floor_clip else 8)
    to_pixels = [[scale * show.width, 0, side / 2], [0, -scale, floor]]
    return math.log(1 + draw_layer(draws, textures, to_pixels, (side, side)).pixels[..., 3].sum())
