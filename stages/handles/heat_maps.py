"""The joint model's maps, read at the figure's points."""

from functools import cache

import cv2
import numpy as np

from ..geometry.arrays import Floats, Points
from ..landmarks.names import twin
from ..landmarks.operations import Tensor
from ..landmarks.sighting import Sighting
from ..model.chains import Chain
from .figure import Stencil, points_of, sample

# In sizes.
SHARP = 0.035  # how near a point a joint's chance must lie to support it
APART = 0.02  # closer peaks are one
OUTSIDE = 0.03  # peaks further from the figure are dropped
FAINTEST = 0.03  # of the strongest peak


class HeatMaps:
    """Where the model's maps are not `trusted`, it knows no joint and no part."""

    def __init__(self, figure: Stencil, sighting: Sighting, facing: str, *, trusted: bool) -> None:
        self._figure, self._maps, self._trusted = figure, sighting.maps(facing), trusted
        self._scale = figure.scale / sighting.crop.cell  # map cells per figure pixel
        self._origin = sighting.crop.to_map(figure.origin)
        self._heat, self.part = cache(self._blurred), cache(self._part)

    def knows(self, joint: str) -> bool:
        return self._trusted and joint in self._maps.joints

    def visible(self, joint: str) -> float:
        """Return the chance that the joint is there and that nothing hides it."""
        return self._maps.visible[joint]

    def support(self, joint: str, points: Floats, reach: float = SHARP) -> Floats:
        """Return the chance that the joint is near each point: a Gaussian, `reach` sizes wide."""
        cells = (self._origin + points * self._scale).astype(np.float32).reshape(1, -1, 2)
        found = cv2.remap(self._heat(joint, reach), cells[..., 0], cells[..., 1], cv2.INTER_LINEAR)
        return found.astype(float).reshape(points.shape[:-1])

    def pair_support(self, joint: str, points: Floats, reach: float = SHARP) -> Floats:
        """Return the support for the joint or its twin, which does not depend on sides."""
        return np.sum([self.support(name, points, reach) for name in _pair(joint)], axis=0)

    def peaks(self, joint: str, count: int) -> Points:
        """Return the likeliest places on the figure for the joint or its twin, best first."""
        figure = self._figure
        found: list[tuple[float, Floats]] = []
        for name in _pair(joint):  # their sum would blur two limbs that lie side by side into one
            heat = self._heat(name, SHARP / 2)
            tops = (heat == cv2.dilate(heat, np.ones((3, 3)))) & (heat > FAINTEST * heat.max())
            best = np.argsort(-heat[tops], kind="stable")[: 2 * count]
            found += zip(heat[tops][best], _summits(heat, points_of(tops)[best]), strict=True)
        points = np.array([cell for _, cell in sorted(found, key=lambda peak: -peak[0])])
        points = (points - self._origin) / self._scale
        kept: list[Floats] = []
        for point in points[sample(figure.clearance, points) < OUTSIDE * figure.size]:
            if all(np.hypot(*(point - other)) > APART * figure.size for other in kept):
                kept.append(point)
        return np.array([figure.pull_inside(point) for point in kept[:count] or points[:1]])

    def _part(self, chain: Chain) -> Floats | None:
        """Return the chance that each pixel shows the chain or its twin, if the model has it."""
        if not self._trusted or chain.name not in self._maps.parts:
            return None
        cells = np.sum([self._maps.parts[name] for name in _pair(chain.name)], axis=0)
        matrix, inside = np.column_stack([np.diag(self._scale), self._origin]), self._figure.inside
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(cells, matrix, inside.shape[::-1], flags=flags).astype(float) * inside

    def _blurred(self, joint: str, reach: float) -> Tensor:
        sigma = float(reach * self._figure.size * self._scale[1])
        return np.float32(2 * np.pi * sigma**2) * cv2.GaussianBlur(
            self._maps.joints[joint], (0, 0), sigma
        )


def _summits(heat: Tensor, cells: Points) -> Points:
    """Return the top of a parabola through each peak and its neighbours, along x and along y."""
    middle, shifts = sample(heat, cells), []
    for step in np.eye(2):
        before, after = sample(heat, cells - step), sample(heat, cells + step)
        shifts.append((after - before) / np.maximum(4 * middle - 2 * (before + after), 1e-12))
    return cells + np.column_stack(shifts)


def _pair(name: str) -> list[str]:
    return sorted({name, twin(name)})
