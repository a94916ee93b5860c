"""Laying actors' shadows on a drawn frame."""

from collections.abc import Sequence

import numpy as np

from rigc.raster import Textures, draw_layer
from rigc.runtime import Draw

from ...geometry.arrays import Floats, Picture
from ...layers.regions import Field
from ..camera import Pinhole
from ..cue import Mark
from ..score.model import SHADOW
from .settings import CastShadows
from .shadow import CELLS, SHEET, darken, floor_behind, floor_shadow, seen_from
from .stored import PlaceFacts

SHADE = (0.5, 0.53, 0.6)  # ground lit by the sky alone, over ground in the sun
BAND = 128  # rows at a time, so that a shadow across a large picture takes little memory


class ShadowCaster:
    """`size` is the drawn picture's."""

    def __init__(
        self, shadows: CastShadows, place: PlaceFacts | None, size: tuple[int, int]
    ) -> None:
        self._shadows, self._lean = shadows, place.lean if place else 0
        shade = place.shade if place else None
        self._shade = np.divide(shadows.colour, 255) if shadows.colour else np.array(shade or SHADE)
        self._laid = np.zeros(size[::-1], np.float32)
        self._boxes: list[tuple[slice, slice]] = []

    def clear(self) -> None:
        """Start a frame."""
        while self._boxes:
            self._laid[self._boxes.pop()] = 0

    def lay(
        self,
        pixels: Picture,
        cover: Field,
        camera: Pinhole,
        mark: Mark,
        drawing: tuple[Sequence[Draw], Textures, Floats],
    ) -> None:
        """Darken the floor. `drawing` is the actor's draws, textures, and map to the picture.

        The actor is drawn again, small and square on, so what is out of the picture casts too.
        """
        draws, textures, to_pixels = drawing
        spot, axis, cell = np.array(mark.spot), np.array(mark.axis), mark.height / CELLS
        down = -camera.upright(self._lean)
        from_cells = np.vstack([camera.affine(spot, axis * cell, down * cell), [0, 0, 1]])
        to_sheet = np.linalg.pinv(from_cells)[:2] @ np.vstack([to_pixels, [0, 0, 1]])
        to_sheet[:, 2] += np.divide(SHEET, 2)
        figure = draw_layer(draws, textures, to_sheet, SHEET)
        behind = floor_behind(camera, spot, axis, self._lean)
        shadow = floor_shadow(figure, spot, axis, mark.height, self._shadows, behind)
        if seen := shadow and seen_from(shadow, camera, cover):
            box, darkness = seen
            darkness *= min(mark.shadow / SHADOW, 1) * mark.opacity
            for band in (np.s_[row : row + BAND] for row in range(0, len(darkness), BAND)):
                darken(pixels[box][band], darkness[band], self._laid[box][band], self._shade)
            self._boxes.append(box)
