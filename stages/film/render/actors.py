"""An actor in the scene: its light, its shadow, and how much of it can be seen."""

import cv2
import numpy as np

from rigc.raster import Layer

from ...geometry.arrays import Floats, Picture
from ..camera import UP, Pinhole
from ..cue import Mark
from ..scenery.lit import LitSet
from .blend import lay_actor, lay_shadow
from .setting import DrawnSet

LIGHT_POINTS = 5  # a side
RIM_WIDTH = 0.012  # of the actor's height
RIM_STRENGTH = 1.1
SHADOW_STEP = 3  # pixels
# For the broad shadow and then the tight one, in girths: how far above the floor a part still
# darkens it, the blur along the body and the reach across it. Then the darkness.
SHADOWS = ((2.2, 0.35, 1.6, 0.85), (0.18, 0.07, 0.6, 1.0))
LOWEST_VIEW = 0.12  # the floor's foreshortening, at most: a level camera still sees a shadow


class DrawnActor:
    """An actor's drawn layer, standing at its mark."""

    def __init__(self, mark: Mark, layer: Layer, camera: Pinhole) -> None:
        self.mark, self.layer = mark, layer
        self._spot, self._axis = np.array(mark.spot), np.array(mark.axis)
        to_pixels = camera.affine(self._spot, self._axis, UP)
        from_pixels = np.linalg.pinv(np.vstack([to_pixels, [0, 0, 1]]))
        self._to_space = np.column_stack([self._axis, UP, self._spot]) @ from_pixels
        self._depth = camera.matrix[2] @ self._to_space - [0, 0, camera.matrix[2] @ camera.position]
        self._metre = float(np.hypot(*to_pixels[:, 1]))  # in pixels
        receding = abs(camera.affine(self._spot, camera.away, UP)[1, 0])
        self._flattening = max(receding / max(self._metre, 1e-9), LOWEST_VIEW)
        self._facing = -camera.away
        self.distance = float(camera.depth(self._spot))
        self.area = float(cv2.sumElems(layer.pixels)[3]) if layer.pixels.size else 0.0

    def lay_shadow(self, pixels: Picture, setting: DrawnSet) -> None:
        alpha = self.layer.pixels[::SHADOW_STEP, ::SHADOW_STEP, 3]
        girth = self.area / max(self.layer.pixels.shape[:2])  # how thick the body is, in pixels
        per_x, per_y, rest = self._to_space[1] * self._metre / girth  # height above the floor
        if not self.mark.shadow or abs(per_y) < 1e-9:
            return
        xs = self.layer.x + SHADOW_STEP * np.arange(alpha.shape[1], dtype=np.float32)
        ys = self.layer.y + SHADOW_STEP * np.arange(alpha.shape[0], dtype=np.float32)
        heights = np.where(alpha > 0.5, per_x * xs + per_y * ys[:, None] + rest, np.inf)
        lowest = heights.min(axis=0).clip(0)
        packed = pixels.view(np.uint32)[..., 0]
        for within, blur, reach, strength in SHADOWS:
            spread = blur * girth / SHADOW_STEP
            margin = int(2.5 * spread) + 1
            near = np.pad(np.exp(-lowest / within), margin)[None]
            soft = cv2.GaussianBlur(near, (2 * margin + 1, 1), spread)[0]
            columns = np.arange(SHADOW_STEP * len(soft))
            darkness = np.interp(columns / SHADOW_STEP, np.arange(len(soft)), soft)
            left = self.layer.x - SHADOW_STEP * margin
            ground = -(per_x * (columns + left) + rest) / per_y
            depths = self._depth[0] * (columns + left) + self._depth[1] * ground + self._depth[2]
            darkness *= strength * self.mark.shadow * self.mark.opacity
            lay_shadow(
                packed,
                setting.cover,
                left,
                ground,
                depths,
                darkness,
                reach * girth * self._flattening,
            )

    def lay(self, pixels: Picture, setting: DrawnSet, scenery: LitSet) -> float:
        """Return the area that is left in sight, in pixels."""
        layer = self.layer
        light = cv2.resize(self._light(scenery), (LIGHT_POINTS, len(layer.pixels)))
        inside = np.zeros((0, 0), np.float32)
        if self.mark.silhouette:
            side = 2 * round(RIM_WIDTH * min(self._metre * self.mark.height, len(pixels)) / 2) + 3
            inside = cv2.blur(cv2.extractChannel(layer.pixels, 3), (side, side))
        if self.mark.opacity < 1:  # as a whole, or its far legs would show through its body
            layer.pixels[:] *= self.mark.opacity
        corner, rim = (layer.x, layer.y), RIM_STRENGTH * self.mark.silhouette
        seen = lay_actor(
            pixels,
            setting.cover,
            setting.veil,
            layer.pixels,
            corner,
            self._depth,
            light,
            inside,
            rim,
        )
        return seen / self.mark.opacity

    def _light(self, scenery: LitSet) -> Floats:
        rows, columns = self.layer.pixels.shape[:2]
        shares = np.linspace(0.1, 0.9, LIGHT_POINTS)
        xs, ys = np.meshgrid(self.layer.x + columns * shares, self.layer.y + rows * shares)
        points = np.column_stack([xs.ravel(), ys.ravel(), np.ones(xs.size)]) @ self._to_space.T
        points[:, 1] = points[:, 1].clip(self._spot[1] + 0.1 * self.mark.height)
        light = scenery.light_among(points, self._facing).reshape(LIGHT_POINTS, LIGHT_POINTS, 3)
        # A body is thick, so no shadow's edge crosses it sharply.
        return cv2.GaussianBlur(light, (3, 3), 0) * np.float32(1 - self.mark.silhouette)
