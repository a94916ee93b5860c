"""A placed part, as it would be drawn on the frame."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, log2

import cv2
import numpy as np

from . import warps
from .frame import Box, Frame, Image
from .part import Part
from .placement import Placement

MARGIN = 4  # px around a layer, and around its source


@dataclass(frozen=True)
class Source:
    """A part's pixels, halved until they are no more than twice as fine as the frame's."""

    pixels: Image
    pitch: int  # part pixels
    pivot: complex  # the centre of mass, counted from the first pixel's centre

    @classmethod
    def of(cls, part: Part, scale: float) -> "Source":
        pitch = 2 ** max(0, floor(-log2(scale) - 0.2))
        pad = MARGIN * pitch
        pixels = cv2.copyMakeBorder(part.pixels, pad, pad, pad, pad, cv2.BORDER_CONSTANT, value=0)
        pixels = cv2.resize(pixels, None, None, 1 / pitch, 1 / pitch, cv2.INTER_AREA)
        return cls(pixels, pitch, part.mass_centre / pitch + (MARGIN - 0.5) * (1 + 1j))

    def mapping(self, place: Placement, box: Box) -> tuple[complex, complex]:
        """Return the point under a box's first pixel, and the step for one pixel to the right."""
        step = 1 / (place.spin * self.pitch)
        corner = complex(box[1].start + 0.5 - place.x, box[0].start + 0.5 - place.y)
        return self.pivot + step * corner, step


@dataclass(frozen=True, eq=False)
class Layer:
    part: Part
    place: Placement
    frame: Frame
    # Whoever made the frame resampled the part their own way: this much Laplacian stands for that.
    softness: float = 0.0

    @cached_property
    def box(self) -> Box:
        outline, (height, width) = self.place.apply(self.part.outline), self.frame.material.shape
        return _span(outline.imag, height), _span(outline.real, width)

    @cached_property
    def source(self) -> Source:
        return Source.of(self.part, self.place.scale)

    @cached_property
    def pixels(self) -> Image:
        mapping = self.source.mapping(self.place, self.box)
        source = self.source.pixels
        if self.softness:
            source = np.clip(source + self.softness * cv2.Laplacian(source, -1), 0, 1)
        return warps.warp(source, *mapping, *self.frame.material[self.box].shape)

    @cached_property
    def seen(self) -> Image:
        """The frame's pixels in the box."""
        return np.ascontiguousarray(self.frame.pixels[self.box])

    def errors(self, slack: float) -> Image:
        return warps.unexplained(self.pixels, self.seen, slack)


def _span(values: np.ndarray, size: int) -> slice:
    start = min(max(floor(values.min()) - MARGIN, 0), size - 1)
    return slice(start, max(min(ceil(values.max()) + MARGIN, size), start + 1))


def overlap(one: Box, other: Box) -> tuple[Box, Box] | None:
    """Return what two boxes share, within each of them."""
    shared = [(max(a.start, b.start), min(a.stop, b.stop)) for a, b in zip(one, other, strict=True)]
    if any(start >= stop for start, stop in shared):
        return None

    def within(box: Box) -> Box:
        (top, bottom), (left, right), y, x = *shared, box[0].start, box[1].start
        return slice(top - y, bottom - y), slice(left - x, right - x)

    return within(one), within(other)


def stacked(layers: Iterable[Layer], box: Box) -> Image:
    """Return the picture that layers make in a box. They come front first."""
    picture = np.zeros((box[0].stop - box[0].start, box[1].stop - box[1].start, 4), np.float32)
    for layer in layers:
        left, top = layer.box[1].start - box[1].start, layer.box[0].start - box[0].start
        warps.put_behind(picture, layer.pixels, left, top)
    return picture
