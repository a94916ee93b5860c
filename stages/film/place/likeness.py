"""A picture's colour, softness and grain, by which an actor is matched to it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from ...geometry.arrays import Floats, Mask, Picture
from ...layers.regions import Field, blurred, shrunk

LUMA = np.array([0.2126, 0.7152, 0.0722])
_FINE, _BROAD = 1.0, 2.5  # px, the two blurs between which an edge's loss of slope is measured
_PATCH = 5  # px
_FLATTEST = 400  # patches
_CAST = 0.6  # of a scene's mean colour, the share taken for its light's: a lawn is not green light
_OWN_DARKS = 0.8  # of the colour of a scene's darkest things, the share that is their own
_OWN_RANGE = 0.08  # by this much, scenes differ in their darkest and lightest things alone
_COLOURFUL = 4.0  # levels off the scene's own tint; under this it is turning monochrome


@dataclass(frozen=True)
class Palette:
    black: Floats  # (3,) from 0 to 1
    white: Floats  # (3,) the level of the highlights, in the colour of the light
    colourful: float  # 0 for monochrome, to 1


NEUTRAL = Palette(np.full(3, 0.02), np.full(3, 0.92), 1)


def palette(picture: Picture) -> Palette:
    """Return a scene's black and white points. The light's colour is by shades of grey."""
    step = max(round(np.sqrt(picture.size / 120_000)), 1)
    colours = cv2.blur(picture, (3, 3))[::step, ::step].reshape(-1, 3) / 255
    if len(colours) < 100:
        return NEUTRAL
    light = colours @ LUMA
    black = colours[light <= np.quantile(light, 0.005)].mean(axis=0)
    tint = np.mean(colours**6, axis=0) ** (1 / 6) + 1e-3
    basis = np.column_stack([np.ones_like(light), light, light**2])
    stray = colours - basis @ np.linalg.lstsq(basis, colours)[0]
    colourful = min(255 * float(np.sqrt(np.mean(stray**2))) / _COLOURFUL, 1)
    # A scene with nothing dark in it, such as snow, does not show where its black is.
    black *= min((0.16 + _OWN_RANGE * colourful) / max(black @ LUMA, 1e-6), 1)
    tint **= 1 - (1 - _CAST) * colourful
    black += (black @ LUMA - black) * _OWN_DARKS * colourful
    white = tint / (tint @ LUMA) * np.quantile(light, 0.99)
    return Palette(black, np.maximum(white, black + 0.05), colourful)


def colour_match(source: Palette, target: Palette, share: float) -> Floats:
    """Return the (4, 4) matrix that takes premultiplied RGBA `share` of the way between scenes.

    A scene need hold nothing black or white, so only a clearly narrower range is taken for fading.
    """
    doubt = _OWN_RANGE * target.colourful
    black = target.black - np.clip((target.black - source.black) @ LUMA, 0, doubt)
    dimmed = (source.white @ LUMA) / (target.white @ LUMA)
    white = target.white * np.clip(dimmed, 1, 1 + doubt)
    kept = min(target.colourful / max(source.colourful, 1e-6), 1)
    mix = kept * np.eye(3) + (1 - kept) * LUMA
    linear = np.diag(white - black) @ mix @ np.diag(1 / (source.white - source.black))
    matrix = np.eye(4)
    matrix[:3] = np.column_stack([linear, black - linear @ source.black])
    return np.eye(4) + share * (matrix - np.eye(4))


def softness(picture: Picture, region: Mask) -> float:
    """Return the blur of the sharper edges, as a Gaussian's standard deviation in pixels.

    A step's steepest slope falls as 1 / sqrt(blur² + added²), so two added blurs tell its own.
    """
    light = _light(picture)
    fine, broad = _slopes(light, _FINE), _slopes(light, _BROAD)
    edges = region & (broad >= 0.95 * cv2.dilate(broad, np.ones((5, 5), np.uint8))) & (broad > 0.2)
    if edges.sum() < 10:
        return 0
    edges &= broad >= np.quantile(broad[edges], 0.7)
    ratio = max(float(np.quantile(fine[edges] / broad[edges], 0.6)), 1.03) ** 2
    return float(np.sqrt(max((_BROAD**2 - ratio * _FINE**2) / (ratio - 1), 0)))


def grain(picture: Picture, region: Mask) -> float:
    """Return the noise's standard deviation, in levels.

    Texture fills only some directions in the space of patches, and noise fills all. So this is
    from the lesser principal components of the flattest patches that are not clipped.
    """
    light = _light(picture)
    usable = shrunk(region & (light > 8) & (light < 247), _PATCH)
    usable[-_PATCH:] = usable[:, -_PATCH:] = False
    rows, columns = (each[:: usable.sum() // 100_000 + 1] for each in np.nonzero(usable))
    if len(rows) < 2 * _FLATTEST:
        return 0
    patches = np.lib.stride_tricks.sliding_window_view(light, (_PATCH, _PATCH))[rows, columns]
    busy = blurred(_slopes(light, 1), 5)[rows, columns]
    flat = patches[np.argsort(busy, kind="stable")[:_FLATTEST]].reshape(-1, _PATCH**2)
    return math.sqrt(max(float(np.median(np.linalg.eigvalsh(np.cov(flat.T)))), 0))


def _light(picture: Picture) -> Field:
    return cv2.cvtColor(picture.astype(np.float32), cv2.COLOR_RGB2GRAY)


def _slopes(light: Field, sigma: float) -> Field:
    return np.hypot(*np.gradient(blurred(light, sigma)))
