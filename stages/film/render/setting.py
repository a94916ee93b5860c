"""The set over its backdrop, with no actors. It is drawn again only when it changes."""

from collections.abc import Iterator

import cv2
import numpy as np

from ...geometry.arrays import Floats, Picture
from ..camera import Pinhole
from ..scenery.lit import LitSet
from .faces import Wide, add_stretched, blend_fringe, draw_face

NEAREST = 0.01  # metres
EDGE_ON = 1e-6
CORNERS = np.array([[0, 1, 1, 0], [0, 0, 1, 1], [1, 1, 1, 1]])
SIDES = np.array([[1.0, 0, 0], [-1, 0, 1], [0, 1, 0], [0, -1, 1]])  # a, 1 - a, b and 1 - b
UNDERFOOT = 0.03  # metres: a face that is no higher hides no actor, unless it is told to
BAND = 1 << 20  # pixels that are drawn at once
LARGE = 10 * BAND  # a picture that leaves no room to keep texels from one band to the next
BLOOM_ROWS = 90
BLOOM_FROM = 135


class DrawnSet:
    """`cover` is the nearness of what hides actors; `veil` is of what partly does (see `faces`)."""

    def __init__(self, size: tuple[int, int]) -> None:
        width, height = size
        self.pixels: Picture = np.zeros((height, width, 4), np.uint8)
        self.cover = np.zeros((height, width), np.float32)
        self.veil = np.zeros((height, width), np.uint32)
        self._nearness = np.empty((min(BAND // width, height), width), np.float32)
        self._fringe = np.empty((2 * self._nearness.size, 4))
        self._scratch = np.empty(width, np.float32), np.empty(width, np.uint32)

    def draw(self, backdrop: Picture, scenery: LitSet, camera: Pinhole, bloom: float) -> None:
        self.pixels[:] = backdrop
        _clear(self.cover, self.veil)
        for top in range(0, len(self.pixels), len(self._nearness)):
            self._draw_band(top, scenery, camera)
            if self.cover.size > LARGE:
                scenery.forget_texels()
        if bloom:
            self._add_bloom(bloom)

    def _draw_band(self, top: int, scenery: LitSet, camera: Pinhole) -> None:
        rows = np.s_[top : top + len(self._nearness)]
        packed = self.pixels[rows].view(np.uint32)[..., 0]
        nearness, count = self._nearness[: len(packed)], 0
        _clear(nearness)
        matrix = np.array([[1, 0, 0], [0, 1, -top], [0, 0, 1]]) @ camera.matrix
        seen = _in_sight(scenery.faces, camera.position, matrix, packed.shape)
        for index, to_face, edges, box in seen:
            origin, across, down = scenery.faces[index, :3, 1].tolist()
            highest = origin + max(across, 0) + max(down, 0)
            hides = scenery.pieces[index].hides
            count = draw_face(
                (packed, nearness, self.cover[rows]),
                self._fringe,
                count,
                self._scratch,
                to_face,
                edges,
                _hole_edges(scenery.holes[index], to_face),
                box,
                scenery.texture_of(index),
                scenery.light_on(index),
                highest > UNDERFOOT if hides is None else hides,
            )
        blend_fringe(
            packed.ravel(), nearness.ravel(), self.veil[rows].ravel(), self._fringe[:count]
        )

    def _add_bloom(self, amount: float) -> None:
        height, width = self.cover.shape
        shape = (max(BLOOM_ROWS * width // height, 1), BLOOM_ROWS)
        sampled = cv2.resize(self.pixels, (2 * shape[0], 2 * shape[1]))
        small = cv2.resize(sampled, shape, interpolation=cv2.INTER_AREA).astype(np.float32)
        bright = np.maximum(small - BLOOM_FROM, 0)
        glow = 0.4 * cv2.GaussianBlur(bright, (0, 0), 1.5) + cv2.GaussianBlur(bright, (0, 0), 6)
        haze = cv2.convertScaleAbs(glow * (1 - small / 255), alpha=amount)
        rows = cv2.resize(haze, (width, BLOOM_ROWS))
        add_stretched(self.pixels.reshape(height, -1), rows.reshape(BLOOM_ROWS, -1))


def _clear(*arrays: np.ndarray) -> None:
    for array in arrays:
        array.view(np.uint8).fill(0)  # as bytes, NumPy does it several times as fast


def _in_sight(
    faces: Floats, eye: Floats, matrix: Floats, shape: tuple[int, ...]
) -> Iterator[tuple[int, Floats, Floats, Wide]]:
    """The faces that may show, nearest first, each as `draw_face` takes it."""
    height, width = shape
    offsets = faces[:, 0] - eye
    from_face = matrix @ np.stack([faces[:, 1], faces[:, 2], offsets], axis=2)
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
    edges = _in_pixels(SIDES @ to_face)
    return zip(order.tolist(), to_face, edges, boxes[order], strict=True)


def _hole_edges(holes: Floats, to_face: Floats) -> Floats:
    """From (k, 2, 2) corners on a face. Where a hole reaches the face's edge, it has none."""
    if not len(holes):
        return np.empty((0, 4, 3))
    sides = np.tile(SIDES, (len(holes), 1, 1))
    sides[:, ::2, 2], sides[:, 1::2, 2] = -holes[:, 0], holes[:, 1]
    sides[:, ::2][holes[:, 0] < EDGE_ON] = sides[:, 1::2][holes[:, 1] > 1 - EDGE_ON] = 0
    edges = _in_pixels(sides @ to_face)
    edges[~sides.any(axis=2), 2] = 1
    return edges


def _in_pixels(lines: Floats) -> Floats:
    return lines / (np.hypot(lines[..., :1], lines[..., 1:2]) + 1e-30)
