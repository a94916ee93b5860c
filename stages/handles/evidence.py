"""The joint model's maps, read at the figure's pixels."""

from functools import cache

import cv2
import numpy as np

from ..geometry.arrays import Floats, Points
from ..landmarks.names import twin
from ..landmarks.sighting import Sighting
from ..model.chains import Chain
from .figure import Figure, points_of, sample

SHARP = 0.035  # sizes: how near a joint's chance must lie to support a point
FAINTEST = 0.03  # of the strongest peak


class Evidence:
    """Without a sighting, it knows no joint."""

    def __init__(self, figure: Figure, sighting: Sighting | None, facing: str) -> None:
        self.figure, self.sighting = figure, sighting
        self._maps = sighting.maps(facing) if sighting else None
        self._spread = cache(self._spread_heat)
        self.part = cache(self._part)

    def knows(self, joint: str) -> bool:
        return self._maps is not None and joint in self._maps.joints

    def visible(self, joint: str) -> float:
        """Return the chance that the joint is there and that nothing hides it."""
        assert self._maps
        return self._maps.visible[joint]

    def support(self, joint: str, points: Floats, reach: float = SHARP) -> Floats:
        """Return the chance that the joint is near each point: Gaussian, `reach` sizes wide."""
        return sample(self._spread(joint, reach), points)

    def pair_support(self, joint: str, points: Floats, reach: float = SHARP) -> Floats:
        """Return the support for the joint or its twin, which does not depend on sides."""
        return np.sum([self.support(name, points, reach) for name in _pair(joint)], axis=0)

    def peaks(self, joint: str, count: int) -> Points:
        """Return the likeliest places on the figure for the joint or its twin, best first."""
        found: list[tuple[float, Floats]] = []
        for name in _pair(joint):  # the sum would blur two limbs that lie side by side into one
            heat = self._spread(name, SHARP / 2) * self.figure.inside
            tops = (heat == cv2.dilate(heat, np.ones((7, 7)))) & (heat > FAINTEST * heat.max())
            found += zip(heat[tops], points_of(tops), strict=True)
        kept: list[Floats] = []
        for _, point in sorted(found, key=lambda peak: -peak[0]):
            if len(kept) < count and all(np.hypot(*(point - other)) > 2.5 for other in kept):
                kept.append(point)
        return np.array(kept or self.figure.pixels[:1])

    def _part(self, chain: Chain) -> Floats | None:
        """Return the chance that each pixel shows the chain or its twin, if the model has it."""
        if self._maps is None or chain.name not in self._maps.parts:
            return None
        cells = np.sum([self._maps.parts[name] for name in _pair(chain.name)], axis=0)
        return self._resampled(cells) * self.figure.inside

    def _spread_heat(self, joint: str, reach: float) -> Floats:
        assert self._maps and self.sighting
        sigma = reach * self.figure.size * self.figure.scale[1] / self.sighting.crop.cell
        blurred = cv2.GaussianBlur(self._maps.joints[joint], (0, 0), sigma)
        return np.clip(self._resampled(blurred) * (2 * np.pi * sigma**2), 0, 1)

    def _resampled(self, cells: np.ndarray) -> Floats:
        assert self.sighting
        crop, figure = self.sighting.crop, self.figure
        matrix = np.column_stack([np.diag(figure.scale / crop.cell), crop.to_map(figure.origin)])
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(cells, matrix, figure.inside.shape[::-1], flags=flags).astype(float)


def _pair(name: str) -> list[str]:
    return sorted({name, twin(name)})
