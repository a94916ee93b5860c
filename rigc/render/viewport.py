"""A box in the world, and the grid of pixels that shows it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..runtime.draws import bounds

__all__ = ["Viewport", "bounds"]


@dataclass(frozen=True)
class Viewport:
    x: float  # the bottom left, in the world
    y: float
    width: float
    height: float
    scale: float  # pixels per unit
    pixel_width: int
    pixel_height: int

    @classmethod
    def around(cls, box: Sequence[float], long_side: int, padding: float = 0.04) -> "Viewport":
        """Frame a box from `bounds`, with a share of its long side added all round."""
        left, bottom, right, top = box
        margin = padding * max(right - left, top - bottom)
        width, height = right - left + 2 * margin, top - bottom + 2 * margin
        scale = long_side / max(width, height)
        pixels = (max(1, int(side * scale + 0.5)) for side in (width, height))
        return cls(left - margin, bottom - margin, width, height, scale, *pixels)

    @property
    def to_pixels(self) -> NDArray[np.float64]:
        """The matrix from the world to pixels: (2, 3)."""
        return self.scale * np.array([[1, 0, -self.x], [0, -1, self.y + self.height]], dtype=float)

    def to_json(self) -> dict[str, float]:
        box = {name: getattr(self, name) for name in ("x", "y", "width", "height", "scale")}
        return {**box, "pixelWidth": self.pixel_width, "pixelHeight": self.pixel_height}
