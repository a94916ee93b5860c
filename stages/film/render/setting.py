"""The set over its backdrop, with no actors. It is drawn again only when it changes."""

from collections.abc import Iterator

import cv2
import numpy as np

from ...geometry.arrays import Floats, Picture
from ..camera import Pinhole
from ..scenery.lit import LitSet
from .faces import SCRATCH_ROWS, Wide, blend_fringe, draw_face

NEAREST = 0.01  # metres
EDGE_ON = 1e-6
CORNERS = np.array([[0, 1, 1, 0], [0, 0, 1, 1], [1, 1, 1, 1]])
SIDES = np.array([[1.0, 0, 0], [-1, 0, 1], [0, 1, 0], [0, -1, 1]])  # a, 1 - a, b and 1 - b
UNDERFOOT = 0.03  # metres: a face that is no higher hides no actor, unless it is told to
BLOOM_ROWS = 90
BLOOM_FROM = 135


class DrawnSet:
    def __init__(self, size: tuple[int, int]) -> None:
        width, height = size
        self.pixels: Picture = np.zeros((height, width, 4), np.uint8)
        self.nearness, self.cover = np.zeros((2, height, width), np.float32)
        self.veil = np.zeros((height, width, 2), np.float32)
        self._fringe = np.empty((2 * height * width, 4))
        self._scratch = np.empty((SCRATCH_ROWS, width), np.int64)
        self._veiled = np.zeros(0, np.intp)

    def draw(self, backdrop: Picture, scenery: LitSet, camera: Pinhole, bloom: float) -> None:
        self.pixels[:] = backdrop
        self.nearness[:] = self.cover[:] = 0
        veil = self.veil.reshape(-1, 2)
        veil[self._veiled] = 0
        packed = self.pixels.view(np.uint32)[..., 0]
        count = 0
        for index, to_face, edges, box in self._in_sight(scenery.faces, camera):
            origin, across, down = scenery.faces[index, :3, 1].tolist()
            top = origin + max(across, 0) + max(down, 0)
            hides = scenery.pieces[index].hides
            count = draw_face(
                packed,
                self.nearness,
                self.cover,
                self._fringe,
                count,
                self._scratch,
                to_face,
                edges,
                box,
                scenery.texels,
                scenery.levels[index],
                scenery.light_on(index),
                top > UNDERFOOT if hides is None else hides,
            )
        blend_fringe(packed.ravel(), self.nearness.ravel(), veil, self._fringe[:count])
        self._veiled = self._fringe[:count, 0].astype(np.intp)
        if bloom:
            self._add_bloom(bloom)

    def _in_sight(
        self, faces: Floats, camera: Pinhole
    ) -> Iterator[tuple[int, Floats, Floats, Wide]]:
        """The faces that may show, nearest first, each as `draw_face` takes it."""
        height, width = self.nearness.shape
        offsets = faces[:, 0] - camera.position
        from_face = camera.matrix @ np.stack([faces[:, 1], faces[:, 2], offsets], axis=2)
        x, y, depth = (from_face @ CORNERS).transpose(1, 0, 2)
        beyond = [x < -depth, x > (width + 1) * depth, y < -depth, y > (height + 1) * depth]
        unseen = np.all([*beyond, depth < NEAREST], axis=2).any(axis=0)
        unseen |= (offsets * faces[:, 3]).sum(axis=1) > -EDGE_ON
        seen = np.stack([x, y], axis=1) / np.maximum(depth, NEAREST)[:, None]
        boxes = np.hstack([seen.min(axis=2) - 0.5, seen.max(axis=2) + 1.5])
        boxes[depth.min(axis=1) < NEAREST] = 0, 0, width, height
        boxes = boxes.clip(0, (width, height, width, height)).astype(np.int64)
        order = np.argsort(depth.mean(axis=1), kind="stable")
        order = order[~unseen[order]]
        to_face = np.linalg.inv(from_face[order])
        edges = SIDES @ to_face
        edges /= np.hypot(edges[..., :1], edges[..., 1:2]) + 1e-30
        return zip(order.tolist(), to_face, edges, boxes[order], strict=True)

    def _add_bloom(self, amount: float) -> None:
        height, width = self.nearness.shape
        shape = (max(BLOOM_ROWS * width // height, 1), BLOOM_ROWS)
        sampled = cv2.resize(self.pixels, (2 * shape[0], 2 * shape[1]))
        small = cv2.resize(sampled, shape, interpolation=cv2.INTER_AREA).astype(np.float32)
        bright = np.maximum(small - BLOOM_FROM, 0)
        glow = 0.4 * cv2.GaussianBlur(bright, (0, 0), 1.5) + cv2.GaussianBlur(bright, (0, 0), 6)
        haze = cv2.convertScaleAbs(glow * (1 - small / 255), alpha=amount)
        cv2.add(self.pixels, cv2.resize(haze, (width, height)), dst=self.pixels)
