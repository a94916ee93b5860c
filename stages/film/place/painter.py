"""A real place as the film's camera sees it, and what it asks of each actor."""

import math
from pathlib import Path

import cv2
import numpy as np

from ...geometry.arrays import Picture
from ...layers.regions import box_round
from ...plumbing.files import read_png
from ..camera import Pinhole
from ..cue import Mark
from ..scenery.lit import daylit
from .dressing import MOST_BLUR, Dressing
from .stored import front_path, read_facts
from .viewpoint import Viewpoint

DRAWN_EDGE = 0.3  # px: the blur that antialiasing gives an outline
PIXEL_BLUR = 0.4  # px: the blur that keeps a picture from aliasing


class PlacePainter:
    """Reads a shot's folder of the `place` step. `size` is the drawn picture's."""

    def __init__(self, folder: Path, size: tuple[int, int]) -> None:
        self.facts = facts = read_facts(folder)
        self._view, self._size = Viewpoint(facts.numbers, facts.size), size
        self._masks = [read_png(front_path(folder, i), "L") for i in range(len(facts.fronts))]
        self._fronts: list[tuple[float, Picture]] = []  # each one's depth, and its mask as seen
        self._to_picture = np.zeros((3, 3))
        self._zoom = 1.0  # drawn pixels to one of the picture's

    def look(self, camera: Pinhole) -> None:
        """Set the camera for all that follows."""
        to_picture = self._view.homography(camera)
        if np.array_equal(to_picture, self._to_picture):
            return
        self._to_picture = to_picture
        middle = to_picture @ [self._size[0] / 2, self._size[1] / 2, 1]
        self._zoom = math.sqrt(abs(middle[2] ** 3 / np.linalg.det(to_picture))) or 1
        self._fronts = [
            (float(camera.depth(np.array(spot))) if spot else 0, self.seen(mask, cv2.INTER_LINEAR))
            for spot, mask in zip(self.facts.fronts, self._masks, strict=True)
        ]

    def seen(self, picture: Picture, kind: int = cv2.INTER_CUBIC) -> Picture:
        """Return the backdrop, at any resolution, as the camera sees it."""
        shrink = self._zoom * self.facts.size[0] / picture.shape[1]
        # A warp does not average what it skips. A blur can grow smoothly through a zoom, whereas a
        # smaller copy comes in whole pixels, and pops.
        if sigma := min(PIXEL_BLUR * _lacking(1 / shrink, 1), MOST_BLUR):
            picture = cv2.GaussianBlur(picture, (2 * math.ceil(3 * sigma) + 1,) * 2, sigma)
        x, y = np.divide(picture.shape[1::-1], self.facts.size)
        to_index = np.array([[x, 0, -0.5], [0, y, -0.5], [0, 0, 1]])
        warp = to_index @ self._to_picture @ [[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]]
        flags = kind | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(picture, warp, self._size, None, flags, cv2.BORDER_REFLECT)

    def dressing(self, name: str, mark: Mark, camera: Pinhole, frame: int) -> Dressing:
        """Return what matches an actor to the backdrop, and hides it behind the parts in front."""
        spot, facts = np.array(mark.spot), self.facts
        masks = tuple(mask for depth, mask in self._fronts if depth < camera.depth(spot))
        colour = np.diag([*[1 / daylit()] * 3, 1])  # plain daylight leaves it as it was filmed
        if (own := facts.actors.get(name)) is None:
            return Dressing(colour, masks)
        upright = camera.upright(facts.lean) * mark.height
        tall = float(np.hypot(*camera.affine(spot, camera.right, upright)[:, 1]))
        blur = _lacking(facts.softness * self._zoom, own.softness * tall)
        kept = min(tall / own.pixels, 1) / max(2 * math.sqrt(math.pi) * blur, 1)
        return Dressing(
            colour @ own.colour,
            masks,
            blur=blur,
            edge=_lacking(min(facts.softness * self._zoom, own.softness * tall), DRAWN_EDGE),
            grain=_lacking(facts.grain * min(self._zoom, 1), own.grain * kept),
            grain_size=max(self._zoom, 1),
            seed=0 if facts.still else frame,  # a photograph's grain stands still
        )

    def uncover(self, pixels: Picture, bare: Picture) -> None:
        """Take the shadows off the parts in front, which are not floor."""
        for _, mask in self._fronts:
            box = box_round(mask > 0)
            if (share := mask[box] / np.float32(255)).size:
                pixels[box] = cv2.blendLinear(bare[box], pixels[box], share, 1 - share)


def _lacking(wanted: float, had: float) -> float:
    """Blurs and noises add as squares."""
    return math.sqrt(max(wanted**2 - had**2, 0))
