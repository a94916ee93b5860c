"""Paints a rendered figure like a photograph, a cartoon or a drawing on paper."""

from collections.abc import Sequence

import cv2
import numpy as np
from foundrig.geometry.arrays import Mask, Picture
from foundrig.landmarks.names import PARTS
from numpy.random import Generator
from numpy.typing import NDArray

from .figure import Coat, Figure
from .render import View

Field = NDArray[np.float32]
NATURAL = np.array(
    [
        *([30, 27, 27], [55, 45, 40], [95, 60, 40], [140, 85, 45], [190, 130, 70], [205, 170, 120]),
        *(
            [225, 205, 170],
            [238, 235, 228],
            [150, 148, 145],
            [95, 92, 92],
            [125, 105, 80],
            [220, 170, 150],
        ),
    ]
)
FAR = np.isin(np.arange(256), [i for i, name in enumerate(PARTS) if name.endswith("_far")])


def paint(
    figure: Figure, view: View, swatches: Sequence[Picture], rng: Generator
) -> tuple[Picture, Mask]:
    mask = view.mask
    drawn = rng.random() < (0.85 if figure.cartoon else 0.1)
    vivid = figure.clothed or rng.random() < (
        0.5 if drawn or "hind_near_top" not in view.joints else 0.04
    )
    colours = _albedo(view, figure.clothed, vivid, drawn, rng)
    if drawn:
        colours, mask = _inked(colours, view, rng)
        fringe = noise(mask.shape, 25, rng, 2) * rng.uniform(0, 2)
    else:
        swatch = swatches[rng.integers(len(swatches))]
        colours = (
            colours * (_shading(view, rng) * _grain(swatch, mask.shape, figure.fur, rng))[..., None]
        )
        colours += rng.uniform(0, 22) * noise(mask.shape, 30, rng)[..., None].clip(0)
        fringe = _strands(mask.shape, rng)[..., None] * rng.normal(0, 2, 2) * figure.fur
        fringe = fringe + noise(mask.shape, 12, rng, 2) * rng.uniform(0.3, 0.8 + figure.fur)
    picture = np.clip(colours, 0, 255).astype(np.uint8)
    picture[~mask] = 235 if drawn else rng.integers(30, 220, 3)
    grid = np.indices(mask.shape, np.float32)[::-1].transpose(1, 2, 0) + fringe.astype(np.float32)
    picture = cv2.remap(picture, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return picture, cv2.remap(mask.astype(np.uint8) * 255, grid, None, cv2.INTER_LINEAR) > 110


def noise(
    shape: tuple[int, ...], size: float | tuple[float, float], rng: Generator, channels: int = 1
) -> Field:
    """Return smooth noise of about unit variance, whose blobs are `size` px tall and wide."""
    coarse = (np.array(shape) / size).astype(int) + 2
    values = rng.standard_normal((*coarse, channels), np.float32)
    return cv2.resize(values, shape[::-1], interpolation=cv2.INTER_CUBIC)


def _albedo(view: View, clothed: bool, vivid: bool, drawn: bool, rng: Generator) -> Field:
    def colour() -> Field:
        if vivid and rng.random() < 0.6:
            return rng.uniform(20, 250, 3).astype(np.float32)
        return (NATURAL[rng.integers(len(NATURAL))] * rng.lognormal(0, 0.04, 3)).astype(np.float32)

    main = colour()
    palette = np.array(
        [main, colour(), colour(), colour(), [22, 18, 18], [245] * 3, [215, 110, 115]], np.float32
    )
    if clothed and rng.random() < 0.8:
        palette[Coat.POINTS] = np.array([235, 185, 155]) * rng.uniform(0.35, 1.05)
    elif rng.random() < 0.5:
        palette[1:4] = main * rng.uniform(0.55, 1.15, (3, 1))
    colours, shape = palette[view.coats], view.coats.shape
    patterns = [
        lambda: noise(shape, rng.uniform(30, 80), rng) + 0.25 * noise(shape, 9, rng) - 0.3,
        lambda: noise(shape, rng.uniform(5, 14), rng) - 0.8,
        lambda: noise(shape, (60, rng.uniform(4, 10)), rng) - 0.2,
        lambda: (
            np.linspace(-2, 2, shape[0], dtype=np.float32)[:, None] + 0.4 * noise(shape, 50, rng)
        ),
    ]
    for pattern, chance in zip(patterns, (0.3, 0.1, 0.08, 0.3), strict=True):
        if rng.random() < chance * (0.5 if drawn or clothed else 1):
            share = np.clip(pattern() * rng.choice([1, 3, 10]), 0, 1) * (view.coats <= Coat.SECOND)
            colours += share[..., None].astype(np.float32) * (colour() - colours)
    return colours


def _smooth_depth(view: View, sigma: float) -> Field:
    inside = view.mask.astype(np.float32)
    return cv2.GaussianBlur(view.depth, (0, 0), sigma) / (
        cv2.GaussianBlur(inside, (0, 0), sigma) + 1e-4
    )


def _shading(view: View, rng: Generator) -> Field:
    """Return Lambert's shading under a light from above, darkened in hollows."""
    shape = view.depth.shape
    depth = _smooth_depth(view, rng.uniform(1.5, 5)) + noise(shape, 18, rng) * rng.uniform(0.3, 2)
    down, across = np.gradient(depth)
    x, y, z = rng.normal(0, 0.6), rng.uniform(0.2, 1.2), rng.uniform(0.4, 1)
    lit = (z + y * down - x * across) / np.sqrt((1 + down**2 + across**2) * (x * x + y * y + z * z))
    hollow = np.clip((_smooth_depth(view, 7) - view.depth) / 14, 0, 1)
    far = cv2.GaussianBlur(FAR[view.parts].astype(np.float32), (0, 0), 2)
    contrast = rng.uniform(0.15, 0.7)
    shade = (1 - rng.uniform(0.1, 0.6) * hollow) * (1 - max(rng.normal(0.15, 0.15), 0) * far)
    return (1.15 - contrast + 1.2 * contrast * lit.clip(0)) * shade


def _strands(shape: tuple[int, ...], rng: Generator) -> Field:
    """Return streaks of hair that wander."""
    streaks = noise(shape, tuple(rng.permutation([rng.uniform(6, 16), rng.uniform(1.5, 3)])), rng)
    grid = np.indices(shape, np.float32)[::-1].transpose(1, 2, 0) + 14 * noise(shape, 60, rng, 2)
    return cv2.remap(streaks, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def _grain(swatch: Picture, shape: tuple[int, ...], fur: float, rng: Generator) -> Field:
    grey = np.log(swatch.mean(axis=2, dtype=np.float32) + 25)
    grey = cv2.resize(grey, None, fx=(zoom := rng.uniform(1, 3)), fy=zoom)
    detail = np.clip(grey - cv2.GaussianBlur(grey, (0, 0), 7), -0.35, 0.35)
    detail = np.pad(detail, [(0, each) for each in shape], "symmetric")[: shape[0], : shape[1]]
    return np.exp(
        detail * rng.uniform(0.3, 1.3) + _strands(shape, rng) * (0.02 + 0.13 * fur * rng.random())
    )


def _inked(colours: Field, view: View, rng: Generator) -> tuple[Field, Mask]:
    shape, mask = view.depth.shape, view.mask
    style = rng.choice(["flat", "shaded", "crayon", "line"], p=[0.4, 0.25, 0.2, 0.15])
    if style == "shaded":
        colours = colours * _shading(view, rng)[..., None]
    elif style == "flat":
        colours = colours * np.where(FAR[view.parts], rng.choice([1, 0.85, 0.7]), 1)[..., None]
    else:
        wax = np.clip(0.6 + 0.4 * _strands(shape, rng), 0, 1) * (style == "crayon")
        wax = np.maximum(wax, view.coats == Coat.DARK)[..., None]
        colours = wax * colours + (1 - wax) * rng.uniform(205, 250)
    if style in ("flat", "shaded") and rng.random() < 0.35:
        return colours, mask
    pen = np.ones((rng.integers(2, 5),) * 2, np.uint8)
    steps = cv2.morphologyEx(view.depth, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    lines = cv2.dilate((steps > rng.uniform(6, 9.5)).astype(np.uint8), pen) > 0
    colours[lines] = rng.uniform(0, 80, 3)
    return colours, mask | lines
