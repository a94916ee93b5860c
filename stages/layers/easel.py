"""The subject at a bounded working size, on which layers are found and painted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..geometry.arrays import Mask, Picture, Points
from ..geometry.rasters import crop
from ..model.data import Point
from .regions import Box, Field, blurred, signed_distance, strokes

_SMALLEST, _LARGEST = 200, 400  # px, the subject's long side
_MARGIN = 8  # px
_FAINTEST_EDGE = 5.0  # CIELAB units over two pixels


@dataclass(frozen=True, eq=False)
class Easel:
    """A crop of the cut-out, rescaled. Its arrays share one shape."""

    image: Picture  # RGBA
    corner: tuple[int, int]  # the frame pixel at which the crop starts
    size: tuple[int, int]  # the crop's width and height in frame pixels
    cuts: Sequence[Sequence[Point]] = ()  # in frame pixels

    @staticmethod
    def of(cutout: Picture, cuts: Sequence[Sequence[Point]] = ()) -> "Easel":
        x, y, width, height = cv2.boundingRect(cutout[..., 3])
        side = max(width, height)
        # Whole factors keep a small picture sharp on its way there and back.
        scale = min(np.ceil(_SMALLEST / side), _LARGEST / side)
        margin = int(np.ceil(_MARGIN / scale))
        corner, size = (x - margin, y - margin), (width + 2 * margin, height + 2 * margin)
        shape = (round(size[0] * scale), round(size[1] * scale))
        return Easel(_resized(window(cutout, corner, size), shape), corner, size, cuts)

    @property
    def shape(self) -> tuple[int, int]:
        return self.image.shape[0], self.image.shape[1]

    @cached_property
    def scale(self) -> Points:
        """The easel's pixels to one of the frame's, along x and y."""
        return np.divide(self.shape[::-1], self.size)

    @cached_property
    def colour(self) -> Field:
        return self.image[..., :3].astype(np.float32)

    @cached_property
    def solid(self) -> Mask:
        return self.image[..., 3] >= 128

    @cached_property
    def barrier(self) -> Mask:
        """The user's cuts."""
        return strokes(self.shape, [self.place(line) for line in self.cuts])

    @cached_property
    def inside(self) -> Field:
        """The signed distance to the outline or a cut, positive inside."""
        return signed_distance(self.solid & ~self.barrier)

    @cached_property
    def tones(self) -> Field:
        """CIELAB colour, in units of the change over two pixels that this coat's texture has."""
        # A gamma below one lifts the shadows, where a dark animal's legs overlap.
        lifted = (blurred(self.colour, 0.8) / 255).clip(0, 1) ** 0.75
        lab = cv2.cvtColor(lifted, cv2.COLOR_RGB2Lab)
        steps = np.linalg.norm(lab[:, 2:] - lab[:, :-2], axis=-1)[self.solid[:, 1:-1]]
        return lab / max(2 * float(np.median(steps)) if steps.size else 0, _FAINTEST_EDGE)

    def place(self, points: ArrayLike) -> Points:
        """Return frame points as the easel's."""
        return (np.asarray(points, float) - self.corner + 0.5) * self.scale - 0.5

    def take(self, pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Return a frame-sized array at the easel's size."""
        return _resized(crop(pixels, *self.corner, *self.size), self.shape[::-1])

    def frame_box(self, box: Box) -> tuple[tuple[int, int], tuple[int, int]]:
        """Return the corner and the size, in frame pixels, of a box on the easel."""
        rows, columns = box
        start = np.floor(np.divide((columns.start, rows.start), self.scale)).astype(int)
        stop = np.ceil(np.divide((columns.stop, rows.stop), self.scale)).astype(int)
        (x, y), (width, height) = (start + self.corner).tolist(), (stop - start).tolist()
        return (x, y), (width, height)

    def give(
        self, pixels: NDArray[np.uint8], corner: tuple[int, int], size: tuple[int, int]
    ) -> NDArray[np.uint8]:
        """Return an array of the easel's over a box of frame pixels."""
        matrix = np.column_stack([np.diag(self.scale), self.place(corner)])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(pixels, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def window(cutout: Picture, corner: tuple[int, int], size: tuple[int, int]) -> Picture:
    """Return a box of an RGBA picture. Past its border, colours run on and are transparent."""
    shift = np.array([[1.0, 0, -corner[0]], [0, 1, -corner[1]]])
    box = cv2.warpAffine(cutout, shift, size, None, cv2.INTER_NEAREST, cv2.BORDER_REPLICATE)
    box[..., 3] = crop(cutout[..., 3], *corner, *size)
    return box


def _resized(pixels: NDArray[np.uint8], size: tuple[int, int]) -> NDArray[np.uint8]:
    how = cv2.INTER_AREA if size[0] < pixels.shape[1] else cv2.INTER_LINEAR
    return cv2.resize(pixels, size, interpolation=how)
