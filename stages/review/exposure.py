"""One moment drawn by rigc's rasteriser, with what each pixel shows of the mesh under it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rigc.raster import Texture, draw_layer
from rigc.raster.canvas import Canvas
from rigc.runtime import Draw
from rigc.runtime.draws import bounds

from ..geometry.arrays import Floats, Mask, Points, Triangles
from .playback import Instant

SMEAR = 1.6  # a triangle stretched by more than this in some direction is smeared
_MARGIN = 4  # px
_REACH = 3  # long sides from the middle of the mesh: what flies further off is not drawn


@dataclass(frozen=True, eq=False)
class Exposure:
    """Smeared triangles are drawn red and turned-over ones green, so hidden ones leave no trace."""

    moment: Instant
    to_pixels: Floats  # (2, 3) from view space; a pixel's centre is at whole numbers
    canvas: Canvas
    slots: dict[str, Mask]  # where each slot is opaque, hidden or not; back to front

    @cached_property
    def opaque(self) -> Mask:
        return self.canvas[..., 3] >= 0.5

    @cached_property
    def area(self) -> int:
        return max(int(np.count_nonzero(self.opaque)), 1)

    @property
    def smeared(self) -> Mask:
        return self.opaque & (self.canvas[..., 0] > self.canvas[..., 3] / 2)

    @property
    def folded(self) -> Mask:
        return self.opaque & (self.canvas[..., 1] > self.canvas[..., 3] / 2)

    @property
    def scale(self) -> float:
        return float(self.to_pixels[0, 0])

    def in_pixels(self, points: Points) -> Points:
        return points @ self.to_pixels[:, :2].T + self.to_pixels[:, 2]

    def in_view(self, pixels: Points) -> Points:
        return (pixels - self.to_pixels[:, 2]) / self.to_pixels.diagonal()

    def slot_showing(self, pixels: Mask) -> str:
        """Return the slot that is in front on most of these pixels."""
        left, counts = pixels.copy(), {}
        for slot, opaque in reversed(self.slots.items()):
            counts[slot] = np.count_nonzero(left & opaque)
            left &= ~opaque
        return max(counts, key=counts.__getitem__)


def expose(
    moment: Instant, setup: Instant, textures: Mapping[str, Texture], scale: float
) -> Exposure:
    """Draw a moment at `scale` px a unit, measuring its triangles against the setup pose."""
    to_canvas, size = framing([moment.draws], scale, _REACH * setup.long_side)
    canvas = np.zeros((size[1], size[0], 4), np.float32)
    rests, slots = {each.attachment: each.vertices for each in setup.draws}, {}
    for each in moment.draws:
        runs = list(_dyed(each, rests.get(each.attachment, each.vertices)))
        layer = draw_layer(runs, textures, to_canvas, size)
        alpha, under = layer.pixels[..., 3], canvas[layer.box]
        under *= (1 - alpha)[..., None]
        under += layer.pixels
        slots[each.slot] = np.zeros(canvas.shape[:2], bool)
        slots[each.slot][layer.box] = alpha >= 0.5
    return Exposure(moment, to_canvas - [[0, 0, 0.5], [0, 0, 0.5]], canvas, slots)


def framing(frames: list[list[Draw]], scale: float, reach: float) -> tuple[Floats, tuple[int, int]]:
    """Return the (2, 3) matrix onto a canvas that holds these draws, and its width and height."""
    middle = np.nanmedian(np.concatenate([each.vertices for each in frames[0]]), axis=0)
    low, high = np.clip(np.reshape(bounds(frames), (2, 2)), middle - reach, middle + reach)
    low, high = np.floor(low * scale) - _MARGIN, np.ceil(high * scale) + _MARGIN
    width, height = (high - low).astype(int).tolist()
    return np.array([[scale, 0, -low[0]], [0, -scale, high[1]]]), (width, height)


def stretches(rest: Points, posed: Points, triangles: Triangles) -> tuple[Floats, Floats]:
    """Return the larger singular value of each triangle's deformation, and its determinant.

    >>> corners = np.array([[0.0, 0], [1, 0], [0, 1]])
    >>> stretches(corners, corners * (2, -0.5), np.array([[0, 1, 2]]))
    (array([2.]), array([-1.]))
    """
    (u, v), (p, q) = (_edges(points, triangles) for points in (rest, posed))
    # As complex numbers the map is z -> a z + b conj(z), with singular values |a| ± |b|.
    area = u * v.conj() - v * u.conj()
    area[area == 0] = np.inf
    a, b = np.abs((p * v.conj() - q * u.conj()) / area), np.abs((q * u - p * v) / area)
    return a + b, a**2 - b**2


def _edges(points: Points, triangles: Triangles) -> np.ndarray:
    corners = (points[:, 0] + 1j * points[:, 1])[triangles.T]
    return np.asarray(corners[1:] - corners[0])


def _dyed(mesh: Draw, rest: Points) -> Iterator[Draw]:
    """Split a mesh into runs of triangles of one flat colour, in the order that they are drawn."""
    stretch, determinant = stretches(rest, mesh.vertices, mesh.triangles)
    dyes = (stretch > SMEAR) + 2 * (determinant < 0)
    starts = np.flatnonzero(np.diff(dyes, prepend=-1))
    for dye, run in zip(dyes[starts].tolist(), np.split(mesh.triangles, starts[1:]), strict=True):
        flat = (float(dye & 1), float(dye >> 1), 0.0)
        yield replace(
            mesh, triangles=run, colour=(*flat, mesh.colour[3]), dark=flat, blend="normal"
        )
