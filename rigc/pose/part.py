"""A loose part, and the blurred samples of it that the search compares."""

from cmath import rect
from dataclasses import dataclass, field
from functools import cached_property
from math import atan2, log, log2, radians, remainder, sqrt, tau

import cv2
import numpy as np
from numpy.typing import NDArray

from ..pictures import Pixels
from .frame import BACKGROUND_DISTANCE, Image, premultiplied
from .kernels import ALPHA, SHOWS, WEIGHT
from .placement import Placement

MARGIN = 2  # cells of nothing around a blurred copy
BILINEAR_BLUR = np.array([1, 10, 1], np.float32) / 12
MIN_ALPHA = 0.3
# Colour differences here are sums over red, green and blue, each from 0 to 1.
TOLERANCE, TOLERANCE_PER_RISE, TOLERANCE_WHEN_CLEAR = 0.16, 0.3, 1.5
FLAT_WEIGHT, FULL_RISE = 0.25, 0.5
LIKE_BACKGROUND = 3 * BACKGROUND_DISTANCE / 255
LOOKALIKE_AREA, LOOKALIKE_COLOUR = 2.0, 0.15
# Two placements within all of these are the same one.
SAME_PIXELS, SAME_SHARE, SAME_DEGREES, SAME_SCALE = 1.5, 0.03, 5, 0.05


@dataclass(frozen=True)
class Template:
    """The part at one blur. Each cell holds the columns that `kernels` names."""

    cell: float  # part pixels
    origin: complex  # the first cell's centre, from the centre of mass
    grid: Image  # (rows, columns, 7)
    samples: Image  # (k, 9) the cells that count, each followed by its x and y


@dataclass(eq=False)
class Part:
    name: str
    straight: Pixels
    background: tuple[int, ...] | None = None
    rotation_free: bool = False
    _templates: dict[int, Template] = field(default_factory=dict)

    @cached_property
    def pixels(self) -> Image:
        return premultiplied(self.straight)

    @cached_property
    def area(self) -> float:
        return self._moments["m00"] / 255

    @cached_property
    def _moments(self) -> dict[str, float]:
        return cv2.moments(np.ascontiguousarray(self.straight[..., 3]))

    @cached_property
    def mass_centre(self) -> complex:
        moments = self._moments
        return complex(moments["m10"], moments["m01"]) / moments["m00"] + (0.5 + 0.5j)

    @cached_property
    def visible_box(self) -> tuple[int, int, int, int]:
        """Left, top, width and height."""
        left, top, width, height = cv2.boundingRect(np.ascontiguousarray(self.straight[..., 3]))
        return left, top, width, height

    @property
    def size(self) -> complex:
        return complex(*self.straight.shape[1::-1])

    @property
    def box_centre(self) -> complex:
        left, top, width, height = self.visible_box
        return complex(left + width / 2, top + height / 2)

    @property
    def cropped(self) -> Image:
        left, top, width, height = self.visible_box
        return self.pixels[top : top + height, left : left + width]

    @cached_property
    def spread(self) -> float:
        """The root mean square distance of its mass from the centre of mass."""
        return sqrt((self._moments["mu20"] + self._moments["mu02"]) / self._moments["m00"] + 1 / 6)

    @property
    def long_axis(self) -> complex:
        moments = self._moments
        return rect(1, atan2(2 * moments["mu11"], moments["mu20"] - moments["mu02"]) / 2)

    @cached_property
    def colour(self) -> NDArray[np.float64]:
        *sums, alpha = cv2.sumElems(self.pixels)
        return np.array(sums) / alpha

    @cached_property
    def contrast(self) -> float:
        """The share of it that would not pass for background."""
        samples = self.template(self.spread / 4).samples
        return float(np.average(samples[:, SHOWS], weights=samples[:, ALPHA]))

    def resembles(self, other: "Part") -> bool:
        small, large = sorted((self.area, other.area))
        apart = np.abs(self.colour - other.colour).max()
        return bool(large < LOOKALIKE_AREA * small and apart < LOOKALIKE_COLOUR)

    def same_place(self, one: Placement, other: Placement) -> bool:
        near = max(SAME_PIXELS, SAME_SHARE * max(self.visible_box[2:]) * one.scale)
        turn = 0 if self.rotation_free else abs(remainder(one.angle - other.angle, tau))
        return (
            abs(one.centre - other.centre) <= near
            and turn <= radians(SAME_DEGREES)
            and abs(one.log_scale - other.log_scale) <= log(1 + SAME_SCALE)
        )

    @cached_property
    def outline(self) -> NDArray[np.complex128]:
        """The corners of the convex hull of the visible pixels, from the centre of mass."""
        hull = cv2.convexHull(cv2.findNonZero(np.ascontiguousarray(self.straight[..., 3])))
        corners = hull.reshape(-1, 2) @ np.array([1, 1j])
        return np.add.outer(corners, [0, 1, 1j, 1 + 1j]).ravel() - self.mass_centre

    @cached_property
    def radius(self) -> float:
        return float(np.abs(self.outline).max())

    def template(self, cell: float) -> Template:
        """Return the template whose cells are nearest to this size, in thirds of an octave."""
        rung = round(3 * log2(min(max(cell, 1), 2 * self.radius)))
        if rung not in self._templates:
            self._templates[rung] = self._blurred(2 ** (rung / 3))
        return self._templates[rung]

    def _blurred(self, cell: float) -> Template:
        (left, top, _, _), pad = self.visible_box, int(MARGIN * cell + 1)
        padded = cv2.copyMakeBorder(self.cropped, pad, pad, pad, pad, cv2.BORDER_CONSTANT, value=0)
        small = cv2.resize(padded, None, fx=1 / cell, fy=1 / cell, interpolation=cv2.INTER_AREA)
        # The frame is read between its cells, which blurs it about this much more.
        grid = self._describe(cv2.sepFilter2D(small, -1, BILINEAR_BLUR, BILINEAR_BLUR))
        origin = complex(left - pad, top - pad) + cell * (0.5 + 0.5j) - self.mass_centre
        rows, columns = np.nonzero(grid[..., WEIGHT])
        places = np.column_stack([columns * cell + origin.real, rows * cell + origin.imag])
        samples = np.hstack([grid[rows, columns], places], dtype=np.float32)
        return Template(cell, origin, grid, samples)

    def _describe(self, small: Image) -> Image:
        alpha = small[..., 3]
        colour = small[..., :3] / np.maximum(small[..., 3:], 1e-4)
        solid = alpha / alpha.max()
        # Where the colour changes, a match says more, and a slight shift costs more.
        rise = np.zeros_like(alpha)
        for a, b in (np.s_[1:, :], np.s_[:-1, :]), (np.s_[:, 1:], np.s_[:, :-1]):
            step = np.abs(colour[a] - colour[b]) @ np.ones(3, np.float32)
            step *= np.minimum(solid[a], solid[b])
            rise[a], rise[b] = np.maximum(rise[a], step), np.maximum(rise[b], step)
        tolerance = TOLERANCE + TOLERANCE_PER_RISE * rise + TOLERANCE_WHEN_CLEAR * (1 - solid)
        weight = (FLAT_WEIGHT + np.minimum(rise / FULL_RISE, 1)) * (solid > MIN_ALPHA)
        shows = np.ones_like(alpha)
        if self.background:
            apart = np.abs(colour - np.array(self.background, np.float32) / 255) @ np.ones(3)
            shows = np.clip(apart / LIKE_BACKGROUND - 1, 0, 1)
        return np.dstack([colour, alpha, 1 / tolerance, weight, shows]).astype(np.float32)
