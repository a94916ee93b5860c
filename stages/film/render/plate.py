"""The picture without its actors. It is drawn again only when something in it changes."""

import cv2
import numpy as np

from ...arrays import Picture
from ..camera import Pinhole
from ..scenery.lit import LitSet
from .faces import blend_fringe, draw_face

NEAREST = 0.01  # metres
LEVEL = 0.7  # a face whose normal is this upright is a floor, and hides no actor unless told to
BLOOM_ROWS = 90
BLOOM_FROM = 135


class Plate:
    def __init__(self, size: tuple[int, int]) -> None:
        width, height = size
        self.pixels: Picture = np.zeros((height, width, 4), np.uint8)
        self.nearness, self.cover = np.zeros((2, height, width), np.float32)
        self.veil = np.zeros((height, width, 2), np.float32)
        self._fringe = np.empty((2 * height * width, 4))
        self._veiled = np.zeros(0, np.intp)

    def draw(self, backdrop: Picture, scenery: LitSet, camera: Pinhole, bloom: float) -> None:
        self.pixels[:] = backdrop
        self.nearness[:] = self.cover[:] = 0
        veil = self.veil.reshape(-1, 2)
        veil[self._veiled] = 0
        packed = self.pixels.view(np.uint32)[..., 0]
        count = 0
        for index, rows in self._in_sight(scenery, camera):
            face = scenery.faces[index]
            to_face = camera.to_plane(face.origin, face.across, face.down)
            if to_face is None:
                continue
            hides = scenery.settings.pieces[face.piece].hides
            count = draw_face(
                *(packed, self.nearness, self.cover, self._fringe, count, to_face, rows),
                *(scenery.texels, scenery.levels[index], scenery.light_on(index)),
                bool(face.normal[1] < LEVEL) if hides is None else hides,
            )
        blend_fringe(packed.ravel(), self.nearness.ravel(), veil, self._fringe[:count])
        self._veiled = self._fringe[:count, 0].astype(np.intp)
        if bloom:
            self._add_bloom(bloom)

    def _in_sight(self, scenery: LitSet, camera: Pinhole) -> list[tuple[int, tuple[int, int]]]:
        """The faces that may show, nearest first, with the rows that they may cover."""
        if not scenery.faces:
            return []
        height, width = self.nearness.shape
        corners = np.array([face.corners for face in scenery.faces]) - camera.position
        normals = np.array([face.normal for face in scenery.faces])
        x, y, depth = np.moveaxis(corners @ camera.matrix.T, -1, 0)
        beyond = [x < -depth, x > (width + 1) * depth, y < -depth, y > (height + 1) * depth]
        unseen = np.all([*beyond, depth < NEAREST], axis=2).any(axis=0)
        unseen |= (corners[:, 0] * normals).sum(axis=1) >= 0
        rows = y / np.maximum(depth, NEAREST)
        bounds = np.column_stack([rows.min(axis=1) - 2, rows.max(axis=1) + 2]).clip(0, height)
        bounds[depth.min(axis=1) < NEAREST] = 0, height
        order = np.argsort(depth.mean(axis=1), kind="stable")
        return [(i, (int(bounds[i, 0]), int(bounds[i, 1]))) for i in order[~unseen[order]]]

    def _add_bloom(self, amount: float) -> None:
        height, width = self.nearness.shape
        shape = (max(BLOOM_ROWS * width // height, 1), BLOOM_ROWS)
        sampled = cv2.resize(self.pixels, (2 * shape[0], 2 * shape[1]))
        small = cv2.resize(sampled, shape, interpolation=cv2.INTER_AREA).astype(np.float32)
        bright = np.maximum(small - BLOOM_FROM, 0)
        glow = 0.4 * cv2.GaussianBlur(bright, (0, 0), 1.5) + cv2.GaussianBlur(bright, (0, 0), 6)
        haze = cv2.convertScaleAbs(glow * (1 - small / 255), alpha=amount)
        cv2.add(self.pixels, cv2.resize(haze, (width, height)), dst=self.pixels)
