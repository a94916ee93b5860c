"""From a drawn frame to video: the vignette, the grain and the fades."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Floats, Picture
from ...geometry.easing import smoothstep
from ..score.tracks import progress
from .blend import to_yuv
from .settings import RenderSettings

GRAIN_TRAVEL = 128  # pixels: each frame takes its grain from somewhere else in one sheet
GRAIN_SIZE = 1.5
GRAIN_DEPTH = 56  # eighths of a level of luma, as the standard deviation at `grain: 1`


class Developer:
    def __init__(self, settings: RenderSettings) -> None:
        self._settings = settings
        width, height = settings.format.pixels
        x, y = (np.linspace(-1, 1, side, dtype=np.float32) for side in (width, height))
        self._spreads = x * x / 2, y * y / 2
        self._planes = np.empty((height * 3 // 2, width), np.uint8)
        grain = 0 if settings.format.draft else settings.look.grain
        self._grain = _grain_sheet(width + GRAIN_TRAVEL, height + GRAIN_TRAVEL, grain)

    def exposure(self, frame: int) -> float:
        look, fps, last = self._settings.look, self._settings.format.fps, self._settings.last_frame
        rising = progress(frame / fps, 0, look.fade_in)
        falling = 1 if last is None else progress((last - frame) / fps, 0, look.fade_out)
        return smoothstep(min(rising, falling))

    def gain(self, frame: int, xs: NDArray[np.intp], ys: NDArray[np.intp]) -> Floats:
        """What the scene's brightness is multiplied by at these pixels."""
        shade = (self._spreads[0][xs] + self._spreads[1][ys]) ** 1.5
        return self.exposure(frame) * (1 - self._settings.look.vignette * shade)

    def develop(self, pixels: Picture, frame: int, scene: float) -> NDArray[np.uint8]:
        """Return 4:2:0 planes, valid until the next call. `scene` is 0 under the end card."""
        x, y = np.random.default_rng(frame).integers(GRAIN_TRAVEL, size=2).tolist()
        vignette, exposure = float(self._settings.look.vignette * scene), self.exposure(frame)
        packed = pixels.view(np.uint32)[..., 0]
        to_yuv(packed, self._spreads, vignette, float(exposure), self._grain, (x, y), self._planes)
        return self._planes


@lru_cache(maxsize=1)
def _grain_sheet(width: int, height: int, amount: float) -> NDArray[np.int8]:
    if not amount:
        return np.zeros((height, width), np.int8)
    coarse = [int(side / GRAIN_SIZE) for side in (height, width)]
    noise = np.random.default_rng(0).standard_normal(coarse, np.float32)
    noise *= GRAIN_DEPTH * amount
    fine = cv2.resize(noise.round(out=noise).astype(np.int16), (width, height))
    return fine.clip(-127, 127, out=fine).astype(np.int8)
