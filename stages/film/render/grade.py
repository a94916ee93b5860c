"""The film's grade: tone for what is staged, and then colour for the whole picture."""

import cv2
import numpy as np

from ...geometry.arrays import Picture
from ..scenery.lights import GAMMA
from ..score.scene import Grade

LUMA_SHARES = np.array([0.2126, 0.7152, 0.0722])
WARM_STOPS = np.array([0.45, -0.07, -0.6])  # of red, green and blue, which leave grey as bright
PIVOT = 0.46  # middle grey, gamma-encoded


class Grader:
    """Changes RGBA pictures in place, and never their fourth channel."""

    def __init__(self, grade: Grade) -> None:
        levels = np.arange(256)[:, None] / 255
        lit = (levels * 2 ** ((grade.exposure + grade.warmth * WARM_STOPS) / GAMMA)).clip(0, 1)
        # An S-curve about middle grey keeps black and white, where a straight line would clip.
        dark = PIVOT * (lit / PIVOT) ** grade.contrast
        light = 1 - (1 - PIVOT) * ((1 - lit) / (1 - PIVOT)) ** grade.contrast
        toned = np.hstack([np.where(lit < PIVOT, dark, light), levels])
        self._curves = np.rint(255 * toned).astype(np.uint8)[None]
        self._tones = (grade.exposure, grade.warmth, grade.contrast) != (0, 0, 1)
        mix = grade.saturation * np.eye(3) + (1 - grade.saturation) * LUMA_SHARES
        self._mix = np.eye(4)
        self._mix[:3, :3] = (np.array(grade.tint) / (LUMA_SHARES @ grade.tint))[:, None] * mix
        self._colours = not np.allclose(self._mix, np.eye(4))

    def tone(self, pixels: Picture) -> Picture:
        """Apply exposure, warmth and contrast."""
        if self._tones and pixels.size:
            cv2.LUT(pixels, self._curves, dst=pixels)
        return pixels

    def colour(self, pixels: Picture) -> Picture:
        """Apply saturation and tint."""
        if self._colours and pixels.size:
            cv2.transform(pixels, self._mix, dst=pixels)
        return pixels
