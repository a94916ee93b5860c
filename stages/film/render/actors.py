"""An actor in the scene: its light, its shadow, and how much of it can be seen."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from ...geometry.arrays import Floats, Picture
from ..camera import UP, Pinhole
from ..cue import Mark
from ..place.dressing import Dressing
from ..scenery.lit import LitSet
from .blend import lay_actor, lay_shadow
from .cutout import Cutout
from .setting import DrawnSet

LIGHT_POINTS = 5  # a side
LIGHT_SHARES = np.linspace(0.1, 0.9, LIGHT_POINTS)
LIGHT_GRID = np.array([(x, y, 0) for y in LIGHT_SHARES for x in LIGHT_SHARES])
RIM_WIDTH = 0.012  # of the actor's height
RIM_STRENGTH = 1.1
PROBES_A_SIDE = 12
# For the broad shadow and then the tight one, in girths: how far above the floor a part still
# darkens it, the blur along the body and the reach across it. Then the darkness.
SHADOWS = ((2.2, 0.35, 1.6, 0.85), (0.18, 0.07, 0.6, 1.0))
FOOTPRINTS = ((0.06, 0.04, 0.35, 0.6),)  # all that is left of them beside a cast shadow
LOWEST_VIEW = 0.12  # the floor's foreshortening, at most: a level camera still sees a shadow


class ActorPlane:
    """How the plane that an actor stands in is seen. It lasts until the actor or camera moves."""

    def __init__(self, camera: Pinhole, spot: Sequence[float], axis: Sequence[float]) -> None:
        self.spot = np.array(spot)
        to_pixels = camera.affine(self.spot, np.array(axis), UP)
        # An actor seen edge-on has only a pseudo-inverse.
        from_pixels = np.linalg.pinv(np.vstack([to_pixels, (0, 0, 1)]))
        self.to_space = np.array([axis, UP, self.spot]).T @ from_pixels
        self.depth = camera.matrix[2] @ self.to_space - [0, 0, camera.matrix[2] @ camera.position]
        self.metre = float(np.hypot(*to_pixels[:, 1]))  # in pixels
        receding = abs(camera.affine(self.spot, camera.away, UP)[1, 0])
        self.flattening = max(receding / max(self.metre, 1e-9), LOWEST_VIEW)
        self.facing = -camera.away
        self.distance = float(camera.depth(self.spot))


_plane_of = lru_cache(maxsize=64)(ActorPlane)


class DrawnActor:
    """An actor's cut-out, standing at its mark."""

    def __init__(
        self, mark: Mark, cutout: Cutout, camera: Pinhole, dressing: Dressing | None = None
    ) -> None:
        self._dressing = dressing
        self.mark, self.cutout, self.area = mark, cutout, cutout.area
        self.filled = np.zeros((0, 2), np.intp)  # rows and columns of some pixels that it fills
        self.behind = np.zeros((0, 4), np.uint8)  # the set's colours there
        self._plane = _plane_of(camera, tuple(mark.spot), tuple(mark.axis))
        self.distance = self._plane.distance

    def lay_shadow(self, pixels: Picture, setting: DrawnSet, *, casts: bool = False) -> None:
        alpha, step, plane = self.cutout.outline, self.cutout.step, self._plane
        girth = self.area / max(self.cutout.shape)  # how thick the body is, in pixels
        per_x, per_y, rest = plane.to_space[1] * plane.metre / girth  # height above the floor
        if not self.mark.shadow or abs(per_y) < 1e-9:
            return
        xs = self.cutout.x + step * np.arange(alpha.shape[1], dtype=np.float32)
        ys = self.cutout.y + step * np.arange(alpha.shape[0], dtype=np.float32)
        heights = np.where(alpha > 0.5, per_x * xs + per_y * ys[:, None] + rest, np.inf)
        lowest = heights.min(axis=0).clip(0)
        packed = pixels.view(np.uint32)[..., 0]
        for within, blur, reach, strength in FOOTPRINTS if casts else SHADOWS:
            spread = blur * girth / step
            margin = int(2.5 * spread) + 1
            near = cv2.copyMakeBorder(
                np.exp(-lowest / within)[None], 0, 0, margin, margin, cv2.BORDER_CONSTANT
            )
            soft = cv2.GaussianBlur(near, (2 * margin + 1, 1), spread)[0]
            columns = np.arange(step * len(soft))
            darkness = np.interp(columns / step, np.arange(len(soft)), soft)
            left = self.cutout.x - step * margin
            ground = -(per_x * (columns + left) + rest) / per_y
            depths = plane.depth[0] * (columns + left) + plane.depth[1] * ground + plane.depth[2]
            darkness *= strength * self.mark.shadow * self.mark.opacity
            lay_shadow(
                packed,
                setting.cover,
                left,
                ground,
                depths,
                darkness,
                reach * girth * plane.flattening,
            )

    def lay(self, pixels: Picture, setting: DrawnSet, scenery: LitSet) -> float:
        """Return the area that is left in sight, in pixels, and set `filled`."""
        cutout, mark = self.cutout, self.mark
        light = cv2.resize(self._light(scenery), (LIGHT_POINTS, cutout.shape[0]))
        side = 2 * round(RIM_WIDTH * min(self._plane.metre * mark.height, len(pixels)) / 2) + 3
        down, across = (length // PROBES_A_SIDE + 1 for length in cutout.shape)
        seen, inside, filled = 0.0, np.zeros((0, 0), np.float32), []
        spread = self._dressing.margin if self._dressing else 0
        for layer, rows in cutout.strips(side // 2 + spread):
            if self._dressing:
                self._dressing.apply(layer)
            if mark.silhouette:
                inside = cv2.blur(cv2.extractChannel(layer.pixels, 3), (side, side))[rows]
            strip, top = layer.pixels[rows], layer.y + rows.start
            if mark.opacity < 1:  # as a whole, or its far legs would show through its body
                strip *= mark.opacity
            seen += lay_actor(
                pixels.view(np.uint32)[..., 0],
                setting.cover,
                setting.veil,
                strip,
                (layer.x, top),
                self._plane.depth,
                light[top - cutout.y :],
                inside,
                RIM_STRENGTH * mark.silhouette,
            )
            solid = np.argwhere(strip[::down, ::across, 3] > 0.9 * mark.opacity)
            filled.append(solid * (down, across) + (top, layer.x))
        self.filled = np.concatenate(filled)
        return seen / mark.opacity

    def _light(self, scenery: LitSet) -> Floats:
        rows, columns = self.cutout.shape
        in_picture = LIGHT_GRID * (columns, rows, 0) + (self.cutout.x, self.cutout.y, 1)
        points = in_picture @ self._plane.to_space.T
        points[:, 1] = points[:, 1].clip(self._plane.spot[1] + 0.1 * self.mark.height)
        light = scenery.light_among(points, self._plane.facing).reshape(
            LIGHT_POINTS, LIGHT_POINTS, 4
        )
        # A body is thick, so no shadow's edge crosses it sharply.
        return cv2.GaussianBlur(light, (3, 3), 0) * np.float32(1 - self.mark.silhouette)
